import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openIndex } from '../../src/index.js';
import { decodeManifest, encodeManifest } from '../../src/storage/commit/manifest.js';
import { temporaryFolder } from './index.js';

export const manifestIn = (folder) => decodeManifest(readFileSync(join(folder, 'manifest.numen')), folder);

export function changeManifest(folder, change) {
  const manifest = manifestIn(folder);
  change(manifest);
  writeFileSync(join(folder, 'manifest.numen'), encodeManifest(manifest));
}

export function frozenCopy(name, format = 1) {
  const folder = temporaryFolder();
  cpSync(new URL(`../compat/format-${format}/${name}`, import.meta.url), folder, { recursive: true });
  return folder;
}

/** The folder of an index with an earlier analyser, for options and documents that no frozen one has. */
export async function oldIndexOf(documents, options = {}, analyser = undefined) {
  const folder = temporaryFolder();
  await (await openIndex(folder, options)).close();
  changeManifest(folder, (manifest) => {
    manifest.settings.profile.analyser = analyser;
  });
  await using index = await openIndex(folder, options);
  await index.add(documents);
  return folder;
}

/** The files that the last commit needs, sorted. */
export function namedFilesOf(folder) {
  const { segments, wordLists = [] } = manifestIn(folder);
  return ['manifest.numen', ...[...segments, ...wordLists].map(({ name }) => name)].sort();
}
