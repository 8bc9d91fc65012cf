import { Readable } from 'node:stream';
import { expect, it } from 'vitest';
import { createIndex } from '../../src/index.js';
import { collect, expectFailure, found, indexOf } from '../support/index.js';

async function* numbered(count, atEach = () => undefined) {
  for (let id = 0; id < count; id++) {
    await atEach(id);
    yield { id, text: `streamed é ${id % 10}` };
  }
}

it('reads a stream of several segments, and reports its progress', async () => {
  const index = createIndex({ store: false });
  const reports = [];
  await index.add(Readable.from(numbered(70_000)), { onProgress: (progress) => reports.push(progress) });
  expect(reports.length).toBeGreaterThan(5);
  expect(reports.at(-1)).toEqual({ documents: 70_000, bytes: 70_000 * 13 });
  expect((await index.search('7', { count: true })).total).toBe(7000);
});

it('shows nothing of a stream until it ends, and nothing ever if it fails', async () => {
  const index = await indexOf(['original']);
  const failure = new Error('the database went away');
  const stream = numbered(70_000, async (id) => {
    if (id < 69_999) return;
    expect(await found(index, 'streamed')).toEqual([]);
    throw failure;
  });
  await expect(index.add(stream, { replace: 'all' })).rejects.toBe(failure);
  expect(await collect(index.documents())).toEqual([{ id: 0, text: 'original' }]);
});

it("rejects with the signal's reason, even while the stream is stalled", async () => {
  const index = createIndex();
  const controller = new AbortController();
  const reason = new Error('enough');
  const stall = (id) => id === 5 && new Promise(() => controller.abort(reason));
  await expect(index.add(numbered(10, stall), { signal: controller.signal })).rejects.toBe(reason);
  await expect(index.search('a', { signal: controller.signal })).rejects.toBe(reason);
  expect(await index.add({ id: 1 })).toMatchObject({ added: 1 });
});

it('closes the stream when a document is bad', async () => {
  const stream = Readable.from([{ id: 1 }, { id: null }, { id: 3 }]);
  await expectFailure(() => createIndex().add(stream), 'INVALID_DOCUMENT', /position 1/);
  expect(stream.destroyed).toBe(true);
});

it('gives an error, not a deadlock, to a stream that writes to its own index', async () => {
  const index = createIndex();
  for (const write of [() => index.remove(1), () => index.commit(), () => index.close()]) {
    await expectFailure(() => index.add(numbered(2, write)), 'INVALID_OPTION', /same index/);
  }
});

it('can be fed from its own documents', async () => {
  const index = await indexOf(['a', 'b']);
  expect(await index.add(index.documents())).toEqual({ added: 0, replaced: 2, removed: 0 });
});

it('rejects, and ends the stream, when it fails or is aborted while it waits its turn', async () => {
  const index = createIndex();
  const [blocking, failing, aborted] = [0, 1, 2].map(() => new Readable({ objectMode: true, read() {} }));
  const controller = new AbortController();
  const adds = [index.add(blocking), index.add(failing), index.add(aborted, { signal: controller.signal })];
  const failure = new Error('gone');
  failing.destroy(failure);
  controller.abort(failure);
  await expect(adds[2]).rejects.toBe(failure);
  expect(aborted.destroyed).toBe(true);
  blocking.push(null);
  await expect(adds[1]).rejects.toBe(failure);
});

it('lets a write and its merge finish while a later stream is open', async () => {
  const index = await indexOf(Array(1000).fill('text'));
  const stream = new Readable({ objectMode: true, read() {} });
  const [removal, adding] = [index.remove([...Array(400).keys()]), index.add(stream)];
  expect(await removal).toBe(400);
  stream.push({ id: 999, text: 'new' });
  stream.push(null);
  expect([await adding, index.size]).toEqual([{ added: 0, replaced: 1, removed: 0 }, 600]);
});
