import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { importIndex, openIndex, openVectorIndex } from '../../src/index.js';
import { collect, expectFailure, filesIn, found, ON_WINDOWS, temporaryFolder } from '../support/index.js';

const OPTIONS = { filterable: { price: 'number', tags: 'keyword', at: 'date' } };
const item = (id, text = `lamp n${id}`) => ({
  id,
  text,
  price: id / 4,
  tags: id % 2 ? ['a', 'b'] : [],
  at: new Date(id),
});
const logsIn = (folder) => filesIn(folder).filter((name) => name.endsWith('.log'));

/** The folder as a crash would leave it now. */
function crashed(folder) {
  const copy = join(temporaryFolder(), 'copy');
  cpSync(folder, copy, { recursive: true, filter: (path) => !path.endsWith('.lock') });
  return copy;
}

async function contentsOf(folder) {
  await using reader = await openIndex(folder, { readOnly: true });
  return [await collect(reader.documents()), reader.metadata];
}

/** A writer whose log has four commits, and where each of those ends. */
async function logged() {
  const folder = temporaryFolder();
  const index = await openIndex(folder, OPTIONS);
  const ends = [];
  for (const id of [1, 2, 3, 4]) {
    await index.add(item(id));
    await index.commit({ metadata: id });
    ends.push(readFileSync(join(folder, logsIn(folder)[0])).lastIndexOf('\n') + 1);
  }
  return { folder, index, ends };
}

function changeLog(folder, change) {
  const path = join(folder, logsIn(folder)[0]);
  writeFileSync(path, change(readFileSync(path)));
  return folder;
}

const flipped = (at) => (bytes) => bytes.fill(bytes[at] ^ 4, at, at + 1);
const firstOf = (count) => [[1, 2, 3, 4].slice(0, count).map((id) => item(id)), count];

it('opens as the last whole commit, wherever a crash tore the one after', async () => {
  const { folder, index, ends } = await logged();
  for (let cut = ends[2]; cut < ends[3]; cut += 13) {
    for (const tear of [(bytes) => bytes.subarray(0, cut), flipped(cut)])
      expect(await contentsOf(changeLog(crashed(folder), tear))).toEqual(firstOf(3));
  }
  const torn = changeLog(crashed(folder), flipped(ends[3] - 1));
  const next = await openIndex(torn);
  await next.add(item(9));
  await next.commit();
  expect(await contentsOf(crashed(torn))).toEqual([[...firstOf(3)[0], item(9)], 3]);
  await Promise.all([next.close(), index.close()]);
});

it('takes any changed byte before the last commit, or a missing log, for damage', async () => {
  const { folder, index, ends } = await logged();
  const places = [
    ...Array.from({ length: 20 }, (_, at) => at * 23),
    ...ends.slice(0, 3).map((end) => end - 1),
    ends[1],
  ];
  for (const at of places.filter((place) => place < ends[2]))
    await expectFailure(() => contentsOf(changeLog(crashed(folder), flipped(at))), 'INDEX_CORRUPT', /\.log/);
  const copy = crashed(folder);
  rmSync(join(copy, logsIn(copy)[0]));
  await expectFailure(() => openIndex(copy), 'INDEX_CORRUPT', /\.log.*missing/);
  await index.close();
});

it('leaves no log after a close, and vouches for the last commit after one that drops its writes', async () => {
  const { folder, index, ends } = await logged();
  await index.add(item(5));
  await index.close({ commit: false });
  expect(await contentsOf(folder)).toEqual(firstOf(4));
  for (const damage of [flipped(ends[3] - 5), (bytes) => bytes.subarray(0, ends[2])])
    await expectFailure(() => contentsOf(changeLog(crashed(folder), damage)), 'INDEX_CORRUPT', /\.log/);
  await (await openIndex(folder)).close();
  expect([logsIn(folder), await contentsOf(folder)]).toEqual([[], firstOf(4)]);
});

it('vouches for the last commit of a log that it found, after a close that commits nothing', async () => {
  const { folder, index, ends } = await logged();
  const copy = crashed(folder);
  await (await openIndex(copy)).close({ commit: false });
  expect(await contentsOf(copy)).toEqual(firstOf(4));
  await expectFailure(() => contentsOf(changeLog(copy, flipped(ends[3] - 5))), 'INDEX_CORRUPT', /\.log/);
  await index.close();
});

it('keeps the log within one segment however small its documents are, and large metadata out of it', async () => {
  const folder = temporaryFolder();
  await using index = await openIndex(folder, { store: false, filterable: { n: 'number' } });
  for (let first = 0; first < 70_000; first += 500) {
    await index.add(Array.from({ length: 500 }, (_, at) => ({ id: first + at, n: at % 10 })));
    await index.commit();
  }
  await using reader = await openIndex(folder, { readOnly: true });
  expect(reader.size).toBe(70_000);
  await index.commit({ metadata: 'x'.repeat(2 ** 19) });
  expect(logsIn(folder)).toEqual([]);
});

// Windows keeps the name of a deleted file for as long as it is open.
it.skipIf(ON_WINDOWS)('does not say that it has committed to a log that has been deleted', async () => {
  const { folder, index } = await logged();
  rmSync(join(folder, logsIn(folder)[0]));
  await index.add(item(5));
  await expectFailure(() => index.commit(), 'IO_ERROR', /\.log/);
  await index.commit();
  expect(await contentsOf(crashed(folder))).toEqual([[...firstOf(4)[0], item(5)], 4]);
  await index.close();
});

it('gives a reader every kind of small write, through merges, with few segments', async () => {
  const folder = temporaryFolder();
  await using index = await openIndex(folder, OPTIONS);
  await index.add(Array.from({ length: 3000 }, (_, id) => item(id)));
  await index.commit();
  await using reader = await openIndex(folder, { readOnly: true });
  const segments = filesIn(folder);
  const writes = [
    (n) => index.add({ ...item(5000 + n, 'lone \ud800 "kettle"\n'), [`new${n % 7}`]: 'teapot' }),
    (n) => index.update({ id: n, price: 900 }),
    (n) => index.remove([100 + n, 4998 + n]),
    (n) => index.remove({ where: { price: (300 + n) / 4 } }),
    (n) =>
      index.add(
        [7000, 7001 + n].map((id) => ({ ...item(id), price: -1 })),
        { replace: { price: { lt: 0 } } },
      ),
    (n) => index.add([item(8000 + n), item(8000 + n, 'twice')].values()),
  ];
  const seenBy = async (one) => {
    const { hits, ...rest } = await one.search('kettle teapot twice', {
      facets: ['tags'],
      stats: ['price'],
      limit: 99,
    });
    return [hits.map(({ id }) => id).sort(), rest, one.size, one.metadata, one.info().fields];
  };
  for (let n = 0; n < 60; n++) {
    await writes[n % writes.length](n);
    await index.commit({ metadata: n % 2 ? null : n });
    expect([await reader.refresh(), await reader.refresh()]).toEqual([true, false]);
    expect(await seenBy(reader)).toEqual(await seenBy(index));
  }
  expect(await collect(reader.documents())).toEqual(await collect(index.documents()));
  expect(filesIn(folder).sort()).toEqual([...segments, ...logsIn(folder)].sort());
  expect(reader.info().segments.length).toBeLessThan(8);

  const backup = join(temporaryFolder(), 'backup');
  await reader.backup(backup);
  expect(await contentsOf(backup)).toEqual(await contentsOf(folder));
  expect(await found(await importIndex(await reader.export()), 'twice')).toEqual(await found(index, 'twice'));
});

it('logs vectors', async () => {
  const folder = temporaryFolder();
  await using index = await openVectorIndex(folder, { dimension: 3, precision: 'int8' });
  await index.add([1, 2].map((id) => ({ id, vector: [id, 1, -id * id] })));
  await index.commit();
  await using reader = await openVectorIndex(folder, { readOnly: true });
  expect([logsIn(folder).length, await reader.search([1, 1, -1])]).toEqual([1, await index.search([1, 1, -1])]);
});

it('keeps the log short, and metadata with the writes that it describes', async () => {
  const folder = temporaryFolder();
  await using index = await openIndex(folder);
  const text = 'word '.repeat(6000);
  for (let id = 0; id < 50; id += 2) {
    await index.add({ id, text });
    await Promise.all([index.commit({ metadata: id }), index.add({ id: id + 1, text })]);
    await using reader = await openIndex(folder, { readOnly: true });
    expect([reader.size, reader.metadata]).toEqual([id + 1, id]);
    for (const name of logsIn(folder)) expect(readFileSync(join(folder, name)).length).toBeLessThan(1.2 * 2 ** 20);
  }
});

it('erases a document that only the log held, at a compaction', async () => {
  const { folder, index } = await logged();
  await index.add(item(5, 'confidential'));
  await index.commit();
  await index.remove(5);
  await index.compact();
  await index.commit();
  expect(filesIn(folder).filter((name) => readFileSync(join(folder, name)).includes('confidential'))).toEqual([]);
  await index.close();
});
