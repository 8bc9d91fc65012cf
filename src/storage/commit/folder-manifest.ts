// What a folder's manifest has that an export's lacks: a random name for the commit, and deflated lists of live documents.
import { emptyBitmap } from '../../engine/bitmap.js';
import type { Bitmap } from '../../engine/engine.js';
import { corrupt } from '../../errors.js';
import { base64Bytes, base64Text } from '../../platform/bytes.js';
import { deflateSync, inflateSync } from '../../platform/compression.js';
import { randomName } from '../../platform/folder/directory.js';
import type { Schema } from '../../schema/settings.js';
import { type Manifest, NEWEST_FORMAT, type SegmentEntry, type WordListEntry, type WriteRange } from './manifest.js';

export interface WrittenSegment {
  readonly entry: SegmentEntry;
  readonly live: Bitmap | null;
  readonly writes: WriteRange | undefined;
}

export function manifestOf(
  { settings, fields }: Schema,
  written: readonly WrittenSegment[],
  wordLists: readonly WordListEntry[] | undefined,
  metadata: unknown,
  format = NEWEST_FORMAT,
): Manifest {
  const segments = written.map(({ entry, live, writes }) => ({
    ...entry,
    writes,
    live: live ? encodeBitmap(live) : undefined,
  }));
  return { format, commit: randomName(), settings, fields, metadata, segments, wordLists };
}

const encodedBitmaps = new WeakMap<Bitmap, string>();

export function encodeBitmap(bits: Bitmap): string {
  const encoded = encodedBitmaps.get(bits) ?? base64Text(deflateSync(bits));
  encodedBitmaps.set(bits, encoded);
  return encoded;
}

export function decodeBitmap(encoded: string, documents: number, path: string): Bitmap {
  const bits = emptyBitmap(documents);
  try {
    new Uint8Array(bits.buffer).set(inflateSync(base64Bytes(encoded), bits.byteLength));
  } catch (error) {
    throw corrupt(path, 'a list of live documents cannot be read', error);
  }
  return bits;
}
