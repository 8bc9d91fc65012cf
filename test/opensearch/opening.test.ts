import { Client } from '@opensearch-project/opensearch';
import { expect, it } from 'vitest';
import { openOpenSearchIndex } from '../../src/integrations/opensearch/open.js';
import { client, emptyIndex, indexOf, temporaryName } from '../support/backend.js';
import { expectFailure, found } from '../support/index.js';

const open = (index, options = {}) => openOpenSearchIndex({ client, index, replicas: 0, ...options });

it('opens with no options, and names one that contradicts the index', async () => {
  const name = temporaryName();
  await using first = await open(name, { fields: { title: 2 }, idField: 'key' });
  await first.add({ key: 1, title: 'kettle', other: 'lamp' });
  await first.commit();
  const again = await open(name, { readOnly: true });
  expect([await found(again, 'kettle'), await found(again, 'lamp')]).toEqual([[1], []]);
  await expectFailure(() => again.remove(1), 'INDEX_READ_ONLY');
  await expectFailure(() => open(name, { fields: ['title'] }), 'INDEX_MISMATCH', /fields is \{"title":1\}/);
  await expectFailure(() => open(name, { ngrams: { 3: 1 } }), 'INDEX_MISMATCH', /ngrams/);
  await expectFailure(() => open(temporaryName(), { readOnly: true }), 'INDEX_NOT_FOUND');
});

it("lets writers start together, and see each other's words and fields", async () => {
  const name = temporaryName();
  const [one, two] = await Promise.all([open(name), open(name)]);
  await one.add({ id: 1, text: 'mouse' });
  await one.commit();
  expect(await found(two, 'house')).toEqual([1]);
  await one.add({ id: 2, 'new.field*': 'house' });
  await one.commit();
  expect(await found(two, 'house')).toEqual([2]);
  await one.add({ id: 2, text: 'mouse' });
  await one.commit();
  expect((await found(two, 'house')).sort()).toEqual([1, 2]);
});

it('opens by an alias', async () => {
  const [index, name] = [temporaryName(), `alias-${temporaryName()}`];
  await (await open(index)).add({ id: 1 });
  await client.indices.putAlias({ index, name });
  expect(await (await open(name)).get(1)).toEqual({ id: 1 });
});

it("refuses another program's index, a newer layout, and a lost word list", async () => {
  const [foreign, newer, damaged] = [temporaryName(), temporaryName(), temporaryName()];
  await client.indices.create({ index: foreign });
  await expectFailure(() => open(foreign), 'INDEX_MISMATCH', /not an index of numen-search/);
  await client.indices.create({ index: newer, body: { mappings: { _meta: { numen: '{"layout":2}' } } } });
  await expectFailure(() => open(newer), 'FORMAT_UNSUPPORTED', /layout 2/);
  await open(damaged);
  await client.indices.delete({ index: `${damaged}.words` });
  await expectFailure(() => open(damaged), 'INDEX_CORRUPT', /word list/);
});

it('never writes to an index that was deleted or replaced', async () => {
  const name = temporaryName();
  const index = await open(name);
  await client.indices.delete({ index: name });
  await expectFailure(() => index.add({ id: 1 }), 'INDEX_NOT_FOUND');
  expect((await client.indices.exists({ index: name })).body).toBe(false);
  await open(name);
  await expectFailure(() => index.add({ id: 1 }), 'INDEX_MISMATCH', /replaced/);
  await expectFailure(() => index.remove(1), 'INDEX_MISMATCH', /replaced/);
});

it('throws for all that it does not support', async () => {
  const index = await emptyIndex();
  for (const call of [
    ...[{ profile: 'paper' }, { autoCommit: 10 }, { embedder: {} }].map((options) => () => emptyIndex(options)),
    ...[{ mode: 'hybrid' }, { explain: true }, { rerank: {} }].map((options) => () => index.search('a', options)),
    () => index.commit({ metadata: 1 }),
    () => index.close({ commit: false }),
    () => index.size,
    () => index.suggest('a'),
  ])
    await expectFailure(call, 'INVALID_OPTION', /not supported on OpenSearch/);
  for (const name of ['a,b', '*', '_all', 'Upper'])
    await expectFailure(() => open(name), 'INVALID_OPTION', /index must/);
});

it('refuses what is past the limits of a cluster', async () => {
  const words = Array.from({ length: 600 }, (_, at) => `w${at}x`).join(' ');
  const index = await indexOf([words], { filterable: { tag: 'keyword' } });
  await expectFailure(() => index.search(words), 'LIMIT_EXCEEDED', /clauses.*1024/);
  await expectFailure(() => index.search('a', { offset: 9995 }), 'LIMIT_EXCEEDED', /10000/);
  await expectFailure(() => index.add({ id: 1, tag: 'x'.repeat(40_000) }), 'LIMIT_EXCEEDED', /"tag".*32766/);
});

it("takes the query language's own signs as text", async () => {
  const index = await indexOf(
    [
      { id: 1, text: 'plain|9 ^words', tag: '*' },
      { id: 2, text: 'constructor', tag: 'a' },
    ],
    { filterable: { tag: 'keyword' } },
  );
  expect(await found(index, '*:* OR text:/.*/ {{x}} "}]', { syntax: true })).toEqual([]);
  expect([await found(index, 'plain|9'), await found(index, 'constructor')]).toEqual([[1], [2]]);
  expect(await found(index, '', { where: { tag: '*' } })).toEqual([1]);
});

it('reports a cluster that does not answer', async () => {
  const impatient = new Client({
    node: client.connectionPool.connections[0].url.href,
    requestTimeout: 1,
    maxRetries: 0,
  });
  await expectFailure(() => open(temporaryName(), { client: impatient }), 'BACKEND_ERROR', /timed out/);
});
