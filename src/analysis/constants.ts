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

/** Which words a query word matches besides itself. These are bits, and combine. */
export const Reach = {
  exact: 0,
  /** Any word that starts with it. */
  completions: 1,
  /** Words that contain it. */
  inside: 2,
  /** Words that start alike. */
  forms: 4,
  /** Words that it starts with. This combines with no other, and tells of their holders only whether there are any. */
  beginnings: 8,
  /** Words one edit away, or with `completions` those that start one edit away. No digit is edited. */
  misspelt: 16,
  /** The word and its completions, of which an engine may give many as one record. This combines with no other. */
  runs: 32,
} as const;

/** Which listed words to return as text. */
export const Nearness = { oneEdit: 1, twoEdits: 2, sound: 3 } as const;

/** Where a word of the index holds the part that it shares with a query word. */
export const Anchor = { start: 1, end: 2 } as const;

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
