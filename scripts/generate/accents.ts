// Derives the accents that folding drops from each code point.
import { Accent } from '../../src/analysis/constants.js';

/** The marks that occur in composed Latin, Greek and Cyrillic letters. Indexes store their places in this list. */
const NAMED_MARKS = [
  0x307, 0x300, 0x301, 0x302, 0x303, 0x304, 0x306, 0x308, 0x309, 0x30a, 0x30b, 0x30c, 0x30f, 0x311, 0x313, 0x314, 0x31b,
  0x323, 0x324, 0x325, 0x326, 0x327, 0x328, 0x32d, 0x32e, 0x330, 0x331, 0x342,
];
const ACCENT_BLOCKS = [
  [0x300, 0x36f],
  [0x483, 0x489],
  [0x1ab0, 0x1aff],
  [0x1dc0, 0x1dff],
  [0xfe20, 0xfe2f],
];
const GRAPHEME_JOINER = 0x34f;
const STROKE_LETTERS = 'łøđðħŧ';
/** It folds to a letter, and yet the accents after it belong to the letter before. */
const IOTA_SUBSCRIPT = '\u0345';

export const takesAccents = (char: string): boolean =>
  /\p{L}/u.test(char) && /[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}]/u.test(char);

function accentOfMark(mark: string): number {
  const point = mark.codePointAt(0) as number;
  if (NAMED_MARKS.includes(point)) return 1 << NAMED_MARKS.indexOf(point);
  const isAccent = ACCENT_BLOCKS.some(([first, last]) => point >= first && point <= last);
  return isAccent && point !== GRAPHEME_JOINER ? Accent.other : 0;
}

function accentOfLetter(letter: string): number {
  if (letter === 'ı') return Accent.dotless;
  return STROKE_LETTERS.includes(letter.toLowerCase()) ? Accent.stroke : 0;
}

/** A set of accents for each code point that `char` folds to. A mark has one set, for the letter before it. */
export function accentsOf(char: string, fold: (char: string) => string): number[] {
  const sets: number[] = [];
  let base = 0;
  for (const part of char.normalize('NFKD')) {
    if (/\p{M}/u.test(part) && part !== IOTA_SUBSCRIPT) {
      sets[base] |= accentOfMark(part);
      continue;
    }
    if (part !== IOTA_SUBSCRIPT) base = sets.length;
    sets.push(...Array.from(fold(part), () => accentOfLetter(part)));
  }
  if (/\p{M}/u.test(char)) return sets;
  // A letter such as й keeps its mark, and a spacing accent such as ¨ has no letter.
  return [...fold(char)].map((folded, at) =>
    takesAccents(folded) && folded.normalize('NFD') === folded ? sets[at] : 0,
  );
}
