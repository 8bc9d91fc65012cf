import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { openIndex, openVectorIndex } from '../../src/index.js';
import { collect, idsOf, temporaryFolder } from '../support/index.js';

const here = (name) => new URL(name, import.meta.url);
const fixtures = readdirSync(here('.'), { recursive: true }).flatMap(
  (name) => /^(format-.*)\.json$/.exec(name)?.[1].replace('\\', '/') ?? [],
);
const asJson = (value) => JSON.parse(JSON.stringify(value));
/** Sums of floats may differ between kernels in the sixth digit. */
const roughly = (result) => ({
  ...result,
  hits: result.hits.map((hit) => ({ ...hit, score: expect.closeTo(hit.score, 4) })),
});

it('has the fixtures of format 1', () =>
  expect(fixtures.filter((name) => name.startsWith('format-1/'))).toHaveLength(7));

it.each(fixtures)('opens the frozen index %s whole, and writes to it', async (name) => {
  const { metadata, size, options, documents, searches } = JSON.parse(readFileSync(here(`${name}.json`), 'utf8'));
  const folder = temporaryFolder();
  cpSync(here(name), folder, { recursive: true });
  await using index = await (documents ? openIndex : openVectorIndex)(folder);
  await index.check();
  expect([index.metadata, index.size, index.info().options]).toEqual([metadata, size, options]);
  if (documents) expect(asJson(await collect(index.documents()))).toEqual(documents);
  if (options.store) expect((await index.get(1)).added).toEqual(new Date(0));
  const search = ({ query, options: chosen }) =>
    index.search(options.precision === 'binary' ? Uint8Array.from(query) : query, chosen);
  for (const item of searches) {
    const hasFloats = options.precision === 'float32' || item.options.vector;
    expect(asJson(await search(item))).toEqual(hasFloats ? roughly(item.result) : item.result);
  }
  const [gone, ...kept] = idsOf(await search({ ...searches[0], options: { limit: size } }));
  expect(await index.remove(gone)).toBe(1);
  await index.compact();
  expect(new Set(idsOf(await search({ ...searches[0], options: { limit: size } })))).toEqual(new Set(kept));
});
