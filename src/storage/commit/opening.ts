import type { Engine } from '../../engine/engine.js';
import { corrupt } from '../../errors.js';
import { type Directory, MANIFEST } from '../../platform/folder/directory.js';
import { DATA_NAME } from '../../platform/folder/names.js';
import type { Filterable } from '../../schema/settings.js';
import { IndexState } from '../index-state.js';
import { type Segment, viewOf } from '../segment.js';
import { serveWith } from '../words/listing.js';
import type { WordList } from '../words/word-list.js';
import { decodeBitmap } from './folder-manifest.js';
import type { Replay } from './log-replay.js';
import { decodeManifest, type Manifest, type SegmentEntry, type WordListEntry } from './manifest.js';

/** A reader looks often, and long synonyms would take milliseconds to decode each time. */
const bytesRead = new WeakMap<Manifest, Uint8Array>();

/**
 * The last commit, or undefined where no index has been. Segments with no manifest are damage, not an empty index. It is
 * `known` itself if that is still the last.
 */
export async function readManifest(directory: Directory, known?: Manifest): Promise<Manifest | undefined> {
  let bytes = await directory.readManifest();
  if (!bytes && (await directory.list()).some((name) => DATA_NAME.test(name))) {
    // An index may have appeared between the two looks.
    bytes = await directory.readManifest();
    if (!bytes) throw corrupt(directory.pathOf(MANIFEST), 'it is missing');
  }
  if (!bytes) return undefined;
  const knownBytes = known && bytesRead.get(known);
  if (knownBytes && bytes.equals(knownBytes)) return known;
  const manifest = decodeManifest(bytes, directory.pathOf(MANIFEST));
  bytesRead.set(manifest, bytes);
  return manifest;
}

/** Each method gives something that the caller must release. */
export interface FileOpener {
  segment(entry: SegmentEntry, filterable: Filterable): Segment;
  wordList(entry: WordListEntry): WordList | undefined;
}

/** Opens every file now, so that a writer may delete it later. */
export function openState(
  directory: Directory,
  engine: Engine,
  manifest: Manifest,
  replay: Replay,
  open: FileOpener,
): IndexState {
  const state = new IndexState(engine, manifest.settings, [...replay.fields]);
  state.format = manifest.format;
  const opened: Segment[] = [];
  try {
    const views = manifest.segments.map(({ live, writes, ...entry }) => {
      const segment = open.segment(entry, manifest.settings.filterable);
      opened.push(segment);
      segment.writes = writes;
      if (live === undefined) return viewOf(segment);
      return viewOf(segment, decodeBitmap(live, entry.documents, directory.pathOf(MANIFEST)));
    });
    for (const entry of manifest.wordLists ?? []) {
      const list = open.wordList(entry);
      if (list) serveWith(list, entry.segments, opened);
    }
    state.replaceViews(replay.appliedTo(views, directory.pathOf(manifest.log?.name ?? MANIFEST)));
    return state;
  } finally {
    for (const segment of opened) segment.release();
  }
}
