// A whole index as one array of bytes: a manifest, and then the bytes of the file of each segment, word list and model. See docs/format.md.
import { emptyBitmap } from '../engine/bitmap.js';
import type { Bitmap, Engine, SegmentIndex } from '../engine/engine.js';
import { corrupt, NumenError } from '../errors.js';
import { base64Bytes, bytesOf, utf8Text } from '../platform/bytes.js';
import { mustPause, pause, runPaced } from '../scheduling/pacing.js';
import {
  decodeManifest,
  encodeManifest,
  type FileEntry,
  filesIn,
  type Manifest,
  NEWEST_FORMAT,
  type WordListEntry,
} from './commit/manifest.js';
import type { Copy } from './copy.js';
import { IndexState } from './index-state.js';
import { bytesOfModel, withModelFile } from './model-file.js';
import { bytesOfWordList, type FileBytes, fileLengthOf, verified } from './paged-file.js';
import { Segment, type SegmentView, viewOf } from './segment.js';
import { bytesOfSegment, segmentFileOf } from './segment-file.js';
import { listsOfCopy, serveWith } from './words/listing.js';
import { WordList } from './words/word-list.js';

const NAME = 'The exported index';
const SIGNATURE = 'numen-search ';
const LINE_FEED = 0x0a;
/** The longest array that every platform can make. */
const MAX_BYTES = 2 ** 31 - 1;

const nameOf = (position: number, ending: string): string => `${position.toString(16).padStart(16, '0')}.${ending}`;

/** Nothing in it is random, so the same segments give the same bytes. They must be of the newest format. */
export async function writeExport(copy: Copy): Promise<Uint8Array<ArrayBuffer>> {
  const { engine, settings, fields, metadata } = copy;
  const parts: Uint8Array[] = [];
  const [held, segments, wordLists]: [Segment[], Manifest['segments'][number][], WordListEntry[]] = [[], [], []];
  let length = 0;
  const add = (part: Uint8Array): Uint8Array => {
    length += part.length;
    if (length > MAX_BYTES) throw new NumenError('LIMIT_EXCEEDED', 'An export would be larger than 2 GiB. Use backup');
    return part;
  };
  const addFile = async <Entry>({ chunks, entryNamed }: FileBytes<Entry>, name: string): Promise<Entry> => {
    for await (const chunk of chunks) {
      parts.push(add(new Uint8Array(chunk)));
      if (mustPause()) await pause();
    }
    return entryNamed(name);
  };
  try {
    for await (const segment of copy.segments) {
      held.push(segment.hold());
      const entry = await addFile(bytesOfSegment(engine, segment), nameOf(segments.length, 'segment'));
      segments.push({ ...entry, writes: segment.writes });
    }
    for await (const list of listsOfCopy(engine, held)) {
      const entry = await addFile(bytesOfWordList(engine, list), nameOf(wordLists.length, 'words'));
      wordLists.push({ ...entry, segments: list.segments });
    }
  } finally {
    for (const segment of held) segment.release();
  }
  const model = copy.model && (await addFile(bytesOfModel(engine, copy.model), nameOf(0, 'model')));
  const manifest = { format: NEWEST_FORMAT, commit: 'export', settings, fields, metadata, segments, wordLists, model };
  parts.unshift(add(encodeManifest(manifest)));
  const bytes = new Uint8Array(length);
  for (let part = parts.pop(); part; part = parts.pop()) {
    length -= part.length;
    bytes.set(part, length);
    if (mustPause()) await pause();
  }
  return bytes;
}

/** Gives the manifest, and the bytes that follow it. */
export function splitExport(bytes: Uint8Array): { manifest: Manifest; body: Uint8Array } {
  if (utf8Text(bytes.subarray(0, SIGNATURE.length)) !== SIGNATURE)
    throw corrupt(NAME, 'it does not start as an export does. It may be an error page, or still compressed');
  const end = bytes.indexOf(LINE_FEED, bytes.indexOf(LINE_FEED) + 1) + 1;
  const manifest = decodeManifest(bytes.subarray(0, end), NAME);
  const promised = filesIn(manifest).reduce((sum, entry) => sum + fileLengthOf(entry), end);
  if (bytes.length !== promised) throw corrupt(NAME, `it has ${bytes.length} bytes, not ${promised}`);
  return { manifest, body: bytes.subarray(end) };
}

/** Only an export of release 0.2 has removed documents. */
function bitmapOf(encoded: string, documents: number): Bitmap {
  const bits = emptyBitmap(documents);
  try {
    bytesOf(bits).set(base64Bytes(encoded));
  } catch (error) {
    throw corrupt(NAME, 'a list of live documents cannot be read', error);
  }
  return bits;
}

/** It verifies every byte, and keeps none of the caller's. */
export async function readExport(plain: Engine, manifest: Manifest, body: Uint8Array): Promise<IndexState> {
  const { model } = manifest;
  const engine = model
    ? await runPaced(withModelFile(plain, manifest, body.subarray(-fileLengthOf(model)), NAME))
    : plain;
  const [segments, views]: [Segment[], SegmentView[]] = [[], []];
  let start = 0;
  const loadNext = async (entry: FileEntry): Promise<SegmentIndex> => {
    const file = body.subarray(start, start + fileLengthOf(entry));
    start += file.length;
    return runPaced(engine.load(await runPaced(verified(engine, entry, file, NAME))));
  };
  try {
    for (const { live, writes, ...entry } of manifest.segments) {
      const index = await loadNext(entry);
      const segment = Segment.inFile(segmentFileOf(index, engine, entry, NAME, manifest.settings.filterable));
      segments.push(segment);
      segment.writes = writes;
      views.push(viewOf(segment, live === undefined ? null : bitmapOf(live, entry.documents)));
    }
    for (const entry of manifest.wordLists ?? [])
      serveWith(new WordList({ index: await loadNext(entry) }, entry.segments.length), entry.segments, segments);
    const state = new IndexState(engine, manifest.settings, [...manifest.fields]);
    state.replaceViews(views);
    return state;
  } finally {
    for (const segment of segments) segment.release();
  }
}
