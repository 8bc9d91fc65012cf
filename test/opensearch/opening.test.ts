import { Client } from '@opensearch-project/opensearch';
import { expect, it } from 'vitest';
import { openOpenSearchIndex } from '../../src/integrations/opensearch/open.js';
import { client, clientThatAwaits, emptyIndex, indexOf, temporaryName } from '../support/backend.js';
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
  await one.add({ id: 1, text: 'mousse' });
  await one.commit();
  expect(await found(two, 'housse')).toEqual([1]);
  await one.add({ id: 2, 'new.field*': 'housse' });
  await one.commit();
  expect(await found(two, 'housse')).toEqual([2]);
  await one.add({ id: 2, text: 'mousse' });
  await one.commit();
  expect((await found(two, 'housse')).sort()).toEqual([1, 2]);
});

it('opens by an alias', async () => {
  const [index, name] = [temporaryName(), `alias-${temporaryName()}`];
  await (await open(index)).add({ id: 1 });
  await client.indices.putAlias({ index, name });
  expect(await (await open(name)).get(1)).toEqual({ id: 1 });
});

it.each([
  [{ filter: { term: { 'filter.ftenant': 'a' } } }, /alias with a filter/],
  [{ routing: 'a' }, /alias with routing/],
])('refuses an alias with %j, which it could not honour', async (body, message) => {
  const [index, name] = [temporaryName(), `alias-${temporaryName()}`];
  await open(index, { filterable: { tenant: 'keyword' } });
  await client.indices.putAlias({ index, name, body });
  for (const readOnly of [false, true]) await expectFailure(() => open(name, { readOnly }), 'INVALID_OPTION', message);
  await open(index);
});

it("keeps a scope's write off a document that another tenant writes between its check and its request", async () => {
  const [name, filterable] = [temporaryName(), { tenant: 'keyword' }];
  const other = await open(name, { filterable });
  const theirs = { id: 1, tenant: 'b' };
  let isArmed = false;
  const overtake = async () => {
    if (isArmed) await other.add(theirs);
    isArmed = false;
  };
  const scope = (await open(name, { client: clientThatAwaits('bulk', overtake) })).scope({ tenant: 'a' });
  // From here on the word list has all the words, so the first request is the write itself.
  await scope.add({ id: 2, tenant: 'a' });
  for (const [exists, write, outcome] of [
    [false, () => scope.add({ id: 1, tenant: 'a' }), 'INVALID_DOCUMENT'],
    [true, () => scope.add({ id: 1, tenant: 'a' }), 'INVALID_DOCUMENT'],
    [true, () => scope.update({ id: 1, size: 2 }), 'INVALID_DOCUMENT'],
    [true, () => scope.remove(1), 0],
  ]) {
    await (exists ? other.add({ id: 1, tenant: 'a' }) : other.remove(1));
    isArmed = true;
    expect([await write().catch(({ code }) => code), isArmed, await other.get(1)]).toEqual([outcome, false, theirs]);
  }
});

it("refuses another program's index, a newer layout, and a lost word list", async () => {
  const [foreign, newer, damaged] = [temporaryName(), temporaryName(), temporaryName()];
  await client.indices.create({ index: foreign });
  await expectFailure(() => open(foreign), 'INDEX_MISMATCH', /not an index of numen-search/);
  await client.indices.create({ index: newer, body: { mappings: { _meta: { numen: '{"layout":4}' } } } });
  await expectFailure(() => open(newer), 'FORMAT_UNSUPPORTED', /layout 4/);
  await open(damaged);
  await client.indices.delete({ index: `${damaged}.words` });
  await expectFailure(() => open(damaged), 'INDEX_CORRUPT', /word list/);
});

it('never writes to an index that was deleted or replaced', async () => {
  const name = temporaryName();
  const index = await open(name);
  await client.indices.delete({ index: name });
  for (const call of [() => index.add({ id: 1 }), () => index.get(1), () => index.search('a')])
    await expectFailure(call, 'INDEX_NOT_FOUND');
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
  for (const name of ['a,b', '*', '_all', 'Upper', 'a.words'])
    await expectFailure(() => open(name), 'INVALID_OPTION', /name of the index must/);
});

it('refuses what is past the limits of a cluster', async () => {
  const words = Array.from({ length: 600 }, (_, at) => `w${at}x`).join(' ');
  const index = await indexOf([words], { filterable: { tag: 'keyword' } });
  expect(await found(index, words)).toEqual([0]);
  await expectFailure(() => index.search(words, { syntax: true }), 'LIMIT_EXCEEDED', /clauses.*1024/);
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

it('refuses a field past the limit, where writers together have discovered too many', async () => {
  const name = temporaryName();
  const [one, two] = [await open(name), await open(name)];
  const wide = (letter) => Object.fromEntries(Array.from({ length: 150 }, (_, at) => [letter + at, 'word']));
  async function* overtaken() {
    await two.add({ id: 2, ...wide('b') });
    yield { id: 1, ...wide('a') };
  }
  await one.add(overtaken());
  await expectFailure(() => one.add({ id: 3, b99: 'kettle' }), 'LIMIT_EXCEEDED', /"b99"/);
  expect(await one.add({ id: 3, a0: 'kettle' })).toMatchObject({ added: 1 });
});

it('leaves what another writer wrote while it was replacing', async () => {
  const name = temporaryName();
  const [one, two] = [await open(name), await open(name)];
  await one.add({ id: 'old' });
  async function* overtaken() {
    yield { id: 'mine' };
    await two.add({ id: 'theirs' });
  }
  expect(await one.add(overtaken(), { replace: 'all' })).toMatchObject({ removed: 1 });
  await one.commit();
  expect((await found(one, '')).sort()).toEqual(['mine', 'theirs']);
});

it('files its words again in a word list that was replaced', async () => {
  const name = temporaryName();
  const index = await open(name);
  await index.add({ id: 1, text: 'kettle' });
  const { mappings } = (await client.indices.get({ index: `${name}.words` })).body[`${name}.words`];
  await client.indices.delete({ index: `${name}.words` });
  await client.indices.create({ index: `${name}.words`, body: { mappings } });
  await index.commit();
  await index.add(index.documents());
  await index.commit();
  expect(await found(index, 'ketle')).toEqual([1]);
});
