import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createIndex, createVectorIndex, importIndex, openIndex } from '../../src/index.js';
import { topicEmbedder } from '../support/embedder.js';
import { ENGINES } from '../support/engines.js';
import { collect, expectFailure, found, seeded, temporaryFolder } from '../support/index.js';
import { clusteredVectors } from '../support/vectors.js';

const OPTIONS = {
  fields: { title: 2, notes: 1 },
  filterable: { price: 'number', brand: 'keyword', added: 'date' },
  synonyms: [['lamp', 'lantern']],
};
const product = (id) => ({
  id,
  title: `${['brass lamp', 'oak table', '蓝牙音箱'][id % 3]} ${id}`,
  notes: ['solid', `batch ${id % 17}`],
  price: id % 50,
  brand: `b${id % 7}`,
  added: new Date(id),
});
const products = (count) => Array.from({ length: count }, (_, id) => product(id));

const contentsOf = async (index) => ({
  options: index.info().options,
  metadata: index.metadata,
  size: index.size,
  documents: await collect(index.documents()),
  typo: await index.search('lantern btach', { highlight: true, count: true, facets: ['brand'] }),
  sorted: await index.search('', { where: { price: { gt: 10 } }, sort: { added: 'desc' }, stats: ['price'] }),
});

/** It has several segments, removals, metadata and a write that is not committed. */
async function wellUsed(index, count = 3000) {
  await index.add(products(count));
  await index.commit({ metadata: { cursor: 7 } });
  await index.remove([0, 5, 9]);
  await index.add({ ...product(1), title: 'steel lantern' });
  return index;
}

describe('export and importIndex', () => {
  it.each(ENGINES)('give the whole of an index in memory to the %s engine', async (engine) => {
    const index = await wellUsed(createIndex(OPTIONS));
    await using copy = await importIndex(await index.export(), { engine });
    await copy.check();
    // Until then, the removed documents count in its scores.
    await index.compact();
    expect(await contentsOf(copy)).toEqual(await contentsOf(index));
  });

  it('give the whole of a folder, from its writer or a reader', async () => {
    const folder = temporaryFolder();
    await using writer = await wellUsed(await openIndex(folder, OPTIONS));
    const exports = [await writer.export()];
    await writer.commit();
    await using reader = await openIndex(folder, { readOnly: true });
    exports.push(await reader.export());
    await writer.compact();
    for (const bytes of exports) expect(await contentsOf(await importIndex(bytes))).toEqual(await contentsOf(writer));
  });

  it('give the same bytes on every engine, and after a round trip', async () => {
    const exports = [];
    for (const engine of ENGINES) {
      const index = await wellUsed(createIndex({ ...OPTIONS, engine }));
      await index.compact();
      exports.push(await index.export(), await (await importIndex(await index.export(), { engine })).export());
    }
    expect(new Set(exports.map((bytes) => Buffer.from(bytes).toString('base64'))).size).toBe(1);
  });

  it('leave an index that takes writes, and a copy of that in a folder', async () => {
    const index = await wellUsed(createIndex(OPTIONS));
    const copy = await importIndex(await index.export());
    for (const each of [index, copy]) {
      await each.add([{ ...product(2), title: 'paper lantern' }, product(9000)]);
      await each.update({ id: 4, price: 1000 });
      await each.remove({ where: { brand: 'b3' } });
      await each.alter({ filterable: { ...OPTIONS.filterable, title: 'keyword' } });
      await each.compact();
    }
    const folder = temporaryFolder();
    await copy.backup(folder);
    await using saved = await openIndex(folder);
    for (const each of [copy, saved]) expect(await contentsOf(each)).toEqual(await contentsOf(index));
  });

  it('take an empty index, an ArrayBuffer, and a view at an odd offset whose bytes then change', async () => {
    expect((await importIndex((await createIndex().export()).buffer)).size).toBe(0);
    const bytes = await (await wellUsed(createIndex(OPTIONS), 20)).export();
    const padded = Buffer.concat([Buffer.of(1), bytes, Buffer.of(2)]);
    const copy = await importIndex(padded.subarray(1, -1));
    padded.fill(0);
    expect(await found(copy, 'steel')).toEqual([1]);
  });

  it('keep the vectors of an embedder, which is given again', async () => {
    const embedder = topicEmbedder();
    const index = createIndex({ embedder });
    await index.add([
      { id: 1, text: 'kitten' },
      { id: 2, text: 'automobile' },
    ]);
    const bytes = await index.export();
    expect(await found(await importIndex(bytes, { embedder }), 'car', { mode: 'semantic', limit: 1 })).toEqual([2]);
    await expectFailure(() => importIndex(bytes, { embedder: topicEmbedder({ id: 'other' }) }), 'INDEX_MISMATCH');
  });

  it.each([{ precision: 'float32' }, { precision: 'int8' }, { approximate: true }])(
    'keep a vector index of %j',
    async (options) => {
      const vectors = clusteredVectors(600, 16);
      const index = createVectorIndex({ dimension: 16, ...options });
      await index.add(vectors.map((vector, id) => ({ id, vector })));
      await index.remove(3);
      const copy = await importIndex(await index.export());
      expect(await copy.search(vectors[3])).toEqual(await index.search(vectors[3]));
    },
  );

  it('refuse what is not bytes, and options that contradict the index', async () => {
    const bytes = await createIndex(OPTIONS).export();
    for (const wrong of ['index.numen', undefined, [1, 2], new Response(bytes)])
      await expectFailure(() => importIndex(wrong), 'INVALID_OPTION', /Uint8Array/);
    await expectFailure(() => importIndex(bytes, { store: false }), 'INDEX_MISMATCH');
    await expectFailure(() => importIndex(bytes, { readOnly: true }), 'INVALID_OPTION');
  });

  it('call any changed, missing or extra byte corrupt', async () => {
    const bytes = await (await wellUsed(createIndex(OPTIONS), 600)).export();
    const place = fc.oneof(
      fc.nat(1200),
      fc.nat(bytes.length - 1),
      fc.nat(40).map((back) => bytes.length - 1 - back),
    );
    const property = fc.asyncProperty(place, fc.integer({ min: 1, max: 255 }), async (at, bits) => {
      await expectFailure(() => importIndex(bytes.with(at, bytes[at] ^ bits)), 'INDEX_CORRUPT');
      await expectFailure(() => importIndex(bytes.subarray(0, at)), 'INDEX_CORRUPT');
    });
    await fc.assert(property, seeded(150));
    await expectFailure(() => importIndex(Buffer.concat([bytes, Buffer.of(10)])), 'INDEX_CORRUPT');
    const page = Buffer.from('<!doctype html>\n<h1>Not found</h1>\n');
    await expectFailure(() => importIndex(page), 'INDEX_CORRUPT', /error page/);
  });
});
