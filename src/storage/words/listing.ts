// Gives segments their word lists.
import type { Engine, SegmentIndex } from '../../engine/engine.js';
import type { Segment } from '../segment.js';
import { bytesOfWords, nextListing } from './listing-policy.js';
import { WordList } from './word-list.js';

/** In bytes of words: how much a search may list again to keep the lists few, and how much it lists without a thread. */
const [MOST_RELISTED, MOST_AT_ONCE] = [2 ** 18, 2 ** 13];

const isListed = ({ listed }: Segment): boolean => listed !== undefined;

function serve(segments: readonly Segment[], index: SegmentIndex): void {
  const list = new WordList({ index }, segments.length);
  for (const [place, segment] of segments.entries()) segment.listIn(list, place);
  list.release();
}

/** Makes one list for the segments, in place of any that they have. */
export function listTogether(engine: Engine, segments: readonly Segment[]): Promise<void> {
  const indexes = segments.map((segment) => segment.hold().index);
  const listing: Promise<void> = engine
    .listWords(indexes)
    .then((index) => serve(segments, index))
    .finally(() => {
      for (const segment of segments) {
        if (segment.listing === listing) segment.listing = undefined;
        segment.release();
      }
    });
  for (const segment of segments) segment.listing = listing;
  return listing;
}

/** Leaves none of the segments without a list. */
export function listRestSync(engine: Engine, segments: readonly Segment[]): void {
  while (!segments.every(isListed)) {
    const due = nextListing(segments, MOST_RELISTED);
    serve(due, engine.listWordsSync(due.map(({ index }) => index)));
  }
}

/** The same without holding the event loop. Undefined if it is done already. */
export function listRest(engine: Engine, segments: readonly Segment[]): Promise<void> | undefined {
  const goOn = (): Promise<void> | undefined => listRest(engine, segments);
  while (!segments.every(isListed)) {
    const underWay = segments.find(({ listed, listing }) => !listed && listing)?.listing;
    if (underWay) return underWay.then(goOn);
    const due = nextListing(segments, MOST_RELISTED);
    if (bytesOfWords(due) > MOST_AT_ONCE) return listTogether(engine, due).then(goOn);
    serve(due, engine.listWordsSync(due.map(({ index }) => index)));
  }
  return undefined;
}
