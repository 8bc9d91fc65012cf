// Constants that both engines must share. `npm run generate` copies them to native/segment/format.generated.h.

/** "NUMS", read as a little-endian integer. */
export const SEGMENT_MAGIC = 0x534d554e;
/** A document number fits 16 bits, and a segment's accumulators fit the cache. */
export const SEGMENT_CAPACITY = 65536;
export const MAX_SEGMENT_BYTES = 0x7fff0000;
/** A file has one checksum for each page. */
export const PAGE_BYTES = 16384;

/** A token below this starts the field with that number. */
export const MAX_FIELDS = 256;
/** Separates two items of an array, so that no pair or phrase spans them. */
export const ITEM_BREAK = 256;
/** The rest of the field is extra words (joined forms, parts, character pairs), which have no position. */
export const EXTRAS = 257;
/** Words have tokens from this on, in order of first appearance. */
export const FIRST_WORD = 258;
/** In the word tokens section, marks a word that is only ever an extra word. Nobody wrote it, so it is not suggested. */
export const ONLY_EXTRA = 2 ** 30;
/** A token from this value on takes two 16-bit units. */
export const LONG_TOKEN = 0xc000;

/** Under `text`, a word is cut to this many code points. It holds a SHA-512 in hex. */
export const MAX_WORD_LENGTH = 128;
/** The shortest fragment found inside a word. */
export const MIN_FRAGMENT = 4;
/** Longer words get no spelling keys. */
export const MAX_SPELLING_LENGTH = 40;
/** The words this early in a field are its lead. Postings mark them, so that their bonus leaves the bounds tight. */
export const LEAD_WORDS = 12;
/** Added to a field's number of words before it is scaled, so that very short texts gain little from being short. */
export const LENGTH_OFFSET = 20;
/** The similarity of a word to itself. Similarities are integers, so their sums do not depend on order. */
export const FULL_SIMILARITY = 64;
/** A term's number must fit the 12 low bits of an accumulator. */
export const MAX_TERMS = 4095;
/** Squared `paper` values are summed as integers in units of one over this. */
export const NORM_UNITS = 2097152;

export const Header = { magic: 0, documentCount: 1, wordCount: 2, totalLength: 3, sections: 4 } as const;

export const Section = {
  wordOffsets: 0,
  wordBytes: 1,
  tokenOffsets: 2,
  tokens: 3,
  fields: 4,
  scales: 5,
  features: 6,
  postingOffsets: 7,
  postings: 8,
  wordTokens: 9,
  keyOffsets: 10,
  keyWords: 11,
  vectors: 12,
} as const;
export const SECTION_COUNT = 13;
/** Sections start on cache lines. */
export const SECTION_ALIGNMENT = 64;

/** How a vector's values are kept. */
export const Precision = { float32: 0, int8: 1, binary: 2 } as const;
/** A vector's values are padded to a multiple of this many bytes, so that SIMD code needs no tail. */
export const VECTOR_STEP = 64;

/** Which words a query word matches besides itself. These are bits, and combine. */
export const Reach = {
  exact: 0,
  /** Any word that starts with it. */
  completions: 1,
  /** Words that contain it. */
  inside: 2,
  /** Words that start alike. */
  forms: 4,
} as const;

/** Which listed words to return as text. */
export const Nearness = { oneEdit: 1, twoEdits: 2, sound: 3, completion: 4 } as const;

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
