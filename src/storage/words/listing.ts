// Gives segments their word lists.
import type { Engine, SegmentIndex } from '../../engine/engine.js';
import { type Segment, whenBuilt } from '../segment.js';
import { bytesOfWords, groupsThatFit, LEAST_EAGER, LEAST_SAVED, nextListing } from './listing-policy.js';
import { WordList } from './word-list.js';

/** In bytes of words: how much a search may list again to keep the lists few, and how much it lists without a thread. */
const [MOST_RELISTED, MOST_AT_ONCE] = [2 ** 18, 2 ** 13];

const isListed = ({ listed }: Segment): boolean => listed !== undefined;

function serve(segments: readonly Segment[], index: SegmentIndex): void {
  const list = new WordList({ index }, segments.length, bytesOfWords(segments) >= LEAST_SAVED);
  serveWith(list, [...segments.keys()], segments);
}

/** Takes over a list. `positions` are among the segments, as a manifest gives them. */
export function serveWith(list: WordList, positions: readonly number[], segments: readonly Segment[]): void {
  for (const [place, position] of positions.entries()) segments[position]?.listIn(list, place);
  list.release();
}

/** Makes one list for the segments, in place of any that they have. */
export function listTogether(engine: Engine, segments: readonly Segment[], threads: number): Promise<void> {
  const indexes = segments.map((segment) => segment.hold().index);
  const listing: Promise<void> = engine
    .listWords(indexes, threads)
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
    if (bytesOfWords(due) > MOST_AT_ONCE) return listTogether(engine, due, engine.threads).then(goOn);
    serve(due, engine.listWordsSync(due.map(({ index }) => index)));
  }
  return undefined;
}

/** Spares the first search of some new segments a long wait. */
export async function listIfLarge(engine: Engine, segments: readonly Segment[], least = LEAST_EAGER): Promise<void> {
  await whenBuilt(segments);
  if (bytesOfWords(segments.filter((segment) => !isListed(segment))) >= least) await listRest(engine, segments);
}

/** The lists of a copy's segments, each with the positions of those that it serves. It can be read until the next. */
export async function* listsOfCopy(
  engine: Engine,
  segments: readonly Pick<Segment, 'index'>[],
): AsyncGenerator<{ index: SegmentIndex; segments: number[] }> {
  for (const group of groupsThatFit(segments)) {
    if (bytesOfWords(group) < LEAST_SAVED) continue;
    const index = await engine.listWords(
      group.map((member) => member.index),
      engine.threads,
    );
    try {
      yield { index, segments: group.map((member) => segments.indexOf(member)) };
    } finally {
      index.release();
    }
  }
}
