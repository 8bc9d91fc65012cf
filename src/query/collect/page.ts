// A page is some of the pinned hits, and then some of the others.
import type { PageEnd, SortPlace } from '../cursor.js';
import type { SearchRequest } from '../request.js';
import type { Hit } from '../results.js';
import type { Work } from '../work.js';

export interface Page<Item = Hit<unknown>> {
  readonly hits: Item[];
  /** If a cursor was asked for, and more hits follow. */
  readonly end?: PageEnd | undefined;
}

export interface PageSource<Item> {
  /** The positions in `pin` of those that are shown, ascending. */
  readonly pinRanks: readonly number[];
  pinned(from: number, to: number): Work<Item[]>;
  /** The others, counted from where the request's cursor ended. With `looksAhead`, one more if there is one. */
  others(from: number, to: number, looksAhead: boolean): Work<Item[]>;
  placeOf(item: Item): Work<SortPlace>;
}

const START: PageEnd = { pins: 0, passed: 0 };

export function* pageOf<Item>({ offset, limit, paging }: SearchRequest, source: PageSource<Item>): Work<Page<Item>> {
  const before = paging?.after ?? START;
  const shown = source.pinRanks.filter((rank) => rank < before.pins).length;
  const pinsLeft = source.pinRanks.length - shown;
  const [pinsFrom, pinsTo] = [offset, offset + limit].map((at) => shown + Math.min(at, pinsLeft));
  const [from, to] = [offset, offset + limit].map((at) => Math.max(0, at - pinsLeft));
  const hasMorePins = pinsTo < source.pinRanks.length;
  const looksAhead = paging !== undefined && !hasMorePins;
  // An empty page ends at the last hit that its offset passes over.
  const first = looksAhead && from === to && from > 0 ? from - 1 : from;
  const others = first < to || looksAhead ? yield* source.others(first, to, looksAhead) : [];
  const hits = (yield* source.pinned(pinsFrom, pinsTo)).concat(others.slice(from - first, to - first));
  if (!paging || !(hasMorePins || others.length > to - first)) return { hits };
  const last = to > 0 ? yield* source.placeOf(others[to - first - 1]) : before.last;
  return {
    hits,
    end: { pins: hasMorePins ? source.pinRanks[pinsTo] : Number.MAX_SAFE_INTEGER, passed: before.passed + to, last },
  };
}
