// The table of stretches of a query that a document may write as other words.
import { WEIGHTS } from '../plan/weights.js';
import { spellingsWith } from '../words/letter-variants.js';
import { nationalForms } from './phone-numbers.js';
import type { Edge } from './query-tree.js';

export interface Rewriting extends Pick<Edge, 'share'>, Partial<Pick<Edge, 'seeking' | 'kind'>> {
  readonly pattern: RegExp;
  textsOf(match: string[]): readonly string[];
}

const SIZE = String.raw`(?<![\w.])\d+(?:[.,]\d+)?(?: ?[x×*х] ?\d+(?:[.,]\d+)?){1,2}`;
const UNITS = ['cm', 'mm', 'm', 'in', 'ft', 'px', 'см', 'мм'];

function sizesLike([, size, unit]: string[]): string[] {
  const numbers = size.split(/ ?[x×*х] ?/);
  const joiners = size.includes('х') || unit > 'z' ? ['x', 'х'] : ['x'];
  const ends = unit ? [unit, ` ${unit}`] : ['', 'cm', 'mm'];
  return [' ', ...joiners.flatMap((joiner) => [joiner, ` ${joiner} `])].flatMap((joiner) =>
    ends.map((end) => numbers.join(joiner) + end),
  );
}

/** Loanwords have no one spelling. Each pair goes both ways. */
const KATAKANA_PAIRS =
  'ヴァ バ|ヴィ ビ|ヴェ ベ|ヴォ ボ|ウィ ウイ|ウェ ウエ|ウォ ウオ|クォ クオ|フィ フイ|ティ テイ|ディ デ|イヤ イア|ェー ェイ|メー メイ|レー レイ|テー テイ|ケー ケイ'
    .split('|')
    .map((pair) => pair.split(' '));
const KATAKANA_CHANGES = [
  ...KATAKANA_PAIRS.flatMap(([one, other]) => [
    [new RegExp(one, 'g'), other] as const,
    [new RegExp(`${other}(?![ィー])`, 'g'), one] as const,
  ]),
  [/ヴ(?![ァィェォ])/g, 'ブ'] as const,
  // A long vowel at the end of a word, or of the first part of a compound.
  [/(?<=.{3})ー$|(?<=..[タダバパザャ])ー/g, ''] as const,
  [/(?<=..タ)(?=フ)/g, 'ー'] as const,
];

const katakanaLike = ([run]: string[]): string[] => spellingsWith(run.normalize('NFKC'), KATAKANA_CHANGES);

/** By whether the syllable before them ends in a consonant: those that need one, those that need none, and the rest. */
type Particles = readonly [afterConsonant: string, afterVowel: string, afterAny: string];
const PARTICLES: Particles = ['은|을|으로|이나|이란|이랑', '는|를', '에서|에게|한테|부터|까지|보다|처럼|에'];
/** These also end many nouns: `고양이`, `전문가`, `제주도`. */
const DOUBTFUL_PARTICLES: Particles = ['이|과', '가|와|랑', '의|도|만|로'];

function withoutParticle([afterConsonant, afterVowel, afterAny]: Particles, shortest: number): Rewriting {
  const particles = `(?:(${afterConsonant})|(${afterVowel})|${afterAny})[은는도만의]?`;
  return {
    pattern: new RegExp(`(?<![가-힣])([가-힣]{${shortest},12}?)들?${particles}(?![가-힣])`, 'g'),
    textsOf([typed, stem, needsConsonant, needsVowel]) {
      const last = typed[stem.length] === '들' ? '들' : stem.slice(-1);
      return ((last.charCodeAt(0) - 0xac00) % 28 > 0 ? needsVowel : needsConsonant) ? [] : [stem];
    },
    share: 0,
  };
}

const ARABIC = '[\\u0621-\\u064a]';

export const REWRITINGS: readonly Rewriting[] = [
  { pattern: /(?<![\w.])v\.?(\d+(?:\.\d+)+)/gi, textsOf: ([, number]) => [number], share: WEIGHTS.split },
  { pattern: new RegExp(`(${SIZE})(?![\\d.a-zа-я])`, 'gi'), textsOf: sizesLike, share: WEIGHTS.split },
  {
    pattern: new RegExp(`(${SIZE}) ?(${UNITS.join('|')})(?![a-zа-я])`, 'gi'),
    textsOf: sizesLike,
    share: WEIGHTS.split,
  },
  {
    pattern: /(?<![\w./])(\d+) (\d\d?\/\d\d?)(?![\d/])/g,
    textsOf: ([, whole, part]) => [`${whole}-${part}`],
    share: 1,
  },
  {
    pattern: /(?<![\w.+])(?:\+|\(?0)[\d\s()./-]{7,22}\d(?!\w)/g,
    textsOf: ([typed]) => nationalForms(typed),
    share: WEIGHTS.split,
    seeking: 'digits',
  },
  { pattern: /[\u30a1-\u30fa\u30fc\uff66-\uff9f]{3,16}/g, textsOf: katakanaLike, share: WEIGHTS.joined },
  withoutParticle(PARTICLES, 1),
  { ...withoutParticle(DOUBTFUL_PARTICLES, 2), kind: 'fallback' },
  // The analyser drops the article of a name's second half only where a space stands before it.
  {
    pattern: new RegExp(`(?<!${ARABIC})(${ARABIC}{2,6}?)( ?)(ال${ARABIC}{2,})`, 'g'),
    textsOf: ([, first, space, second]) => [space ? first + second : `${first} ${second}`],
    share: WEIGHTS.split,
  },
  // A Hebrew acronym has a quotation mark before its last letter.
  {
    pattern: /(?<![א-ת])([א-ת]{2,4})([א-ת])(?!["״א-ת])/g,
    textsOf: ([, most, last]) => [`${most} ${last}`],
    share: WEIGHTS.split,
    kind: 'fallback',
  },
];

/** Every rewriting needs a digit, or a script other than Latin. */
export const mayBeRewritten = (query: string): boolean => /[\d\u0590-\uffff]/.test(query);
