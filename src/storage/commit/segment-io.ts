import type { Engine } from '../../engine/engine.js';
import { type Directory, randomName } from '../../platform/folder/directory.js';
import type { Filterable } from '../../schema/settings.js';
import type { Segment, SegmentFile } from '../segment.js';
import { bytesOfSegment, segmentFileOf } from '../segment-file.js';
import type { SegmentEntry } from './manifest.js';

export async function writeSegmentFile(directory: Directory, engine: Engine, segment: Segment): Promise<SegmentEntry> {
  const name = `${randomName()}.segment`;
  const { chunks, entryNamed } = bytesOfSegment(engine, segment);
  await directory.write(name, chunks);
  return entryNamed(name);
}

export function openSegmentFile(
  directory: Directory,
  engine: Engine,
  entry: SegmentEntry,
  filterable: Filterable | undefined,
): SegmentFile {
  const path = directory.pathOf(entry.name);
  return segmentFileOf(
    engine.open({ path, byteLength: entry.byteLength, checksum: entry.checksum }),
    engine,
    entry,
    path,
    filterable,
  );
}
