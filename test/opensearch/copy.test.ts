import { join } from 'node:path';
import { expect, it } from 'vitest';
import { openIndex } from '../../src/index.js';
import { openOpenSearchIndex } from '../../src/integrations/opensearch/open.js';
import { CLUSTER_URL, client, temporaryName } from '../support/backend.js';
import { collect, found, temporaryFolder } from '../support/index.js';
import { numen } from '../support/processes.js';
import { expectSamplesToRun } from '../support/samples.js';

const DOCUMENTS = [
  { sku: 'a', title: 'steel kettle', added: new Date(5) },
  { sku: 7, title: 'desk lamp', added: new Date(6) },
];

async function embedded(options = {}) {
  const path = join(temporaryFolder(), 'shop.numen');
  await using index = await openIndex(path, {
    idField: 'sku',
    fields: { title: 2 },
    filterable: { added: 'date' },
    ...options,
  });
  await index.add(DOCUMENTS);
  return path;
}

it('copies an index with its options, and can do so again', async () => {
  const [path, name] = [await embedded(), temporaryName()];
  const copy = (...flags) =>
    JSON.parse(
      numen(['copy', '--index', path, '--to', `${new URL(CLUSTER_URL).origin}/${name}`, '--json', ...flags]).stdout,
    );
  expect(copy('--replicas', '0')).toEqual({ added: 2, replaced: 0, removed: 0, index: name });
  const index = await openOpenSearchIndex({ client, index: name });
  expect(await found(index, 'ketle lamp', { where: { added: { lt: 6 } } })).toEqual(['a']);
  await index.add({ sku: 'only there' });
  expect(copy()).toMatchObject({ added: 0, replaced: 2, removed: 0 });
  expect(copy('--replace')).toMatchObject({ added: 0, replaced: 2, removed: 1 });
  expect(await collect(index.documents())).toEqual(DOCUMENTS);
});

it('refuses an index that does not store its documents', async () => {
  const { status, stderr } = numen(['copy', '--index', await embedded({ store: false }), '--to', CLUSTER_URL]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/does not store/)]);
});

it('never prints a password', async () => {
  const path = await embedded();
  const { host } = new URL(CLUSTER_URL);
  const env = { ...process.env, OPENSEARCH_USERNAME: 'ann', OPENSEARCH_PASSWORD: 'hunter2' };
  for (const to of [`http://ann:hunter2@${host}/a`, `ann:hunter2@${host}`, `http://${host}/Upper`]) {
    const { status, stdout, stderr } = numen(['copy', '--index', path, '--to', to], { env });
    expect([status, stdout + stderr]).toEqual([2, expect.not.stringContaining('hunter2')]);
  }
});

it('never prints a password that it has sent', async () => {
  const name = temporaryName();
  await client.indices.create({ index: name });
  const env = { ...process.env, OPENSEARCH_USERNAME: 'ann', OPENSEARCH_PASSWORD: 'hunter2' };
  const { status, stderr } = numen(
    ['copy', '--index', await embedded(), '--to', `${new URL(CLUSTER_URL).origin}/${name}`],
    { env },
  );
  expect([status, stderr]).toEqual([1, `numen: ${name} exists, and is not an index of numen-search\n`]);
});

it('runs the samples of docs/opensearch.md', () => {
  expectSamplesToRun('docs/opensearch.md', { OPENSEARCH_URL: CLUSTER_URL, INDEX_NAME: temporaryName() });
});
