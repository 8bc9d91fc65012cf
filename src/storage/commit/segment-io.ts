import type { Engine, SegmentIndex } from '../../engine/engine.js';
import type { WordModel } from '../../engine/word-model.js';
import { corrupt } from '../../errors.js';
import { type Directory, randomName } from '../../platform/folder/directory.js';
import { runPaced } from '../../scheduling/pacing.js';
import type { Filterable } from '../../schema/settings.js';
import { bytesOfModel, withModelFile } from '../model-file.js';
import { bytesOfWordList, type FileBytes } from '../paged-file.js';
import type { Segment, SegmentFile } from '../segment.js';
import { bytesOfSegment, segmentFileOf } from '../segment-file.js';
import type { WordList, WordListFile } from '../words/word-list.js';
import type { FileEntry, Manifest, SegmentEntry } from './manifest.js';

async function writeFile<Entry>(directory: Directory, ending: string, bytes: FileBytes<Entry>): Promise<Entry> {
  const name = `${randomName()}.${ending}`;
  await directory.write(name, bytes.chunks);
  return bytes.entryNamed(name);
}

export const writeSegmentFile = (directory: Directory, engine: Engine, segment: Segment): Promise<SegmentEntry> =>
  writeFile(directory, 'segment', bytesOfSegment(engine, segment));

export const writeWordListFile = (
  directory: Directory,
  engine: Engine,
  list: Pick<WordList, 'index'>,
): Promise<FileEntry> => writeFile(directory, 'words', bytesOfWordList(engine, list));

export const writeModelFile = (directory: Directory, engine: Engine, model: WordModel): Promise<FileEntry> =>
  writeFile(directory, 'model', bytesOfModel(engine, model));

/** The engine, with the manifest's model if it has one. */
export async function withModelIn(directory: Directory, engine: Engine, manifest: Manifest): Promise<Engine> {
  if (!manifest.model) return engine;
  const path = directory.pathOf(manifest.model.name);
  const file = await directory.read(manifest.model.name);
  if (!file) throw corrupt(path, 'it is missing');
  return runPaced(withModelFile(engine, manifest, file, path));
}

export const openIndexFile = (
  directory: Directory,
  engine: Engine,
  { name, byteLength, checksum }: FileEntry,
): SegmentIndex => engine.open({ path: directory.pathOf(name), byteLength, checksum });

export function openSegmentFile(
  directory: Directory,
  engine: Engine,
  entry: SegmentEntry,
  filterable: Filterable | undefined,
): SegmentFile {
  const index = openIndexFile(directory, engine, entry);
  return segmentFileOf(index, engine, entry, directory.pathOf(entry.name), filterable);
}

export function openWordListFile(directory: Directory, engine: Engine, entry: FileEntry): WordListFile {
  const index = openIndexFile(directory, engine, entry);
  return { entry, index, close: () => index.release() };
}
