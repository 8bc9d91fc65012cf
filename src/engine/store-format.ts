// Constants of stored documents that both engines must share. `npm run generate` copies them to the C++.

/** This much of a run's text is kept as it is, and every block may refer to it. */
export const DICTIONARY_BYTES = 32768;
/** A hit decodes half a block on average, besides its own text. Twice this size would save 2% on English text. */
export const STORED_BLOCK_BYTES = 1024;
/** Those of format 2, whose runs a merge may copy. */
export const LONG_BLOCK_BYTES = 2048;
/** It is added to a run's number of documents, unless its blocks are long. */
export const HAS_SHORT_BLOCKS = 2 ** 30;
/** The number of documents and the length of their text. */
export const RUN_HEADER_BYTES = 8;
/** The shortest match. */
export const MIN_MATCH = 4;
/** In a sequence's first byte, a length of this goes on in further bytes. */
export const LONG_LENGTH = 15;
/** The search for matches stops this far before the end of a block, so that it can load whole words. */
export const MATCH_MARGIN = 8;
/** The size of the compressor's table. */
export const MATCH_HASH_BITS = 16;
/** The search takes longer steps for each two to the power of this many bytes without a match. */
export const SKIP_SHIFT = 6;
/** In a template, this stands for the next string. JSON holds no such character. */
export const HOLE = 0;
/** Likewise for a number, a boolean or null. */
export const SCALAR_HOLE = 0x1;
/** Between two documents. JSON holds none of these either. */
export const DOCUMENT_SEPARATOR = 10;
/** Ids lie in blocks of this many. With fewer, a cache would spend more on each block than on its ids. */
export const IDS_PER_BLOCK = 32;
