// The table of stretches of a query that a document may write as other words.

import type { Analyser } from '../../analysis/analyser.js';
import { isExtra, Role, type Word } from '../../analysis/text-words.js';
import { WEIGHTS } from '../plan/weights.js';
import { spellingsWith } from '../words/letter-variants.js';
import type { Edges } from './edges.js';
import { type Edge, edgeLike, wordAt } from './parsed-text.js';
import { nationalForms } from './phone-numbers.js';

interface Rewriting extends Pick<Edge, 'share'>, Partial<Pick<Edge, 'seeking' | 'kind'>> {
  readonly pattern: RegExp;
  textsOf(match: string[]): readonly string[];
}

const UNITS = 'cm|mm|m|in|ft|px|см|мм';
const TIMES = `(?:${UNITS})? ?[x×*х] ?`;
/** A screw's starts with M. */
const SIZE = String.raw`(?<![\w.])m?\d+(?:[.,]\d+)?(?:${TIMES}\d+(?:[.,]\d+)?){1,2}`;

function sizesLike([, size, unit]: string[]): string[] {
  const numbers = size.split(new RegExp(TIMES, 'i'));
  const joiners = size.includes('х') || unit > 'z' ? ['x', 'х'] : ['x'];
  const ends = unit ? [unit, ` ${unit}`] : ['', 'cm', 'mm'];
  return [' ', ...joiners.flatMap((joiner) => [joiner, ` ${joiner} `])].flatMap((joiner) =>
    ends.map((end) => numbers.join(joiner) + end),
  );
}

/** Loanwords have no one spelling. Each pair goes both ways. */
const KATAKANA_PAIRS =
  'ヴァ バ|ヴィ ビ|ヴェ ベ|ヴォ ボ|ウィ ウイ|ウェ ウエ|ウォ ウオ|クォ クオ|フィ フイ|ッティ ティ|ティ テイ|ディ デ|イヤ イア|ェー ェイ|メー メイ|レー レイ|テー テイ|ケー ケイ'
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

const OF_NUMBERS: readonly Rewriting[] = [
  { pattern: /(?<![\w.])v\.?(\d+(?:\.\d+)+)/gi, textsOf: ([, number]) => [number], share: WEIGHTS.split },
  { pattern: new RegExp(`(${SIZE})(?![\\d.a-zа-я])`, 'gi'), textsOf: sizesLike, share: WEIGHTS.split },
  {
    pattern: new RegExp(`(${SIZE}) ?(${UNITS})(?![a-zа-я])`, 'gi'),
    textsOf: sizesLike,
    share: WEIGHTS.split,
  },
  {
    pattern: /(?<![\w.+])(?:\+|\(?0)[\d\s()./-]{7,22}\d(?!\w)/g,
    textsOf: ([typed]) => nationalForms(typed),
    share: WEIGHTS.split,
    seeking: 'digits',
  },
];

const OF_SCRIPTS: readonly Rewriting[] = [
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

/** No rewriting is added to more edges than this. */
const MOST_EDGES = 256;

const textOf = (words: readonly Word[]): string => words.map(({ text }) => text).join(' ');

function addRewritten(
  words: readonly Word[],
  { share, seeking = 'literal', kind = 'plain' }: Rewriting,
  edges: Edges,
): void {
  const placed: Word[] = [];
  for (const word of words) if (!isExtra(word.role)) placed.push(word);
  const edge = edgeLike(edges.edgeOf(placed, share, seeking), { kind });
  const under = edges.clauses.slice(edge.from, edge.to);
  if (under.length === 0 || under.some(({ isQuoted }) => isQuoted) || edges.all.length > MOST_EDGES) return;
  const alike = edges.all.filter(
    (other) => other.from === edge.from && other.to === edge.to && other.seeking === seeking,
  );
  const known = [under.map(({ word }) => word), ...alike.map((other) => other.words)];
  if (!known.map(textOf).includes(textOf(placed))) edges.all.push(edge);
  const whole = words[words.length - 1];
  if (whole.role === Role.joined && /^[\d./-]+$/.test(whole.text))
    edges.all.push(edgeLike(edge, { words: [whole], seeking: 'inCodes' }));
}

function addEach(rewritings: readonly Rewriting[], edges: Edges, analyser: Analyser): void {
  for (const rewriting of rewritings) {
    const { pattern } = rewriting;
    // `matchAll` would copy the pattern for each query.
    pattern.lastIndex = 0;
    for (let match = pattern.exec(edges.query); match; match = pattern.exec(edges.query)) {
      const place = { start: match.index, end: pattern.lastIndex };
      for (const text of rewriting.textsOf(match))
        addRewritten(
          analyser.wordsOf(text).map((word) => wordAt(word.text, word.role, place)),
          rewriting,
          edges,
        );
    }
  }
}

export function addRewritings(edges: Edges, analyser: Analyser): void {
  if (/\d\D{1,5}\d|\d{8}/.test(edges.query)) addEach(OF_NUMBERS, edges, analyser);
  if (/[\u05d0-\u06ff\u30a1-\u30fc\uac00-\ud7a3\uff66-\uff9f]/.test(edges.query)) addEach(OF_SCRIPTS, edges, analyser);
}
