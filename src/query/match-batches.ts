// Every match of a query, a batch at a time, for `documents`.
import { listBits } from '../engine/bitmap.js';
import { SEGMENT_CAPACITY } from '../engine/format.js';
import { HitOrder } from './collect/hit-order.js';
import type { SortPlace } from './cursor.js';
import type { Matches } from './execute/matches.js';
import type { SearchRequest } from './request.js';
import type { Work } from './work.js';

/** A caller may want only the first few. Each batch costs a pass over the matches, so later ones are longer. */
const [FIRST_BATCH, LONGEST_BATCH] = [512, 32768];

export class MatchBatches {
  private position = 0;
  private size = FIRST_BATCH;
  private last: SortPlace | undefined;

  constructor(
    private readonly matches: Matches,
    private readonly request: SearchRequest,
  ) {}

  /** Addresses, in sort order or else in write order. Undefined after the last. */
  *next(): Work<number[] | undefined> {
    if (this.request.sort.length === 0) {
      const bits = (yield* this.matches.all())[this.position];
      const first = this.position++ * SEGMENT_CAPACITY;
      return bits && Array.from(listBits(bits), (document) => first + document);
    }
    const order = new HitOrder(this.matches, this.request);
    const hits = yield* order.first(this.size, this.last);
    if (hits.length === 0) return undefined;
    this.last = yield* order.placeOf(hits[hits.length - 1]);
    this.size = Math.min(4 * this.size, LONGEST_BATCH);
    return hits.map(({ address }) => address);
  }
}
