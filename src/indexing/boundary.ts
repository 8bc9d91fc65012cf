// Keeps a write inside its scope, and inside the filter of `replace`.
import { fullBitmap, isEmpty, listBits, subtract } from '../engine/bitmap.js';
import type { NumenError } from '../errors.js';
import { fieldsIn, passes, subjectOf } from '../query/execute/document-filter.js';
import { evaluate } from '../query/execute/filter.js';
import type { Filter } from '../query/parse/where.js';
import { runAtOnce, type Steps } from '../scheduling/pacing.js';
import { inSteps } from '../scheduling/steps.js';
import type { Id } from '../schema/settings.js';
import { type IndexState, idsOf } from '../storage/index-state.js';
import { docValuesAt } from '../storage/location.js';
import { PendingDocuments } from '../storage/pending-documents.js';
import { type IdSource, idSourceOf } from '../storage/records/id-table.js';
import { liveBits, type Segment, type SegmentView, viewOf } from '../storage/segment.js';
import { refusal } from './document-reader.js';
import { IDS_PER_STEP, replacedIn } from './removal.js';

/** Looking this many ids up in a segment is quicker than filtering it. */
const MOST_LOOKED_UP = 512;
/** Up to this many documents are tested by their own values. */
const [MOST_TESTED, DOCUMENTS_PER_STEP] = [16, 256];

/** Documents that have been read, and are not yet in the index. */
export type Arrivals = Pick<Segment, 'count' | 'records'>;

/** The filters that bound a write. */
export interface Boundary {
  /** What a document must pass to be written, and to be overwritten. */
  readonly scope: Filter | undefined;
  /** What a document must pass to be overwritten. */
  readonly replace: Filter | undefined;
}

/** None of these tells anything of the document outside, but that it is there. */
const PROBLEMS = {
  leaves: 'does not pass the filter of the scope',
  scope: 'has the id of a document outside the scope',
  replace: 'has the id of a document outside the filter of replace. To move that one, remove it first',
};
export type Trespass = keyof typeof PROBLEMS;

/** The error for the document at a position among those that are checked. */
export type Refuse = (trespass: Trespass, position: number, id: Id) => NumenError;

export const refuseDocument: Refuse = (trespass, position, id) => refusal('document', position, id, PROBLEMS[trespass]);

/** Patches are checked as the documents that they make, whose positions are not theirs. */
export const refusePatch =
  (patches: { positionOf(id: Id): number }): Refuse =>
  (trespass, _, id) =>
    refusal('patch', patches.positionOf(id), id, PROBLEMS[trespass]);

/** The positions of those that do not pass, ascending. */
export function* failing(filter: Filter, arrivals: Arrivals): Steps<Iterable<number>> {
  if (!(arrivals instanceof PendingDocuments))
    return listBits(subtract(fullBitmap(arrivals.count), yield* evaluate(filter, arrivals as Segment)));
  const positions: number[] = [];
  yield* inSteps(0, arrivals.count, DOCUMENTS_PER_STEP, (from, to) => {
    for (let at = from; at < to; at++)
      if (
        !passes(
          filter,
          subjectOf(arrivals.records, at, (field) => arrivals.records.rawValues[field][at]),
        )
      )
        positions.push(at);
  });
  return positions;
}

/** The positions of the ids that belong to live documents which do not pass. */
function* outsideOf(filter: Filter, views: readonly SegmentView[], ids: IdSource): Steps<number[]> {
  const positions: number[] = [];
  const areFew = ids.idHashes().length <= MOST_LOOKED_UP;
  for (const view of views) {
    if (areFew && replacedIn(view, ids).length === 0) continue;
    const outside = subtract(liveBits(view), yield* evaluate(filter, view.segment, view.live));
    if (!isEmpty(outside)) replacedIn(viewOf(view.segment, outside), ids, positions);
    yield;
  }
  return positions.sort((a, b) => a - b);
}

/** Those of some ids whose documents do not pass, at the time of this call. The steps must be run to their end. */
export function idsOutside(filter: Filter, state: IndexState, ids: readonly Id[]): Steps<Set<Id>> {
  const areFew = ids.length <= MOST_TESTED && state.findsAtOnce(ids.length);
  const views = areFew ? [] : state.views;
  const tested = areFew ? ids : ids.filter((id) => state.open?.find(id) !== undefined);
  const locations = tested.map((id) => state.find(id));
  // A merge may replace them meanwhile.
  const held = [...views, ...locations].map((holder) => holder?.segment?.hold());
  return (function* () {
    try {
      const [outside, fields] = [new Set<Id>(), [...new Set(fieldsIn(filter))]];
      for (const [at, location] of locations.entries()) {
        if (location) {
          const values = yield* docValuesAt(location, fields);
          const records = location.segment?.records ?? location.records;
          const subject = subjectOf(records, location.document, (field) => values[fields.indexOf(field)]);
          if (!passes(filter, subject)) outside.add(tested[at]);
        }
        if (at % DOCUMENTS_PER_STEP === DOCUMENTS_PER_STEP - 1) yield;
      }
      for (let first = 0; first < ids.length && views.length > 0; first += IDS_PER_STEP) {
        const some = idSourceOf(ids.slice(first, first + IDS_PER_STEP));
        for (const position of yield* outsideOf(filter, views, some)) outside.add(some.id(position));
      }
      return outside;
    } finally {
      for (const segment of held) segment?.release();
    }
  })();
}

/** For `DocumentReader.beginWrite`. */
export const outsideTest = (scope: Filter | undefined, state: IndexState): ((id: Id) => boolean) | undefined =>
  scope && ((id) => runAtOnce(idsOutside(scope, state, [id])).size > 0);

/** Throws unless the batches of a write may join the open segment. */
export function* requireBatchesInside(
  scope: Filter,
  state: IndexState,
  batches: readonly PendingDocuments[],
  refuse: Refuse,
): Steps<void> {
  yield* requireInside({ scope, replace: undefined }, [], batches, refuse);
  const ids = idsOf(batches);
  const outside = yield* idsOutside(scope, state, ids);
  const position = ids.findIndex((id) => outside.has(id));
  if (position >= 0) throw refuse('scope', position, ids[position]);
}

/** Throws unless all the documents of a write, in their parts, may join the views. */
export function* requireInside(
  boundary: Boundary,
  views: readonly SegmentView[],
  parts: readonly Arrivals[],
  refuse: Refuse,
): Steps<void> {
  let first = 0;
  for (const part of parts) {
    const requireNone = (trespass: Trespass, [position]: Iterable<number>): void => {
      if (position !== undefined) throw refuse(trespass, first + position, part.records.id(position));
    };
    if (boundary.scope) requireNone('leaves', yield* failing(boundary.scope, part));
    for (const name of ['scope', 'replace'] as const) {
      const filter = boundary[name];
      if (filter) requireNone(name, yield* outsideOf(filter, views, part.records));
    }
    first += part.count;
  }
}
