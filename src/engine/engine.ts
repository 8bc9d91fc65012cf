// TypeScript decides and an engine computes. Both engines implement this, write the same bytes and give the same hits.

import type { FeatureCounts } from '../analysis/grams.js';
import type { TextBatch } from '../analysis/text-batch.js';
import type { Steps } from '../scheduling/pacing.js';
import type { DocumentCodec, RecordPlaces } from './document-codec.js';
import type { Answers, Questions } from './lookup.js';
import type { FieldWeight, Matching, Ranking, Scored, TextConditions } from './query.js';
import type { RowSums } from './row-sums.js';
import type { VectorSpace } from './vectors.js';
import type { WordModel } from './word-model.js';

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
  /** The length of its distinct words together, in UTF-8. It is 0 under `paper`, whose words are never looked up. */
  readonly wordBytes: number;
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
  /** Call after the last `add`. */
  finish(): Promise<SegmentIndex>;
  /** Gives the very object that `finish` gives, even while that or an `add` is under way. */
  finishSync(): SegmentIndex;
  release(): void;
}

export interface ListedWord {
  readonly word: string;
  /** How many of the documents under the masks hold it. Never zero. */
  readonly documents: number;
}

/** Pairs of address and score, best first. Equal scores go to the lower address. */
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

/** A segment, as a searcher sees it. */
export interface SearchedSegment {
  readonly index: SegmentIndex;
  /** Null when every document is. */
  readonly live: Bitmap | null;
  /** Called at most once for an index, by an engine that reads the records of its hits. */
  recordPlaces(): RecordPlaces;
}

/** A word list, and the position in a searcher of each segment that it was made from, or -1 where another list serves. */
export interface ListedSegments {
  readonly list: SegmentIndex;
  readonly positions: readonly number[];
}

/** Whose words a lookup sees. */
export interface Holding {
  readonly fields: readonly FieldWeight[];
  readonly isEveryField: boolean;
  readonly masks: Masks | null;
}

/** Searches a fixed list of segments. Where `masks` is null, it considers every live document. */
export interface Searcher {
  /** Undefined if it would read more than `mostWords`. The answers last until the next call of any searcher. */
  lookUpSync(questions: Questions, holding: Holding, mostWords: number): Answers | undefined;
  lookUp(questions: Questions, holding: Holding): Promise<Answers>;
  /** The words that some ids stand for. */
  textsOf(ids: readonly number[]): string[];
  /**
   * The words that start so and that the most documents hold, at most `limit`. Ties go to the lesser in UTF-8. A word
   * that the live documents have only as an extra word is left out.
   */
  complete(prefix: string, limit: number, masks: Masks | null): Promise<ListedWord[]>;
  /** The words that one document holds in some fields, repeats included. */
  wordsAt(address: number, fields: readonly FieldWeight[]): string[];
  /** The best documents, best first. Equal scores go to the lower address. */
  rankSync(ranking: Ranking, masks: Masks | null): Scored[];
  rank(rankings: readonly Ranking[], masks: Masks | null): Promise<Scored[][]>;
  nearestSync(queries: VectorQueries, masks: Masks | null): Ranked[];
  nearest(queries: VectorQueries, masks: Masks | null): Promise<Ranked[]>;
  /** The documents that meet the first condition. */
  matchSync(matching: Matching, masks: Masks | null): Bitmap[];
  match(matching: Matching, masks: Masks | null): Promise<Bitmap[]>;
  /** The position of the first condition that any document meets, or their number. */
  firstMetSync(matching: Matching<TextConditions>, masks: Masks | null): number;
  firstMet(matching: Matching<TextConditions>, masks: Masks | null): Promise<number>;
  release(): void;
}

/** An engine, set up for one profile and one kind of vector. */
export interface Engine {
  readonly info: EngineInfo;
  /** The most that a load works on, and the most that the searches do together. */
  readonly threads: number;
  readonly documentCodec: DocumentCodec;
  /** With one, each segment that it builds or merges has the model's vectors, whatever its sources had. */
  readonly model: WordModel | undefined;
  /** The same engine, for the vectors of a learnt model. It reads the words of this one's segments too. */
  withModel(model: WordModel, space: VectorSpace): Engine;
  /** Writes the sums from `first` up to `end`. */
  sumRows(sums: RowSums, first: number, end: number): void;
  /** CRC-32C. */
  checksum(bytes: Uint8Array): number;
  /** The weighted gram counts of the `paper` method. */
  countFeatures(text: string): FeatureCounts;
  createBuilder(): SegmentBuilder;
  buildSync(batch: TextBatch): SegmentIndex;
  /** Builds the segment that a builder would, given the live documents. */
  merge(segments: readonly SegmentIndex[], live: Masks, threads: number): Promise<SegmentIndex>;
  /** The word list of some segments. It is laid out as a segment with no documents, and is opened and read as one. */
  listWords(segments: readonly SegmentIndex[], threads: number): Promise<SegmentIndex>;
  listWordsSync(segments: readonly SegmentIndex[]): SegmentIndex;
  open(file: FileExtent): SegmentIndex;
  /** A segment in memory, with a copy of the bytes that its file would have before the checksums. */
  load(bytes: Uint8Array): Steps<SegmentIndex>;
  /** It finds no word of a segment that none of the lists serves. */
  createSearcher(segments: readonly SearchedSegment[], lists: readonly ListedSegments[]): Searcher;
}
