// Constants of the format that both engines must share. `npm run generate` copies them to the C++.

/** "NUMV", read as a little-endian integer: the start of a searchable part that states its version. */
export const SEGMENT_MAGIC = 0x564d554e;
export const SEGMENT_VERSION = 3;
/** A document number fits 16 bits, and a segment's accumulators fit the cache. */
export const SEGMENT_CAPACITY = 65536;
export const MAX_SEGMENT_BYTES = 0x7fff0000;
/** A file has one checksum for each page. */
export const PAGE_BYTES = 16384;

/** The words this early in a field are its lead. Postings mark them, so that their bonus leaves the bounds tight. */
export const LEAD_WORDS = 12;
/** A text of at most this many words is a name, which a query can account for as a whole. */
export const MAX_NAME_WORDS = 16;
/** Where a name matches, the lesser of a document's two scores counts for one part in this many. */
export const TIE_BREAK_DIVISOR = 64;
/** A word earns in full in its best field, and this many times less in the others, or one in a title would outweigh the rest of a query. */
export const OTHER_FIELDS_DIVISOR = 4;
/** Added to a field's number of words before it is scaled, so that very short texts gain little from being short. */
export const LENGTH_OFFSET = 20;
/** The similarity of a word to itself. Similarities are integers, so their sums do not depend on order. */
export const FULL_SIMILARITY = 64;
/** The completions of a term are taken to be in every document, and are not read, if one in this many has some. */
export const COMMON_COMPLETIONS = 8;
/** A few removals would sway the count of a word in no more documents than this, so its live holders are always counted. */
export const ALWAYS_COUNTED = 64;
/** The holders of a word run are counted only for a start of this length or more. A shorter one has too many completions. */
export const COUNTED_START = 5;
/** Where a word reaches more words than this, a lookup leaves out the extra words that add no document to its own. */
export const MANY_RELATIVES = 128;
/** Squared `paper` values are summed as integers in units of one over this. */
export const NORM_UNITS = 2097152;

/** Positions of 32-bit integers. From `sections` on, each section has three: its tag, offset and byte length. */
export const Header = {
  magic: 0,
  version: 1,
  documentCount: 2,
  wordCount: 3,
  totalLength: 4,
  sectionCount: 5,
  sections: 6,
} as const;

/** A section's tag. A reader passes over a tag that it does not know, and takes a missing section as empty. */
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
  wordSamples: 13,
  tokenWords: 14,
  nameStarts: 15,
  nameDocuments: 16,
  vectorOffsets: 17,
  sparseIndices: 18,
  sparseStarts: 19,
  sparseDocuments: 20,
  sparseValues: 21,
  centres: 22,
  clusters: 23,
  codes: 24,
  nameShapes: 25,
  documentSums: 26,
  repeatSums: 27,
  placementOffsets: 28,
  placements: 29,
  nameTails: 30,
} as const;
export const SECTION_COUNT = 31;
/** A placement tells which of this many neighbouring words of a word list one segment has. */
export const PLACEMENT_WORDS = 32;
/** Sections start on cache lines. */
export const SECTION_ALIGNMENT = 64;
/** The values of a packed table share a base and a width in blocks of this many. One bit each fills eight bytes. */
export const TABLE_BLOCK = 64;
/** The word samples section has the first eight bytes of one word in this many. */
export const WORDS_PER_SAMPLE = 64;
/** A name's start holds four bits, a sign, of each of this many letters, and its tail those of as many more. */
export const NAME_START_LETTERS = 8;
/** The name list has one entry more than this for names that look alike there, and leaves out the rest of those. */
export const MOST_LISTED_NAMES = 32;
/** The key table has the least power of two of buckets with at most this many entries to a bucket. */
export const KEYS_PER_BUCKET = 32;
/** Either half of a group's first byte holds a value up to this, or 0 where the value follows in full. */
export const MOST_IN_HEAD = 15;
/** A word's group of this many documents is packed, unless it is a bitmap. A smaller one would gain little. */
export const LEAST_PACKED = 64;
/** Zero bytes after the last token stream, so that SIMD code needs no tail. */
export const STREAM_PADDING = 16;
/** Words that occur at least this often tie in the order of tokens, which lets a counting sort give that order. */
export const MAX_RANKED_FREQUENCY = 65535;

/** How a vector's values are kept. */
export const Precision = { float32: 0, int8: 1, binary: 2, sparse: 3 } as const;
/** A vector's values are padded to a multiple of this many bytes, so that SIMD code needs no tail. */
export const VECTOR_STEP = 64;
/** The rows of a learnt model are padded to a multiple of this many values. */
export const ROW_STEP = 16;

/** A segment of an approximate index has a cluster for each so many vectors. With fewer it has none, and no codes. */
export const VECTORS_PER_CLUSTER = 256;
/** The centres are trained in this many rounds, each on a sample of this many vectors to a cluster. */
export const SAMPLES_PER_CLUSTER = 48;
export const TRAINING_ROUNDS = 8;
/** How often a rotation flips signs, deals the values out, and mixes each VECTOR_STEP of them. */
export const ROTATION_ROUNDS = 3;
/** Codes lie in blocks of this many vectors. Each then has two floats and its document number. */
export const CODE_BLOCK = 32;
/** The greatest entry of a query's tables. Four of them add up within a byte. */
export const MOST_IN_TABLE = 63;
