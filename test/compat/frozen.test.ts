import { cpSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { openIndex } from '../../src/index.js';
import { collect, found, temporaryFolder } from '../support/index.js';

it.each(['format-1/text', 'format-1/paper'])('opens the frozen index %s whole, and writes to it', async (name) => {
  const expected = JSON.parse(readFileSync(new URL(`${name}.json`, import.meta.url), 'utf8'));
  const folder = temporaryFolder();
  cpSync(new URL(name, import.meta.url), folder, { recursive: true });
  await using index = await openIndex(folder);
  await index.check();
  const asJson = (value) => JSON.parse(JSON.stringify(value));
  expect(asJson(await collect(index.documents()))).toEqual(expected.documents);
  expect([index.metadata, (await index.get(1)).added]).toEqual([expected.metadata, new Date(0)]);
  for (const { query, options, result } of expected.searches)
    expect(asJson(await index.search(query, options))).toEqual(result);
  await index.add({ id: 1, title: 'zebra' });
  await index.compact();
  expect([index.size, await found(index, 'zebra', { limit: 1 })]).toEqual([expected.documents.length, [1]]);
});
