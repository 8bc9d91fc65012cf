import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { SeededCorpus } from '../../src/cli/seeded-corpus.js';
import { openIndex } from '../../src/index.js';
import { decodeManifest, encodeManifest } from '../../src/storage/commit/manifest.js';
import { expectFailure, filesIn, seeded, temporaryFolder } from '../support/index.js';

async function sampleIndex() {
  const folder = temporaryFolder();
  const corpus = new SeededCorpus(3);
  const index = await openIndex(folder, { filterable: { shelf: 'number' } });
  for (const first of [0, 150]) {
    await index.add(Array.from({ length: 150 }, (_, at) => ({ id: first + at, text: corpus.text(), shelf: at % 4 })));
    await index.commit();
  }
  await index.remove([1, 151]);
  await index.close();
  return { folder, queries: [corpus.query(), `${corpus.query()}x`] };
}

it('gives the right answer or INDEX_CORRUPT with the name of the file', async () => {
  const { folder, queries } = await sampleIndex();
  const ask = async (verify) => {
    await using index = await openIndex(folder, { readOnly: true });
    if (verify) await index.check();
    return [await index.searchMany(queries, { limit: 2, facets: ['shelf'] }), await index.get(7)];
  };
  const expected = await ask(true);
  expect(filesIn(folder).filter((name) => name.endsWith('.words'))).toHaveLength(1);
  const harm = fc.constantFrom('flip', 'flip', 'flip', 'truncate', 'zero', 'extend', 'delete');
  const property = fc.asyncProperty(fc.nat(3), harm, fc.noBias(fc.nat(2 ** 30)), async (file, kind, place) => {
    const path = join(folder, readdirSync(folder).sort()[file]);
    const whole = readFileSync(path);
    const at = (place >> 3) % whole.length;
    const bytes = kind === 'extend' ? Buffer.concat([whole, Buffer.alloc(1 + (place % 9))]) : Buffer.from(whole);
    if (kind === 'flip') bytes[at] ^= 1 << (place & 7);
    if (kind === 'zero') bytes.fill(0, at, Math.min(at + 4096, bytes.length));
    fc.pre(kind !== 'zero' || !bytes.equals(whole));
    rmSync(path);
    if (kind !== 'delete') writeFileSync(path, kind === 'truncate' ? bytes.subarray(0, at) : bytes);
    try {
      const answer = await ask(false).catch((error) => error);
      if (answer instanceof Error) await expectFailure(() => Promise.reject(answer), 'INDEX_CORRUPT', path);
      else expect(answer).toEqual(expected);
      await expectFailure(() => ask(true), 'INDEX_CORRUPT', path);
    } finally {
      rmSync(path, { force: true });
      writeFileSync(path, whole);
    }
  });
  await fc.assert(property, seeded(200, 10_000));
});

it.each([
  ['missing', (path) => rmSync(path)],
  ['cut short', (path) => writeFileSync(path, readFileSync(path).subarray(0, 1000))],
])('lets a writer replace a word list that is %s', async (_, harm) => {
  const { folder, queries } = await sampleIndex();
  const ask = async () => {
    await using index = await openIndex(folder, { readOnly: true });
    await index.check();
    return index.searchMany(queries);
  };
  const lists = () => filesIn(folder).filter((name) => name.endsWith('.words'));
  const [expected, [damaged]] = [await ask(), lists()];
  harm(join(folder, damaged));
  const warnings = vi.spyOn(process, 'emitWarning').mockImplementation(() => undefined);
  await (await openIndex(folder)).close();
  expect(warnings.mock.calls.map(([message]) => message)).toEqual([expect.stringContaining(damaged)]);
  warnings.mockRestore();
  expect([await ask(), lists().map((name) => name === damaged)]).toEqual([expected, [false]]);
});

async function withManifest(change) {
  const { folder } = await sampleIndex();
  const path = join(folder, 'manifest.numen');
  writeFileSync(path, encodeManifest(change(decodeManifest(readFileSync(path), path))));
  return folder;
}

const withList = (manifest, change) => ({ ...manifest, wordLists: [{ ...manifest.wordLists[0], ...change }] });

it('refuses a newer format, and leaves it alone', async () => {
  const folder = await withManifest(() => ({ format: 99 }));
  const names = readdirSync(folder);
  await expectFailure(() => openIndex(folder), 'FORMAT_UNSUPPORTED', /format 99/);
  expect(readdirSync(folder)).toEqual(names);
});

it.each([
  [
    'a path outside its folder',
    ({ segments: [first], ...rest }) => ({
      ...rest,
      wordLists: [],
      segments: [{ ...first, name: `../${first.name}` }],
    }),
  ],
  [
    'a wrong number of documents',
    ({ segments: [first], ...rest }) => ({
      ...rest,
      wordLists: [],
      segments: [{ ...first, documents: 9000, writes: [0, 9000] }],
    }),
  ],
  ['a word list of a segment that it lacks', (manifest) => withList(manifest, { segments: [0, 2] })],
  ['a word list that serves a segment twice', (manifest) => withList(manifest, { segments: [0, 0] })],
  ['a word list outside its folder', (manifest) => withList(manifest, { name: `../${manifest.wordLists[0].name}` })],
  [
    'too few write numbers',
    ({ segments: [first, second], ...rest }) => ({ ...rest, segments: [{ ...first, writes: [0, 1] }, second] }),
  ],
  ['no settings', (manifest) => ({ ...manifest, settings: undefined })],
])('refuses a manifest with %s', async (_, change) => {
  const folder = await withManifest(change);
  await expectFailure(() => openIndex(folder), 'INDEX_CORRUPT');
});

it('does not take an index that lost its manifest for an empty one', async () => {
  const { folder } = await sampleIndex();
  rmSync(join(folder, 'manifest.numen'));
  await expectFailure(() => openIndex(folder), 'INDEX_CORRUPT', /manifest\.numen/);
  expect(filesIn(folder)).toHaveLength(3);
});
