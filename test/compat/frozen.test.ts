// What a release promises of an old index. The scores of the `text` profile are not among that, so ranking can improve.
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { importIndex, openIndex, openVectorIndex } from '../../src/index.js';
import { collect, found, idsOf, temporaryFolder } from '../support/index.js';

const here = (name) => new URL(name, import.meta.url);
const readFixture = (name) => JSON.parse(readFileSync(here(`${name}.json`), 'utf8'));
const fixtures = readdirSync(here('.'), { recursive: true }).flatMap(
  (name) => /^(format-.*)\.json$/.exec(name)?.[1].replace('\\', '/') ?? [],
);
const asJson = (value) => JSON.parse(JSON.stringify(value));
/** Sums of floats may differ between kernels in the sixth digit. */
const roughly = (result) => ({
  ...result,
  hits: result.hits.map((hit) => ({ ...hit, score: expect.closeTo(hit.score, 4) })),
});
const withoutScores = ({ hits, ...rest }) => ({ ...rest, hits: hits.map(({ score: _score, ...hit }) => hit) });

/** A point has no equality, so it is found by a small circle. */
const filterFor = (path, value) => ({ [path]: value?.lat === undefined ? value : { within: { ...value, meters: 5 } } });
const forms = fixtures.flatMap((name) => [
  [name, 'folder'],
  ...(existsSync(here(`${name}.exported`)) ? [[name, 'export']] : []),
]);

it.each([
  ['format-1/', 7],
  ['format-2/', 19],
  ['format-3/', 22],
])('has every fixture of %s', (folder, count) =>
  expect(forms.filter(([name]) => name.startsWith(folder))).toHaveLength(count),
);

describe.each(forms)('the frozen index %s, from its %s', (name, form) => {
  const { metadata, size, options, documents, searches } = readFixture(name);
  // Every fixture was given the same documents, and this one stores them whole.
  const originals = readFixture(name.replace(/\/.*/, '/text')).documents;

  function openForm() {
    if (form === 'export') return importIndex(readFileSync(here(`${name}.exported`)));
    const folder = temporaryFolder();
    cpSync(here(name), folder, { recursive: true });
    return (documents ? openIndex : openVectorIndex)(folder);
  }

  async function openCopy() {
    const index = await openForm();
    onTestFinished(() => index.close());
    return index;
  }

  const search = (index, { query, options: chosen }) =>
    index.search(options.precision === 'binary' ? Uint8Array.from(query) : query, chosen);

  it('opens with its options, metadata and documents', async () => {
    const index = await openCopy();
    await index.check();
    expect([index.metadata, index.size, index.info().options]).toEqual([metadata, size, options]);
    if (!documents) return;
    // Where the id is not among the stored fields, the fixture's documents lack it.
    const ids = await found(index, '', { limit: size });
    const expected = documents.map((document, at) => ({ id: ids[at], ...document }));
    expect(asJson(await collect(index.documents()))).toEqual(expected);
    expect(ids).toEqual(expect.arrayContaining(originals.map(({ id }) => id)));
    if (options.store) expect((await index.get(1)).added).toEqual(new Date(0));
  });

  it('gives the same answers wherever they are defined exactly, and still finds the best hit of the rest', async () => {
    const index = await openCopy();
    for (const item of searches) {
      const result = asJson(await search(index, item));
      if (options.precision === 'float32' || item.options.mode === 'semantic')
        expect(result).toEqual(roughly(item.result));
      else if (options.profile !== 'text') expect(result).toEqual(item.result);
      else if (item.options.where || item.options.syntax)
        expect(withoutScores(result)).toEqual(withoutScores(item.result));
      else if (item.result.hits.length === 0) expect(result.hits).toEqual([]);
      else expect(withoutScores(result).hits).toContainEqual(withoutScores(item.result).hits[0]);
    }
  });

  it.runIf(Object.keys(options.filterable).length > 0)('filters by every value of every document', async () => {
    const index = await openCopy();
    for (const [path, type] of Object.entries(options.filterable)) {
      const valuesOf = (document) => [document[path] ?? null].flat();
      for (const value of new Set(originals.flatMap(valuesOf))) {
        const query = documents ? '' : searches[0].query;
        const result = await search(index, { query, options: { where: filterFor(path, value), limit: size } });
        const holders = originals.filter((document) => valuesOf(document).includes(value));
        expect(new Set(idsOf(result)), `${type} ${path}`).toEqual(new Set(holders.map(({ id }) => id)));
      }
    }
  });

  it.runIf(documents)('finds each document by its own words', async () => {
    const index = await openCopy();
    const texts = originals.flatMap(({ id, title, notes = [] }) =>
      [title, ...notes.map(({ text }) => text)].map((text) => [id, text]),
    );
    // Each further document of the wide fixture holds its own character, and then a later one.
    for (let at = 0; name.endsWith('wide') && at < size - originals.length - 1; at++)
      texts.push([100 + at, String.fromCodePoint(0x4e00 + at, 0x4e00 + 224)]);
    const exactly = options.profile === 'text' ? { syntax: true } : {};
    for (const [id, text] of texts) expect(await found(index, `"${text}"`, { ...exactly, limit: size })).toContain(id);
  });

  it.runIf(options.embedder)('has the vector of every document', async () => {
    const index = await openCopy();
    const stringsOf = (value) => (typeof value === 'string' ? [value] : Object.values(value).flatMap(stringsOf));
    for (const { id, added, ...rest } of originals) {
      // The embedder of freeze.mjs, on the strings of the document. The first one's date was a Date.
      const { length } = stringsOf(id === 1 || !added ? rest : { ...rest, added }).join('\n');
      const { hits } = await index.search('', { mode: 'semantic', vector: [length % 7, length % 3, 1], limit: size });
      expect(hits.find((hit) => hit.id === id).score).toBeCloseTo(1, 5);
    }
  });

  it.runIf(options.approximate)('finds each vector by its codes', async () => {
    const index = await openCopy();
    for (let id = 100; id < 900; id += 20)
      expect(await found(index, (await index.get(id)).vector, { limit: 1 })).toEqual([id]);
  });

  it.each(['upgrade', 'compact'])('keeps its documents and values when %s converts it', async (convert) => {
    const index = await openCopy();
    const filters = Object.keys(options.filterable).map((path) => ({
      where: filterFor(path, [originals[0][path] ?? null].flat()[0]),
    }));
    const everything = (where) =>
      search(index, { query: documents ? '' : searches[0].query, options: { limit: size, ...where } });
    const contents = async () => ({
      documents: documents && (await collect(index.documents())),
      hits: (await Promise.all([{}, ...filters].map(everything))).map(idsOf),
    });
    const before = await contents();
    await index[convert]();
    await index.check();
    expect([index.info().format, index.metadata, await contents()]).toEqual([3, metadata, before]);
  });

  it('takes writes', async () => {
    const index = await openCopy();
    const everything = { ...searches[0], options: { limit: size } };
    const [gone, ...kept] = idsOf(await search(index, everything));
    expect(await index.remove(gone)).toBe(1);
    await index.compact();
    expect(new Set(idsOf(await search(index, everything)))).toEqual(new Set(kept));
  });
});
