import type { Steps } from '../../../scheduling/pacing.js';
import { SEGMENT_CAPACITY } from '../../format.js';

/** Between two chances to pause, in postings read. */
export const POSTINGS_PER_STEP = 2 ** 17;
/** Reading a document's token stream costs about as much as this many postings, and one more for each term. */
export const POSTINGS_PER_DOCUMENT = 100;

/** The working memory of one ranking. A ranking may pause, and another run meanwhile, so each borrows its own. */
export class Scratch {
  /** For each document, the sum of one field. */
  readonly cells = new Int32Array(SEGMENT_CAPACITY);
  /** The documents whose cells are not zero, and room for one more write. Most queries touch few. */
  readonly touched = new Uint16Array(SEGMENT_CAPACITY + 1);
  touchedCount = 0;
  readonly bounds = new Bounds();
  /** For each token, its first link in a `DocumentScorer` plus one. All zero between uses. */
  firstLinks = new Uint32Array(0);
}

/** A bound for each document of a segment, and a list of those whose bound is above zero. */
export class Bounds {
  readonly values = new Float32Array(SEGMENT_CAPACITY);
  readonly documents = new Uint16Array(SEGMENT_CAPACITY);
  count = 0;

  clear(documentCount: number): void {
    this.values.fill(0, 0, documentCount);
    this.count = 0;
  }

  /** `value` is no less than the bound so far. */
  raise(document: number, value: number): void {
    const wasZero = this.values[document] === 0;
    this.values[document] = value;
    if (wasZero && this.values[document] > 0) this.documents[this.count++] = document;
  }
}

let spare: Scratch | undefined;

export function* withScratch<Result>(work: (scratch: Scratch) => Steps<Result>): Steps<Result> {
  const scratch = spare ?? new Scratch();
  spare = undefined;
  try {
    return yield* work(scratch);
  } finally {
    spare = scratch;
  }
}
