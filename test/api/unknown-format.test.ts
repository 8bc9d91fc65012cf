import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { openIndex } from '../../src/index.js';
import { decodeManifest, encodeManifest } from '../../src/storage/commit/manifest.js';
import { topicEmbedder } from '../support/embedder.js';
import { expectFailure, temporaryFolder } from '../support/index.js';

it.each([
  ['a profile', ({ settings }) => Object.assign(settings.profile, { name: 'later' })],
  ['a hash', ({ settings }) => Object.assign(settings.profile, { hash: 'later' })],
  ['a filterable type', ({ settings }) => settings.filterable[0].splice(1, 1, 'later')],
  ['a way to store', ({ settings }) => Object.assign(settings, { store: 'later' })],
  ['a precision', ({ settings }) => Object.assign(settings.vectors, { precision: 'later' })],
  ['a metric', ({ settings }) => Object.assign(settings.vectors, { metric: 'later' })],
  ['a key of the manifest', (manifest) => Object.assign(manifest, { later: 1 })],
  ['a key of the settings', ({ settings }) => Object.assign(settings, { later: 1 })],
  ['a key of the profile', ({ settings }) => Object.assign(settings.profile, { later: 1 })],
  ['a key of the vectors', ({ settings }) => Object.assign(settings.vectors, { later: 1 })],
  ['a key of a segment', ({ segments }) => Object.assign(segments[0], { later: 1 })],
])('refuses an index with %s that it does not know, and leaves it alone', async (_, change) => {
  const folder = temporaryFolder();
  const index = await openIndex(folder, { embedder: topicEmbedder(), filterable: { price: 'number' } });
  await index.add({ id: 1, text: 'tea' });
  await index.close();
  const path = join(folder, 'manifest.numen');
  const manifest = decodeManifest(readFileSync(path), path);
  change(manifest);
  writeFileSync(path, encodeManifest(manifest));
  for (const readOnly of [false, true])
    await expectFailure(() => openIndex(folder, { readOnly }), 'FORMAT_UNSUPPORTED', /"later".*Upgrade/);
  expect(readFileSync(path)).toEqual(encodeManifest(manifest));
});
