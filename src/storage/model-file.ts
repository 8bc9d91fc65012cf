// The file of a learnt model. It is read whole, and the engine keeps it in memory.
import type { Engine } from '../engine/engine.js';
import { WordModel } from '../engine/word-model.js';
import { corrupt } from '../errors.js';
import type { Steps } from '../scheduling/pacing.js';
import type { FileEntry, Manifest } from './commit/manifest.js';
import { type FileBytes, pagedFile, verified } from './paged-file.js';

export const bytesOfModel = (engine: Engine, { bytes }: WordModel): FileBytes => pagedFile(engine, [bytes]);

/** The engine, with the model that a manifest names. `name` is for errors. */
export function* withModelFile(
  engine: Engine,
  { model: entry, settings: { vectors } }: Manifest,
  file: Uint8Array,
  name: string,
): Steps<Engine> {
  const model = new WordModel(new Uint8Array(yield* verified(engine, entry as FileEntry, file, name)), name);
  if (model.dimension !== vectors?.dimension) throw corrupt(name, 'its model has another dimension');
  yield;
  return engine.withModel(model, vectors);
}
