import type { IndexState } from '../storage/index-state.js';
import type { PendingDocuments } from '../storage/pending-documents.js';
import { mergeRecords } from '../storage/records/merge-records.js';
import { liveBits, Segment, type SegmentView, whenBuilt } from '../storage/segment.js';
import { liveCharacters } from './merge-policy.js';

/**
 * One new segment, in the newest format, of the live documents of some others. The caller holds those meanwhile. With
 * `refilled`, it has those filter values in place of theirs.
 */
export async function mergeSegments(
  { engine, settings }: Pick<IndexState, 'engine' | 'settings'>,
  run: readonly SegmentView[],
  threads: number,
  refilled?: PendingDocuments,
): Promise<Segment> {
  await whenBuilt(run.map(({ segment }) => segment));
  const sources = run.map((view) => ({
    records: view.segment.records,
    live: liveBits(view),
    writeNumberOf: (document: number) => view.segment.writeNumberOf(document),
  }));
  const records = await mergeRecords(sources, settings.filterable, engine.documentCodec, refilled?.records.rawValues);
  const index = await engine.merge(
    run.map(({ segment }) => segment.index),
    run.map(({ live }) => live),
    threads,
  );
  const characters = run.reduce((sum, view) => sum + liveCharacters(view), refilled?.characters ?? 0);
  return Segment.inMemory(index, records, Math.ceil(characters));
}
