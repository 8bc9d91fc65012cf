import type { Engine } from '../../engine/engine.js';
import { corrupt } from '../../errors.js';
import { type Directory, MANIFEST, SEGMENT_NAME } from '../../platform/folder/directory.js';
import { IndexState } from '../index-state.js';
import { FileRecords } from '../records/records-reader.js';
import { Segment, type SegmentView, viewOf } from '../segment.js';
import { decodeBitmap, decodeManifest, type Manifest, type SegmentEntry } from './manifest.js';

/** The last commit, or undefined where no index has been. Segments with no manifest are damage, not an empty index. */
export async function readManifest(directory: Directory): Promise<Manifest | undefined> {
  let bytes = await directory.readManifest();
  if (!bytes && (await directory.list()).some((name) => SEGMENT_NAME.test(name))) {
    // An index may have appeared between the two looks.
    bytes = await directory.readManifest();
    if (!bytes) throw corrupt(directory.pathOf(MANIFEST), 'it is missing');
  }
  return bytes && decodeManifest(bytes, directory.pathOf(MANIFEST));
}

export function openSegment(directory: Directory, engine: Engine, entry: SegmentEntry): Segment {
  const path = directory.pathOf(entry.name);
  const index = engine.open({ path, byteLength: entry.byteLength, checksum: entry.checksum });
  if (index.documentCount !== entry.documents) {
    index.release();
    throw corrupt(path, 'it is not the segment that the manifest describes');
  }
  const segment = new Segment(index, new FileRecords(index, entry, path), entry.documents, entry.weight);
  segment.entry = entry;
  return segment;
}

/** Opens every segment now, so that a writer may delete them later. Parts of `known` are shared, not opened again. */
export function openState(
  directory: Directory,
  engine: Engine,
  manifest: Manifest,
  known: readonly SegmentView[],
): IndexState {
  const state = new IndexState(engine, manifest.settings, [...manifest.fields]);
  const byName = new Map(known.map(({ segment }) => [segment.entry?.name, segment]));
  const segments: Segment[] = [];
  try {
    const views = manifest.segments.map(({ live, ...entry }) => {
      const segment = byName.get(entry.name)?.hold() ?? openSegment(directory, engine, entry);
      segments.push(segment);
      return viewOf(
        segment,
        live === undefined ? null : decodeBitmap(live, entry.documents, directory.pathOf(MANIFEST)),
      );
    });
    state.replaceViews(views);
    return state;
  } finally {
    for (const segment of segments) segment.release();
  }
}
