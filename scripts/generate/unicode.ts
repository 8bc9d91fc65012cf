// Derives the Unicode tables from the ICU inside Node, which must hold the pinned version.
import { Kind, Script, Trait } from '../../src/analysis/constants.js';
import { accentsOf, takesAccents } from './accents.js';

export const UNICODE_VERSION = '17.0';

/** Letters that do not decompose, but that people type in their plain form. */
const PLAIN_FORMS = new Map(
  [
    'ł l|ø o|đ d|ð d|ħ h|ŧ t|þ th|æ ae|œ oe',
    "’ '|‘ '|ʼ '|´ '|‐ -",
    '\u0629 \u0647|\u0649 \u064a|\u06cc \u064a|\u06a9 \u0643|\u0671 \u0627|\u0901 \u0902',
  ]
    .flatMap((row) => row.split('|'))
    .map((pair) => pair.split(' ') as [string, string]),
);
/** Their readers take these for letters of their own, not for accented ones. */
const KEPT_ACCENTS = 'йїў';
const KANA_VOICING = /[\u3099\u309a]/;
/** Compatibility forms that would glue letters to the word before. */
const SYMBOLS = /[™℠©®№]/;
const OPTIONAL_MARK = /[\p{sc=Inherited}\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Cyrillic}]|\u093c/u;
const HANGUL_TAIL = /[\u1161-\u1175\u11a8-\u11c2]/;

function kindOf(char: string): number {
  if (/[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Emoji_Modifier}\u0640]/u.test(char)) return Kind.ignored;
  if (/\p{M}/u.test(char)) return OPTIONAL_MARK.test(char) ? Kind.ignored : Kind.mark;
  if (SYMBOLS.test(char)) return Kind.separator;
  if (/[-'._]/.test(char)) return Kind.link;
  if (/[+#]/.test(char)) return Kind.sign;
  if (/\p{Nd}/u.test(char)) return Kind.digit;
  if (/\p{Regional_Indicator}/u.test(char)) return Kind.flag;
  if (/\p{Extended_Pictographic}/u.test(char)) return Kind.emoji;
  if (!/[\p{L}\p{N}]/u.test(char)) return Kind.separator;
  if (/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー〆]/u.test(char)) return Kind.character;
  return /[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u.test(char) ? Kind.cluster : Kind.letter;
}

/** Unicode keeps each script's digits in runs of ten, from zero. */
function digitValue(point: number): number {
  let first = point;
  while (/\p{Nd}/u.test(String.fromCodePoint(first - 1))) first--;
  return (point - first) % 10;
}

function plainForm(char: string): string {
  if (/\p{Nd}/u.test(char)) return String(digitValue(char.codePointAt(0) as number));
  // The same word may be written in either kana, so hiragana folds to katakana.
  if (/[\u3041-\u3096\u309d\u309e]/.test(char)) return String.fromCharCode(char.charCodeAt(0) + 0x60);
  return PLAIN_FORMS.get(char) ?? char.toUpperCase().toLowerCase();
}

function fold(char: string, compositions: Map<string, string>): string {
  if (SYMBOLS.test(char)) return char;
  let text = PLAIN_FORMS.get(char) ?? char;
  // Three rounds reach a fixed point: ẞ becomes ß, and then ss.
  for (let round = 0; round < 3; round++) text = [...text.normalize('NFKD')].map(plainForm).join('');
  const folded: string[] = [];
  for (const next of text) {
    const composed = compositions.get(folded.at(-1) + next);
    if (composed) folded[folded.length - 1] = composed;
    else if (kindOf(next) !== Kind.ignored || folded.length === 0) folded.push(next);
  }
  return HANGUL_TAIL.test(text) ? folded.join('').normalize('NFC') : folded.join('');
}

function findCompositions(chars: string[]): Map<string, string> {
  const compositions = new Map<string, string>();
  for (const char of chars) {
    const parts = [...char.normalize('NFD')];
    const last = parts.pop() as string;
    if (parts.length === 0 || char.normalize('NFC') !== char || HANGUL_TAIL.test(last)) continue;
    if (kindOf(last) !== Kind.ignored || KANA_VOICING.test(last) || KEPT_ACCENTS.includes(char)) {
      compositions.set(parts.join('').normalize('NFC') + last, char);
    }
  }
  return compositions;
}

const pointsOf = (text: string): number[] => [...text].map((char) => char.codePointAt(0) as number);

/** Each table is a flat list of integers; src/analysis/unicode.ts describes them. */
export function unicodeTables(): Record<'traitRuns' | 'folds' | 'lowers' | 'accents' | 'compositions', number[]> {
  if (process.versions.unicode !== UNICODE_VERSION) {
    throw new Error(`The tables are pinned to Unicode ${UNICODE_VERSION}; this Node has ${process.versions.unicode}`);
  }
  const chars = Array.from({ length: 0x110000 }, (_, point) => String.fromCodePoint(point));
  const compositions = findCompositions(chars);
  const composing = new Set([...compositions.keys()].map((pair) => [...pair][1]));
  const traitRuns: number[] = [];
  const folds: number[] = [];
  const lowers: number[] = [];
  const accents: number[] = [];
  for (const [point, char] of chars.entries()) {
    const folded = /\p{Assigned}/u.test(char) ? fold(char, compositions) : char;
    const lowered = char.toLowerCase();
    if (folded !== char) folds.push(point, [...folded].length, ...pointsOf(folded));
    if (lowered !== char) lowers.push(point, [...lowered].length, ...pointsOf(lowered));
    const sets = folded !== char || /\p{M}/u.test(char) ? accentsOf(char, (part) => fold(part, compositions)) : [];
    const isAccented = sets.some((set) => set > 0);
    if (isAccented) accents.push(point, sets.length, ...sets);
    const flags: [boolean, number][] = [
      [/[\p{Lu}\p{Lt}]/u.test(char), Trait.upper],
      [/\p{Ll}/u.test(char), Trait.lower],
      [folded !== char, Trait.folds],
      [composing.has(char) || HANGUL_TAIL.test(char), Trait.composes],
      [/\p{White_Space}/u.test(char) || (point >= 0x1c && point <= 0x1f), Trait.space],
      [/\p{Cased}/u.test(char), Trait.cased],
      [/\p{Case_Ignorable}/u.test(char), Trait.caseIgnorable],
      [lowered !== char, Trait.lowers],
      [takesAccents(char), Script.takesAccents],
      [isAccented, Script.accented],
      [/\p{sc=Arabic}/u.test(char) && kindOf(char) === Kind.letter, Script.arabicLetter],
    ];
    const traits = flags.reduce((bits, [holds, bit]) => (holds ? bits | bit : bits), kindOf(char));
    if (traitRuns.at(-1) === traits) traitRuns[traitRuns.length - 2]++;
    else traitRuns.push(1, traits);
  }
  return {
    traitRuns,
    folds,
    lowers,
    accents,
    compositions: [...compositions].flatMap(([pair, to]) => pointsOf(pair + to)),
  };
}
