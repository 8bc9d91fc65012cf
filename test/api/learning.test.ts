import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { createIndex, importIndex, openIndex } from '../../src/index.js';
import { topicEmbedder } from '../support/embedder.js';
import { collect, expectFailure, found, indexOf, temporaryFolder } from '../support/index.js';
import { QUICK, topicDocuments } from '../support/topics.js';

const DOCUMENTS = topicDocuments();
const OPTIONS = { fields: ['text'], filterable: { topic: 'keyword' } };
const SEMANTIC = { mode: 'semantic', limit: 8 };

async function learnt(options = {}, lesson = {}) {
  const index = await indexOf(DOCUMENTS, { ...OPTIONS, ...options });
  await index.learn({ ...QUICK, ...lesson });
  return index;
}

const topicsOf = async (index, query, options = {}) => [
  ...new Set((await found(index, query, { ...SEMANTIC, ...options })).map((id) => id.split('/')[0])),
];
const modelsIn = (folder) => readdirSync(folder).filter((name) => name.endsWith('.model'));
const holds = (bytes, word) => Buffer.from(bytes).includes(word);

describe('a learnt embedder', () => {
  it('finds the documents of a topic that lack the word, with no stored text', async () => {
    const index = await learnt({ store: false });
    expect(await topicsOf(index, 'kitten -kitten', { syntax: true })).toEqual(['cats']);
    expect(await topicsOf(index, { all: ['engines'], not: ['engine'] }, { limit: 4 })).toEqual(['cars']);
    expect(await topicsOf(index, 'ketle', { mode: 'hybrid', limit: 12 })).toEqual(['tea']);
    expect(index.searchSync('engine', SEMANTIC)).toEqual(await index.search('engine', SEMANTIC));
    const near = await collect(index.documents({ query: 'engine', mode: 'semantic', minSimilarity: 0.5 }));
    expect(near.length).toBeGreaterThan(DOCUMENTS.filter(({ text }) => /\bengine\b/.test(text)).length);
    expect(near.filter(({ id }) => !id.startsWith('cars'))).toEqual([]);
    expect((await index.similar('cats/0', SEMANTIC)).hits.every(({ id }) => id.startsWith('cats'))).toBe(true);
  });

  it('gives a vector to whatever is added, updated, altered or merged', async () => {
    const index = await learnt();
    await index.add({ id: 'new', text: DOCUMENTS[0].text, note: 'engine' });
    expect(await index.vectorOf('new')).toEqual(await index.vectorOf(DOCUMENTS[0].id));
    await index.update({ id: 'new', text: 'kettle teapot' });
    const before = await index.vectorOf('new');
    expect(await found(index, 'teapot kettle', { ...SEMANTIC, limit: 1 })).toEqual(['new']);
    await index.compact();
    expect(await index.vectorOf('new')).toEqual(before);
    await index.alter({ fields: ['note'] });
    expect(await found(index, 'engine', { ...SEMANTIC, limit: 1 })).toEqual(['new']);
    await expectFailure(() => index.add([{ id: 1 }], { vectors: [[1]] }), 'INVALID_OPTION', /vectors is for/);
  });

  it('gives the hits by words to a query that it does not know', async () => {
    const index = await learnt();
    await index.add({ id: 'new', text: 'zeppelin' });
    for (const mode of ['semantic', 'hybrid'])
      for (const query of ['zeppelin', 'xylophone', '?'])
        expect(await index.search(query, { mode, count: true })).toEqual(await index.search(query, { count: true }));
  });

  it('completes an unfinished word, and goes by words for a document of unknown ones', async () => {
    const index = await learnt();
    expect(await found(index, 'kitt', { ...SEMANTIC, prefix: true })).toEqual(await found(index, 'kitten', SEMANTIC));
    expect(await found(index.scope({ topic: 'cars' }), 'kitt', { ...SEMANTIC, prefix: true })).toEqual([]);
    await index.add([
      { id: 'y', text: 'zeppelin' },
      { id: 'z', text: 'zeppelin' },
    ]);
    expect((await index.similar('z', SEMANTIC)).hits.map(({ id }) => id)).toEqual(['y']);
  });

  it('is not hung by its teacher, and keeps its dimension when it learns again', async () => {
    const [index, stop] = [await learnt(), new AbortController()];
    const silent = { score: () => new Promise(() => stop.abort()) };
    await expect(index.learn({ teacher: silent, signal: stop.signal })).rejects.toThrow(/abort/);
    await expectFailure(() => index.learn({ teacher: { score: () => index.compact() } }), 'INVALID_OPTION', /teacher/);
    await index.learn();
    expect(await index.vectorOf('cats/0')).toHaveLength(QUICK.dimension);
    await index.close();
  });

  it('tells a scope nothing of the words that only others have', async () => {
    const cats = (await learnt()).scope({ topic: 'cats' });
    expect(await found(cats, 'engine', SEMANTIC)).toEqual([]);
    expect(await cats.search('kitten engine', SEMANTIC)).toEqual(await cats.search('kitten xylophone', SEMANTIC));
  });

  it('depends only on the seed, and reports each stage', async () => {
    const stages = new Set();
    const [first, again, other] = await Promise.all(
      [1, 1, 2].map(async (seed) =>
        (await learnt({}, { seed, onProgress: ({ stage }) => stages.add(stage) })).export(),
      ),
    );
    expect([Buffer.compare(first, again) === 0, Buffer.compare(first, other) === 0]).toEqual([true, false]);
    expect([...stages]).toEqual(['training', 'embedding']);
  });

  it('learns from pairs, and from a teacher', async () => {
    const cosineOf = async (index) =>
      (await index.search('kitten', { mode: 'semantic', minSimilarity: -1, where: { id: 'cars/3' } })).hits[0]
        .similarity;
    const pairs = [{ query: 'kitten', id: 'cars/3' }];
    const [plain, paired] = [await cosineOf(await learnt()), await cosineOf(await learnt({}, { pairs }))];
    expect(paired).toBeGreaterThan(plain + 0.3);
    const disagreeing = { score: async (_, texts) => texts.map((text) => Number(text.includes('kitten'))) };
    expect(await cosineOf(await learnt({ store: false }, { pairs, teacher: disagreeing }))).toBeLessThan(paired);
  });

  it('has a teacher judge spans of the text where there are no pairs', async () => {
    const asked = [];
    const teacher = { score: async (query, texts) => texts.map((text) => asked.push([query, text]) % 2) };
    await learnt({}, { teacher });
    expect(asked.length).toBeGreaterThan(DOCUMENTS.length);
    for (const pair of asked)
      for (const text of pair) expect(DOCUMENTS.some((one) => one.text.includes(text))).toBe(true);
  });
});

describe('learning in a folder', () => {
  it('is one commit that readers follow, while writes go on', async () => {
    const folder = temporaryFolder();
    const index = await openIndex(folder, OPTIONS);
    await index.add(DOCUMENTS);
    await index.commit();
    await using reader = await openIndex(folder, { readOnly: true });
    const writes = [];
    const onProgress = ({ done }) =>
      done % 50 === 0 &&
      writes.push(index.add({ id: `tea/new${writes.length}`, text: 'kettle' }), index.remove(`cats/${writes.length}`));
    for (const seed of [1, 2]) {
      await index.learn({ ...QUICK, seed, onProgress });
      await Promise.all(writes);
      await index.add({ id: 'tea/logged', text: 'teapot kettle' });
      await index.commit();
      await reader.refresh();
      expect(await reader.search('kettle', { mode: 'semantic', limit: 99 })).toEqual(
        await index.search('kettle', { mode: 'semantic', limit: 99 }),
      );
    }
    expect(await found(reader, 'kettle', { ...SEMANTIC, limit: 1 })).toEqual(['tea/new0']);
    expect(await reader.get('cats/2')).toBeUndefined();
    await index.close();
    expect(modelsIn(folder)).toHaveLength(1);
    await using reopened = await openIndex(folder, OPTIONS);
    expect(await topicsOf(reopened, 'engine')).toEqual(['cars']);
    await expectFailure(
      () => openIndex(folder, { readOnly: true, embedder: topicEmbedder() }),
      'INDEX_MISMATCH',
      /learnt/,
    );
  });

  it.each(['training', 'embedding'])('changes nothing if it is aborted while %s', async (when) => {
    const folder = temporaryFolder();
    const index = await openIndex(folder, OPTIONS);
    await index.add(DOCUMENTS);
    const stop = new AbortController();
    const learning = index.learn({
      ...QUICK,
      signal: stop.signal,
      onProgress: ({ stage }) => stage === when && stop.abort(),
    });
    await expect(learning).rejects.toMatchObject({ name: 'AbortError' });
    await expectFailure(() => index.search('kitten', SEMANTIC), 'INVALID_OPTION', /learn\(\)/);
    await index.close();
    expect(modelsIn(folder)).toEqual([]);
  });

  it('leaves no word of a removed document in an export, a backup or a compacted index', async () => {
    const [folder, copy] = [temporaryFolder(), temporaryFolder()];
    await using index = await openIndex(folder, OPTIONS);
    await index.add([...DOCUMENTS, { id: 'secret', text: 'kitten zqxjv' }]);
    await index.learn(QUICK);
    const isInModel = (where) => modelsIn(where).map((name) => holds(readFileSync(join(where, name)), 'zqxjv'));
    expect(isInModel(folder)).toEqual([true]);
    await index.remove('secret');
    const exported = await index.export();
    await index.backup(copy);
    await index.commit();
    await index.compact();
    expect([holds(exported, 'zqxjv'), isInModel(copy), isInModel(folder)]).toEqual([false, [false], [false]]);
    for (const other of [await importIndex(exported), await openIndex(copy)]) {
      await other.add({ id: 'cars/new', text: DOCUMENTS[0].text });
      expect(await other.vectorOf('cars/new')).toEqual(await index.vectorOf(DOCUMENTS[0].id));
      await other.close();
    }
    const path = join(copy, modelsIn(copy)[0]);
    writeFileSync(path, readFileSync(path).fill(7, 40, 44));
    await expectFailure(() => openIndex(copy, { readOnly: true }), 'INDEX_CORRUPT', /\.model/);
  });
});

it.each([
  [DOCUMENTS.slice(0, 5), {}, {}, /too small.*has 5/],
  [DOCUMENTS, { embedder: topicEmbedder() }, {}, /another embedder, "topics"/],
  [DOCUMENTS, { profile: 'paper' }, {}, /learn/],
  [
    DOCUMENTS,
    {},
    {
      pairs: [
        { query: 'tea', id: 'tea/0' },
        { query: 'tea', id: 7 },
      ],
    },
    /position 1 has the id 7/,
  ],
  [DOCUMENTS, {}, { pairs: [{ id: 'tea/0' }] }, /pairs\[0\]/],
  [DOCUMENTS, {}, { teacher: {} }, /teacher must be/],
  [DOCUMENTS, {}, { dimension: 5000 }, /dimension/],
])('refuses to learn, and changes nothing: %#', async (documents, options, lesson, message) => {
  const index = createIndex(options);
  await index.add(documents);
  const before = index.info().options;
  await expectFailure(() => index.learn(lesson), 'INVALID_OPTION', message);
  expect([index.info().options, index.info().model]).toEqual([before, undefined]);
});
