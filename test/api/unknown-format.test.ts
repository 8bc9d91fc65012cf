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
  ['a longer n-gram', ({ settings }) => Object.assign(settings.profile, { ngrams: [[40, 1]] }), 'length 40'],
  ['a heavier n-gram', ({ settings }) => Object.assign(settings.profile, { ngrams: [[4, 256]] }), 'weight 256'],
  ['a fractional weight', ({ settings }) => Object.assign(settings.profile, { ngrams: [[4, 1.5]] }), 'weight 1.5'],
  ['no n-grams', ({ settings }) => Object.assign(settings.profile, { ngrams: [] }), 'lengths 0'],
  ['a dimension', ({ settings }) => Object.assign(settings.profile, { dimension: 2 ** 33 }), 'dimension 8589934592'],
  ['a vector size', ({ settings }) => Object.assign(settings.vectors, { dimension: 2 ** 25 }), 'dimension 33554432'],
  ['a field weight', ({ settings }) => Object.assign(settings, { fields: [['text', -1]] }), 'weight -1'],
])('refuses an index with %s that it does not know, and leaves it alone', async (_, change, named = '"later"') => {
  const folder = temporaryFolder();
  const index = await openIndex(folder, { embedder: topicEmbedder(), filterable: { price: 'number' } });
  await index.add({ id: 1, text: 'tea' });
  await index.close();
  const path = join(folder, 'manifest.numen');
  const manifest = decodeManifest(readFileSync(path), path);
  change(manifest);
  writeFileSync(path, encodeManifest(manifest));
  for (const readOnly of [false, true])
    await expectFailure(() => openIndex(folder, { readOnly }), 'FORMAT_UNSUPPORTED', new RegExp(`${named}.*Upgrade`));
  expect(readFileSync(path)).toEqual(encodeManifest(manifest));
});

it('opens an index whose options are at the ends of their ranges', async () => {
  const folder = temporaryFolder();
  const options = { ngrams: { 1: 255, 16: 1 }, fields: { a: 1e-6, b: 1e6 } };
  await (await openIndex(folder, options)).close();
  await using index = await openIndex(folder, { readOnly: true });
  expect(index.info().options).toMatchObject(options);
});
