// TypeScript decides and an engine computes. Both engines implement this, write the same bytes and give the same hits.

import type { FeatureCounts } from '../analysis/grams.js';
import type { NameKey } from '../analysis/name-match.js';
import type { TextBatch } from '../analysis/text-batch.js';
import type { Steps } from '../scheduling/pacing.js';
import type { DocumentCodec } from './document-codec.js';

/** Which engine runs, and why when it is not the fastest. */
export interface EngineInfo {
  /** The C++ addon, or the TypeScript engine. */
  engine: 'native' | 'fallback';
  /** The instruction set in use: `avx512`, `avx2`, `sse42`, `neon` or `scalar`. */
  kernel: string;
  /** Every kernel that this engine can run on this CPU, fastest first. */
  kernels: string[];
  /** Why the fallback runs, or why a forced choice was not followed. */
  reason?: string;
}

/** A bit for each document of a segment, lowest bit first. */
export type Bitmap = Uint32Array;
/** For each segment, the documents to consider, or null for all of them. */
export type Masks = readonly (Bitmap | null)[];

/** The searchable form of up to 65,536 documents. It never changes. */
export interface SegmentIndex {
  readonly byteLength: number;
  readonly documentCount: number;
  /** The number of words in all of its documents. */
  readonly totalLength: number;
  /** Bytes of the segment, or of its file, once their checksums hold. They may be put in `spare`, if it is given. */
  read(offset: number, length: number, spare?: Uint8Array): Uint8Array;
  /** Frees its memory or its file. */
  release(): void;
}

/** Where a segment lies on disk. */
export interface FileExtent {
  readonly path: string;
  /** The length of the data, which the page checksums follow. */
  readonly byteLength: number;
  /** CRC-32C of the page checksums. */
  readonly checksum: number;
}

/** Analyses batches as they arrive, so that the caller can prepare the next meanwhile. */
export interface SegmentBuilder {
  /** Documents are numbered in call order. Calls may overlap. */
  add(batch: TextBatch): Promise<void>;
  /** Call once every `add` has settled. */
  finish(): Promise<SegmentIndex>;
  release(): void;
}

/** The layout of one record that `expand` returns. */
export const ExpansionAt = {
  segment: 0,
  ordinal: 1,
  /** How many code points of the query word it holds. */
  shared: 2,
  anchors: 3,
  length: 4,
  documents: 5,
  occurrences: 6,
  /** How many live documents hold it in the searched fields. The two counts above are of all documents and fields. */
  holders: 7,
  /**
   * How many words it stands for, from its ordinal on: 1, but under `Reach.runs`. A run has no length, the sums of the
   * two counts, and the holders of its first word that has any.
   */
  words: 8,
  size: 9,
} as const;

/** `ExpansionAt` records, in segment order. */
export type Expansion = Uint32Array;

/** The numbers of some fields, or null for all. */
export type FieldNumbers = readonly number[] | null;

/** The positions of some neighbouring segments. The end may lie past the last. */
export interface SegmentRange {
  readonly first: number;
  readonly end: number;
}

export const EVERY_SEGMENT: SegmentRange = { first: 0, end: 2 ** 30 };

export interface ListedWord {
  readonly word: string;
  /** How many of the documents under the masks hold it. Never zero. */
  readonly documents: number;
}

/** The layout of one record of `MatchedWords`. Like an expansion's, it may stand for a run of words. */
export const MatchedWordAt = { segment: 0, ordinal: 1, similarity: 2, documents: 3, words: 4, size: 5 } as const;

/**
 * The words of the index that stand for one query word, in segment order, and within a segment most similar first. A
 * similarity of 0 marks a spelling word: each occurrence of it makes one exact match only nearly exact.
 */
export type MatchedWords = Uint32Array;

export interface Term {
  readonly matched: MatchedWords;
  /** Weighs the saturated sum of similarity × count over all matched words. */
  readonly weight: number;
  /** Weighs the saturated count of the matched words with full similarity. */
  readonly exactWeight: number;
  /** Earned by standing in the field's lead. */
  readonly leadWeight: number;
  /** Earned by directly following the previous term. */
  readonly pairWeight: number;
  /** How many terms, ending with this one, must stand together in order to earn `pairWeight`. At least 2. */
  readonly phraseLength: number;
  /** Whether its near matches count in every field as in the lightest, so that no weight lifts them over an exact one. */
  readonly prefersExact: boolean;
  /** Whether only a word with a place in the text earns anything, and no joined form or part. */
  readonly ignoresExtras?: boolean;
}

export interface FieldWeight {
  readonly field: number;
  readonly weight: number;
}

export interface TextQuery {
  readonly terms: readonly Term[];
  /** A document's name score is the best of these over its names, times the weight of that name's field. */
  readonly names: readonly NameKey[];
  /** BM25's k1. */
  readonly saturation: number;
  /** Only the documents that meet it are ranked. That is quicker than finding them all first. */
  readonly condition?: TextCondition;
}

export interface PaperQuery {
  readonly features: Uint32Array;
  readonly weights: Float32Array;
}

export interface Ranking {
  readonly query: TextQuery | PaperQuery;
  readonly fields: readonly FieldWeight[];
  readonly limit: number;
  /** For each segment, what each document's score is multiplied by. Every factor is positive. */
  readonly factors?: readonly Float32Array[] | undefined;
}

/** Pairs of address (segment × 65,536 + document) and score, best first. Equal scores go to the lower address. */
export type Ranked = Float64Array;

export interface VectorQueries {
  /** Each starts at a multiple of four in its buffer. */
  readonly rows: readonly Uint8Array[];
  /** At least 1. */
  readonly limit: number;
  /** The least score of a hit. */
  readonly least: number;
  /** How long to go on looking, where segments have codes. 0 scans every row instead. */
  readonly effort: number;
}

/** Words that must stand next to each other, in order. Most phrases are one word long. */
export type Phrase = readonly MatchedWords[];

/** A document matches if it holds one phrase of every clause or else one of the names, all that is required, and nothing excluded. */
export interface TextCondition {
  readonly clauses: readonly (readonly Phrase[])[];
  readonly names: readonly NameKey[];
  readonly required: readonly Phrase[];
  readonly excluded: readonly Phrase[];
}

export interface Matching {
  readonly condition: TextCondition | PaperQuery;
  readonly fields: readonly FieldWeight[];
}

/** Searches a fixed list of segments. Where `masks` is null, it considers every live document. */
export interface Searcher {
  /** Finds the words of the index that each word reaches. */
  expand(words: readonly string[], reaches: readonly number[], fields: FieldNumbers, range: SegmentRange): Expansion[];
  /** The words that some pairs of segment and ordinal stand for. */
  textsOf(places: readonly number[]): string[];
  /** Whether a live document has a name that the key matches. */
  hasName(key: NameKey, fields: readonly FieldWeight[]): boolean;
  /** Lists words near this one. A word appears once for each segment that holds it. */
  listWords(
    word: string,
    nearness: number,
    masks: Masks | null,
    fields: FieldNumbers,
    range: SegmentRange,
  ): ListedWord[];
  /**
   * The words that start so and that the most documents hold, at most `limit`. Ties go to the lesser in UTF-8. A word
   * that the live documents have only as an extra word is left out.
   */
  complete(prefix: string, limit: number, masks: Masks | null): Promise<ListedWord[]>;
  /** The words that one document holds in some fields, repeats included. */
  wordsAt(address: number, fields: readonly FieldWeight[]): string[];
  rankSync(rankings: readonly Ranking[], masks: Masks | null): Ranked[];
  rank(rankings: readonly Ranking[], masks: Masks | null): Promise<Ranked[]>;
  nearestSync(queries: VectorQueries, masks: Masks | null): Ranked[];
  nearest(queries: VectorQueries, masks: Masks | null): Promise<Ranked[]>;
  matchSync(matching: Matching, masks: Masks | null): Bitmap[];
  match(matching: Matching, masks: Masks | null): Promise<Bitmap[]>;
  release(): void;
}

/** An engine, set up for one profile and one kind of vector. */
export interface Engine {
  readonly info: EngineInfo;
  /** The most that a load works on, and the most that the searches do together. */
  readonly threads: number;
  readonly documentCodec: DocumentCodec;
  /** CRC-32C. */
  checksum(bytes: Uint8Array): number;
  /** The weighted gram counts of the `paper` method. */
  countFeatures(text: string): FeatureCounts;
  createBuilder(): SegmentBuilder;
  buildSync(batch: TextBatch): SegmentIndex;
  /** Builds the segment that a builder would, given the live documents. */
  merge(segments: readonly SegmentIndex[], live: Masks, threads: number): Promise<SegmentIndex>;
  open(file: FileExtent): SegmentIndex;
  /** A segment in memory, with a copy of the bytes that its file would have before the checksums. */
  load(bytes: Uint8Array): Steps<SegmentIndex>;
  createSearcher(segments: readonly SegmentIndex[], live: Masks): Searcher;
}
