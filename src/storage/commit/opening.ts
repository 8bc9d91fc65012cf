import type { Engine } from '../../engine/engine.js';
import { corrupt } from '../../errors.js';
import { type Directory, MANIFEST, SEGMENT_NAME } from '../../platform/folder/directory.js';
import { Contents } from '../index-state.js';
import { FileRecords } from '../records/records-reader.js';
import { Part, type Slot, slotOf } from '../segment.js';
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

export function openPart(directory: Directory, engine: Engine, entry: SegmentEntry): Part {
  const path = directory.pathOf(entry.name);
  const segment = engine.open({ path, byteLength: entry.byteLength, checksum: entry.checksum });
  if (segment.documentCount !== entry.documents) {
    segment.release();
    throw corrupt(path, 'it is not the segment that the manifest describes');
  }
  const part = new Part(segment, new FileRecords(segment, entry, path), entry.documents, entry.weight);
  part.entry = entry;
  return part;
}

/** Opens every segment now, so that a writer may delete them later. Parts of `known` are shared, not opened again. */
export function openContents(
  directory: Directory,
  engine: Engine,
  manifest: Manifest,
  known: readonly Slot[],
): Contents {
  const contents = new Contents(engine, manifest.settings, [...manifest.fields]);
  const byName = new Map(known.map(({ part }) => [part.entry?.name, part]));
  const parts: Part[] = [];
  try {
    const slots = manifest.segments.map(({ live, ...entry }) => {
      const part = byName.get(entry.name)?.hold() ?? openPart(directory, engine, entry);
      parts.push(part);
      return slotOf(part, live === undefined ? null : decodeBitmap(live, entry.documents, directory.pathOf(MANIFEST)));
    });
    contents.replaceSlots(slots);
    return contents;
  } finally {
    for (const part of parts) part.release();
  }
}
