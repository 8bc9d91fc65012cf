// Constants of analysis that both engines must share. `npm run generate` copies them to the C++.

/** A token below this starts the field with that number. */
export const MAX_FIELDS = 256;
/** Separates two items of an array, so that no pair or phrase spans them. */
export const ITEM_BREAK = 256;
/** The rest of the field is extra words (joined forms, parts, character pairs), which have no position. */
export const EXTRAS = 257;
/** Words have tokens from this on, in order of first appearance. */
export const FIRST_WORD = 258;
/** A token from this value on takes two 16-bit units. */
export const LONG_TOKEN = 0xc000;

/** Under `text`, a word is cut to this many code points. It holds a SHA-512 in hex. */
export const MAX_WORD_LENGTH = 128;
/** The shortest fragment found inside a word. */
export const MIN_FRAGMENT = 4;
/** The fewest code points that two forms of a word start with. */
export const SHORTEST_STEM = 3;
/** Longer words get no spelling keys. */
export const MAX_SPELLING_LENGTH = 40;

/** Which words of the index a probe reaches, besides its own word. The first three are bits that combine. */
export const Reach = {
  exact: 0,
  /** Any word that starts with it. */
  completions: 1,
  /** Words that contain it. */
  inside: 2,
  /** Words that start alike. */
  forms: 4,
  /** Words one edit away, or with `completions` those that start one edit away. No digit is edited. */
  misspelt: 8,
  /** Its completions, all in one row. It combines with `inside` and `forms`, which then leave those out. */
  run: 16,
  /** The words into which it could be split. */
  parts: 32,
  /** Words of letters that are one edit away. */
  oneEdit: 64,
  /** Words that sound alike. It combines with the next. */
  sound: 128,
  /** Words of letters that are within two edits, and keep its first letter. */
  twoEdits: 256,
  /** Longer words that hold it anywhere, however short it is. This reads the whole list. */
  anywhere: 512,
} as const;

/** The layout of a row of a lookup's answer: one word of the index that a probe reached. */
export const RowAt = {
  /** The word's number, by which a plan names it. It holds for one searcher. */
  id: 0,
  /** How many code points of the probe's word it holds. For a part, how many come before it. */
  shared: 1,
  anchors: 2,
  /** These two are stored counts, of all fields, and of removed documents too. */
  documents: 3,
  occurrences: 4,
  /** For a rare word, or if the probe counts them: the live documents that hold it in the searched fields. Otherwise as `documents`. */
  holders: 5,
  /** Where it lies in the answer's text. A run has none. */
  textStart: 6,
  textEnd: 7,
  size: 8,
} as const;

/** Where a word of the index holds the part that it shares with a query word. */
export const Anchor = { start: 1, end: 2, both: 3 } as const;

/** The low four bits of a code point's traits. */
export const Kind = {
  separator: 0,
  letter: 1,
  digit: 2,
  mark: 3,
  /** Han, kana and Hangul: each character is a word. */
  character: 4,
  /** Thai, Lao, Khmer and Myanmar: a base for marks, in a script with no spaces. */
  cluster: 5,
  emoji: 6,
  flag: 7,
  link: 8,
  sign: 9,
  ignored: 10,
} as const;

export const Trait = {
  kind: 15,
  upper: 16,
  lower: 32,
  folds: 64,
  /** May combine with the code point before it. */
  composes: 128,
  // The rest serve the `paper` profile.
  space: 256,
  cased: 512,
  caseIgnorable: 1024,
  lowers: 2048,
} as const;

/** More bits of a code point's traits, which analyser 2 reads. */
export const Script = {
  /** A Latin, Greek or Cyrillic letter. */
  takesAccents: 4096,
  /** Folding drops an accent from it, or it is one. */
  accented: 8192,
  arabicLetter: 16384,
} as const;

/** A letter's accents are a set of bits. Those not named here stand for one combining mark each. */
export const Accent = { dotAbove: 1, stroke: 1 << 28, dotless: 1 << 29, other: 1 << 30 } as const;

/** A word with more runs of letters and digits than this is a hash or a key, whose digits mean nothing alone. */
export const MAX_MIXED_RUNS = 4;

/** Under analyser 3: the most characters in an operator, and the most digits in each number of a fraction. */
export const MAX_OPERATOR_LENGTH = 4;
export const MAX_FRACTION_DIGITS = 3;
/** Added to an ASCII sign, it gives the full-width one. Operators are kept in those, which no folded text has. */
export const FULL_WIDTH_OFFSET = 0xfee0;
