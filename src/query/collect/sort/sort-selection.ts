import { countBits, emptyBitmap, unite } from '../../../engine/bitmap.js';
import type { Bitmap } from '../../../engine/engine.js';
import { SEGMENT_CAPACITY } from '../../../engine/format.js';
import type { Work } from '../../work.js';
import type { SortOrder } from './sort-order.js';

/** Scoring and sorting this many documents more than the page needs is cheaper than telling them apart first. */
export const SPARE_DOCUMENTS = 32;

const sum = (sizes: readonly number[]): number => sizes.reduce((total, size) => total + size, 0);

/** The matches that are among the first `limit` whatever their scores, and those that tie for the places left. */
export class SortSelection {
  readonly certain: Bitmap[];
  certainCount = 0;
  readonly tied: Bitmap[];
  private readonly tiedSizes: number[];
  private readonly empty: readonly Bitmap[];

  constructor(
    matches: readonly Bitmap[],
    private readonly limit: number,
  ) {
    // Most segments end with nothing, so they share one empty bitmap.
    const nothing = emptyBitmap(SEGMENT_CAPACITY);
    this.certain = matches.map(({ length }) => nothing.subarray(0, length));
    this.tied = [...matches];
    this.tiedSizes = matches.map(countBits);
    this.empty = [...this.certain];
  }

  /** Whether so few are tied that all may as well be scored and sorted. */
  get isNarrow(): boolean {
    return this.certainCount + sum(this.tiedSizes) <= this.limit + SPARE_DOCUMENTS;
  }

  /** Breaks the tie by one more key. */
  *narrowBy(order: SortOrder): Work<void> {
    const splits = yield* order.split({ bitmaps: this.tied, sizes: this.tiedSizes }, this.limit - this.certainCount);
    for (let position = 0; position < this.tied.length; position++) {
      const split = splits[position];
      this.tied[position] = split?.tied ?? this.empty[position];
      this.tiedSizes[position] = split ? countBits(split.tied) : 0;
      if (!split) continue;
      this.certainCount += countBits(split.before);
      this.certain[position] = unite(split.before, this.certain[position]);
    }
  }

  both(): Bitmap[] {
    return this.certain.map((bits, at) => (this.tiedSizes[at] > 0 ? unite(bits.slice(), this.tied[at]) : bits));
  }
}
