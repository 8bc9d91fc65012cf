import type { Steps } from '../../../scheduling/pacing.js';
import { SEGMENT_CAPACITY } from '../../format.js';

/** Between two chances to pause, in postings read. */
export const POSTINGS_PER_STEP = 2 ** 17;
/** Reading a document's token stream costs about as much as this many postings, and one more for each term. */
export const POSTINGS_PER_DOCUMENT = 100;

export const MARK_MASK = 4095;

/** The working memory of one search. A search may pause, and another run meanwhile, so each borrows its own. */
export class Scratch {
  /** For each document, its bound or its total. */
  readonly values = new Float32Array(SEGMENT_CAPACITY);
  /** Under `text`, the tag of the last pass that added to each bound. Under `paper`, the sum of one field. */
  readonly cells = new Int32Array(SEGMENT_CAPACITY);
  /** The first tag that no cell has. It is 0 while they hold sums. */
  nextTag = 1;
  /** The documents whose bounds have reached some level, and room for one more write. */
  readonly noted = new Uint16Array(SEGMENT_CAPACITY + 1);
  /** A bit for each document that is still a candidate. */
  readonly kept = new Uint32Array(SEGMENT_CAPACITY / 32);
  /** For each token, its first link in a `TermFinder` plus one. All zero between uses. */
  firstLinks = new Uint32Array(0);
  /** By a token's low bits: 1 if it may have a link. It fits the processor's nearest cache, as those do not. */
  readonly marks = new Uint8Array(MARK_MASK + 1);

  /** Forgets all bounds, and gives the first of so many new tags. */
  startTags(count: number): number {
    if (this.nextTag === 0 || this.nextTag + count >= 2 ** 30) {
      this.cells.fill(0);
      this.nextTag = 1;
    }
    this.nextTag += count;
    return this.nextTag - count;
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
