import { type Bitmap, type FieldWeight, MatchedWordAt, type MatchedWords } from '../../engine.js';
import type { CountCode } from '../segment/count-code.js';
import type { SegmentReader } from '../segment/reader.js';

/** One segment, as one search sees it. */
export interface SegmentScope {
  readonly segment: SegmentReader;
  /** Its position among the searcher's segments. */
  readonly position: number;
  readonly mask: Bitmap | null;
  readonly fields: readonly FieldWeight[];
  readonly countCode: CountCode;
  /** Undefined if there is no boost. */
  readonly factors?: Float32Array | undefined;
}

/** What the near matches of a term that prefers exact ones count for, in a field of this weight. */
export function nearShareOf({ fields }: SegmentScope, weight: number): number {
  return fields.reduce((least, field) => Math.min(least, field.weight), Number.POSITIVE_INFINITY) / weight;
}

export interface MatchedWord {
  readonly ordinal: number;
  readonly similarity: number;
  /** Within a run, the mean. */
  readonly documents: number;
}

/** The matched words that belong to one segment, most similar first. */
export function wordsIn(matched: MatchedWords, position: number): MatchedWord[] {
  let low = 0;
  for (let high = matched.length / MatchedWordAt.size; low < high; ) {
    const middle = (low + high) >>> 1;
    if (matched[middle * MatchedWordAt.size] < position) low = middle + 1;
    else high = middle;
  }
  const found: MatchedWord[] = [];
  for (let at = low * MatchedWordAt.size; at < matched.length && matched[at] === position; at += MatchedWordAt.size) {
    const [first, words] = [matched[at + MatchedWordAt.ordinal], matched[at + MatchedWordAt.words]];
    const similarity = matched[at + MatchedWordAt.similarity];
    const documents = matched[at + MatchedWordAt.documents] / words;
    for (let ordinal = first; ordinal < first + words; ordinal++) found.push({ ordinal, similarity, documents });
  }
  return found;
}
