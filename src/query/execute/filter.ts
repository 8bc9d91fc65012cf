import { emptyBitmap, fullBitmap, hasBit, intersect, setBit, subtract, unite } from '../../engine/bitmap.js';
import type { Bitmap, Masks } from '../../engine/engine.js';
import type { Steps } from '../../scheduling/pacing.js';
import { HEAVY_STEP, inSteps, sortedInSteps } from '../../scheduling/steps.js';
import { type Box, boxAround, type Circle, distance } from '../../schema/points.js';
import type { Id } from '../../schema/settings.js';
import type { Value } from '../../schema/values.js';
import { type IdSource, idSourceOf } from '../../storage/records/id-table.js';
import type { Segment, SegmentView } from '../../storage/segment.js';
import type { Snapshot } from '../../storage/snapshot.js';
import type { DocValues } from '../../storage/values/doc-values.js';
import type { LetterCases } from '../parse/letter-cases.js';
import { type Bound, conditionsIn, type Filter, parseWhere } from '../parse/where.js';
import { isSettledByColumns, loosened, withPassingItem } from './item-filter.js';

/** The bitmaps of up to this many listed values are kept, since the next filter may well list some of them. */
const FEW_VALUES = 8;
/** Finding a value may read the file. */
const VALUES_PER_STEP = 64;

const sortedLists = new WeakMap<readonly Value[], readonly Value[]>();
const idSources = new WeakMap<readonly Id[], IdSource>();

/** The documents with an ordinal from `low` up to `high`. */
function withOrdinals(values: DocValues, low: number, high: number): Steps<Bitmap> {
  return values.ranges.shared(values.startOf(low), values.startOf(Math.max(low, high)));
}

/** Where the values within some bounds start and end in the value order. */
export function placesWithin(values: DocValues, bounds: readonly Bound[]): [from: number, to: number] {
  let [low, high] = [0, values.missing];
  for (const { operator, value } of bounds) {
    const place = values.dictionary.countBelow(value, operator === 'gt' || operator === 'lte');
    if (operator === 'gt' || operator === 'gte') low = Math.max(low, place);
    else high = Math.min(high, place);
  }
  return [values.startOf(low), values.startOf(Math.max(low, high))];
}

function* withinArea(values: DocValues, area: Circle | Box): Steps<Bitmap> {
  const ordinals: number[] = [];
  yield* values.points.forEachIn('meters' in area ? boxAround(area) : area, (ordinal, lat, lon) => {
    if (!('meters' in area) || distance(area, lat, lon) <= area.meters) ordinals.push(ordinal);
  });
  const bits = emptyBitmap(values.documentCount);
  yield* values.markHolders(ordinals, bits);
  return bits;
}

function withValue(values: DocValues, value: Value): Steps<Bitmap> {
  const low = values.dictionary.countBelow(value, false);
  return withOrdinals(values, low, low < values.missing && values.valueAt(low) === value ? low + 1 : low);
}

/** A long list is taken in order, so that the column is read once from front to back. */
function* withAnyOf(values: DocValues, list: readonly Value[]): Steps<Bitmap> {
  const bits = emptyBitmap(values.documentCount);
  if (list.length <= FEW_VALUES) {
    for (const value of list) unite(bits, yield* withValue(values, value));
    return bits;
  }
  const sorted = sortedLists.get(list) ?? (yield* sortedInSteps(list, (a, b) => list[a] < list[b]));
  sortedLists.set(list, sorted);
  for (let at = 0, ordinal = 0; at < sorted.length && ordinal < values.missing; at++) {
    if (at % VALUES_PER_STEP === 0) yield;
    if (sorted[at] < values.dictionary.at(ordinal)) continue;
    ordinal = values.dictionary.countBelow(sorted[at], false, ordinal);
    if (values.valueAt(ordinal) !== sorted[at]) continue;
    yield* values.ranges.mark(values.startOf(ordinal), values.startOf(++ordinal), bits);
  }
  return bits;
}

/** Letter by letter, it keeps the spellings that some keyword starts with. */
function* spellingsIn({ dictionary }: DocValues, cases: LetterCases): Steps<string[]> {
  let starts = [''];
  for (const letters of cases) {
    const tried = starts.flatMap((start) => letters.map((letter) => start + letter));
    starts = [];
    yield* inSteps(0, tried.length, VALUES_PER_STEP, (from, to) => {
      for (const start of tried.slice(from, to)) {
        const next = dictionary.countBelow(start, false);
        if (next < dictionary.size && (dictionary.at(next) as string).startsWith(start)) starts.push(start);
      }
    });
  }
  return starts;
}

function* withIds(segment: Segment, ids: readonly Id[]): Steps<Bitmap> {
  if (segment.unreadIds > 0) yield void segment.ids;
  const source = idSources.get(ids) ?? idSourceOf(ids);
  idSources.set(ids, source);
  const [bits, hashes, table] = [emptyBitmap(segment.count), source.idHashes(), segment.ids];
  yield* inSteps(0, ids.length, HEAVY_STEP, (from, to) => {
    for (let at = from; at < to; at++) {
      const document = table.find(hashes[at], source, at);
      if (document >= 0) setBit(bits, document);
    }
  });
  // The table leads to the last document of each id.
  for (const earlier of table.superseded)
    if (hasBit(bits, table.find(segment.records.idHashes()[earlier], segment.records, earlier))) setBit(bits, earlier);
  return bits;
}

const readsItems = (filter: Filter): number => Number(conditionsIn(filter).some(({ kind }) => kind === 'some'));

/**
 * The result may be shared with the cache of the doc values, and must not be changed. It is right only for the documents
 * `among`.
 */
export function* evaluate(filter: Filter, segment: Segment, among: Bitmap | null = null): Steps<Bitmap> {
  if (filter.kind === 'not') return subtract(fullBitmap(segment.count), yield* evaluate(filter.filter, segment, among));
  if ('filters' in filter) {
    const isAnd = filter.kind === 'and';
    const bits = isAnd ? (among?.slice() ?? fullBitmap(segment.count)) : emptyBitmap(segment.count);
    // Reading items is slow, so the other conditions first leave fewer documents to read.
    for (const item of filter.filters.toSorted((a, b) => readsItems(a) - readsItems(b))) {
      (isAnd ? intersect : unite)(bits, yield* evaluate(item, segment, isAnd ? bits : among));
      yield;
    }
    return bits;
  }
  if (filter.kind === 'id') return yield* withIds(segment, filter.ids);
  if (filter.kind === 'some') {
    const candidates = yield* evaluate({ kind: 'and', filters: [loosened(filter)] }, segment, among);
    return isSettledByColumns(filter.filter) ? candidates : yield* withPassingItem(filter, segment, candidates);
  }
  const values = yield* segment.records.values(filter.field);
  switch (filter.kind) {
    case 'missing':
      return yield* withOrdinals(values, values.missing, values.missing + 1);
    case 'in':
      return yield* filter.values.length === 1 ? withValue(values, filter.values[0]) : withAnyOf(values, filter.values);
    case 'anyCase':
      return yield* withAnyOf(values, yield* spellingsIn(values, filter.cases));
    case 'range':
      return yield* values.ranges.shared(...placesWithin(values, filter.bounds));
    case 'within':
      return yield* withinArea(values, filter.area);
  }
}

/** The live documents of a view that pass. The result must not be changed. */
export function* passing(filter: Filter | undefined, { segment, live }: Omit<SegmentView, 'liveCount'>): Steps<Bitmap> {
  if (!filter) return live ?? fullBitmap(segment.count);
  const bits = yield* evaluate(filter, segment, live);
  return live ? intersect(live.slice(), bits) : bits;
}

function isOnlyAbout(filter: Filter, field: number): boolean {
  if (filter.kind === 'not') return isOnlyAbout(filter.filter, field);
  if (filter.kind === 'id') return false;
  if (filter.kind === 'some')
    return filter.members.length > 0 && filter.members.every((member) => member.field === field);
  if ('field' in filter) return filter.field === field;
  return filter.filters.length > 0 && filter.filters.every((item) => isOnlyAbout(item, field));
}

/** The filter without those of its required conditions that speak of this field alone. */
export function withoutField(filter: Filter, field: number): Filter | undefined {
  if (isOnlyAbout(filter, field)) return undefined;
  if (filter.kind !== 'and') return filter;
  return { kind: 'and', filters: filter.filters.flatMap((item) => withoutField(item, field) ?? []) };
}

/** The live documents that pass a caller's `where`, or null if there is none. */
export function masksFor(where: unknown, snapshot: Snapshot): Steps<Masks | null> {
  return masksOf(where === undefined ? undefined : parseWhere(where, snapshot.settings), snapshot);
}

/** Those of the documents `among`, or else of the live ones, that pass. */
export function* masksOf(filter: Filter | undefined, { views }: Snapshot, among?: Masks | null): Steps<Masks | null> {
  if (!filter) return null;
  const masks: Bitmap[] = [];
  for (const { segment, live } of views) {
    masks.push(yield* passing(filter, { segment, live: among?.[masks.length] ?? live }));
    yield;
  }
  return masks;
}
