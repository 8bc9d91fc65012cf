import { expect, it } from 'vitest';
import { emptyIndex, indexOf } from '../support/backend.js';
import { collect, expectFailure, found, idsOf } from '../support/index.js';

it('keeps ids apart by type, and lets the later of two win', async () => {
  const ids = [7, '7', '"7"', '', '\ud800', '../a?b#c', '*', 'é'.repeat(600), -1, Number.MAX_SAFE_INTEGER];
  const index = await emptyIndex();
  const documents = ['old', 'new'].flatMap((text) => ids.map((id) => ({ id, text })));
  expect(await index.add(documents)).toEqual({ added: ids.length, replaced: ids.length, removed: 0 });
  for (const id of ids) expect(await index.get(id)).toEqual({ id, text: 'new' });
  await index.commit();
  expect([await found(index, 'old'), await found(index, 'new')]).toEqual([[], ids]);
  expect(await index.remove([...ids, 7, 8])).toBe(ids.length);
  expect(await index.get(7)).toBeUndefined();
});

it('loads a long stream, and gives equal scores to the earlier last write', async () => {
  const index = await emptyIndex({ store: false });
  async function* stream() {
    for (let at = 0; at < 12_000; at++) yield { id: at % 9000, text: 'same' };
  }
  const progress = [];
  const result = await index.add(stream(), { onProgress: ({ documents }) => progress.push(documents) });
  expect([result, progress.at(-1)]).toEqual([{ added: 9000, replaced: 3000, removed: 0 }, 12_000]);
  await index.commit();
  expect(await found(index, 'same', { offset: 5999, limit: 3 })).toEqual([8999, 0, 1]);
  expect(await collect(index.documents())).toHaveLength(9000);
  expect(await index.get(5)).toEqual({ id: 5 });
});

it('writes none of an array that holds a bad document', async () => {
  const index = await emptyIndex({ filterable: { size: 'number' } });
  const documents = Array.from({ length: 9001 }, (_, id) => ({ id, size: id < 9000 ? id : 'large' }));
  await expectFailure(() => index.add(documents), 'INVALID_DOCUMENT', /position 9000/);
  expect(await index.get(0)).toBeUndefined();
});

it("passes on a stream's own error and a signal's reason", async () => {
  const index = await emptyIndex();
  const reason = new Error('mine');
  async function* broken() {
    yield { id: 1 };
    throw reason;
  }
  await expect(index.add(broken())).rejects.toBe(reason);
  const signal = AbortSignal.abort(reason);
  await expect(index.add({ id: 2 }, { signal })).rejects.toBe(reason);
  await expect(index.search('a', { signal })).rejects.toBe(reason);
});

it('survives an abort in the middle of a call', async () => {
  const index = await indexOf(['lamp']);
  const reason = new Error('mine');
  const documents = Array.from({ length: 20_000 }, (_, id) => ({ id, text: 'lamp' }));
  for (const call of [
    (signal) => index.add(documents, { signal }),
    (signal) => index.searchMany(Array(5000).fill('lamp'), { signal }),
  ]) {
    const controller = new AbortController();
    const running = call(controller.signal);
    controller.abort(reason);
    await expect(running).rejects.toBe(reason);
  }
  expect(await found(index, 'lamp', { limit: 1 })).toHaveLength(1);
});

it('lists its own writes before they are committed', async () => {
  const index = await indexOf(['one', 'two']);
  await index.add({ id: 2 });
  await index.remove(0);
  expect((await collect(index.documents())).map(({ id }) => id)).toEqual([1, 2]);
});

it('refuses a stream that writes to its own index', async () => {
  const index = await emptyIndex();
  async function* meddling() {
    yield { id: await index.remove(1) };
  }
  await expectFailure(() => index.add(meddling()), 'INVALID_OPTION', /cannot write to the same index/);
});

it('applies writes in call order, whether or not they are awaited', async () => {
  const index = await emptyIndex();
  async function* slow() {
    await new Promise((resolve) => setTimeout(resolve, 20));
    yield { id: 1, text: 'first' };
  }
  await Promise.all([index.add(slow()), index.remove(1), index.add({ id: 1, text: 'third' })]);
  await index.commit();
  expect(await collect(index.documents())).toEqual([{ id: 1, text: 'third' }]);
});

it('replaces everything in one step', async () => {
  const index = await indexOf(['one', 'two', 'three']);
  const documents = [2, 3].map((id) => ({ id, text: 'new' }));
  expect(await index.add(documents, { replace: 'all' })).toEqual({ added: 1, replaced: 1, removed: 2 });
  await index.commit();
  expect(await collect(index.documents())).toEqual(documents);
});

it('keeps its own copy of a document', async () => {
  const document = { id: 1, text: 'kept', when: new Date(5), nested: [{ at: new Date(6) }] };
  const index = await indexOf([document]);
  const copy = structuredClone(document);
  document.text = 'changed';
  (await index.get(1)).text = 'changed too';
  expect(await index.get(1)).toEqual(copy);
});

it('iterates over the documents as they were when it began', async () => {
  const index = await indexOf(['a', 'b', 'c']);
  const seen = [];
  for await (const { id } of index.documents()) {
    seen.push(id);
    await index.add({ id: id + 10, text: 'later' }, { replace: 'all' });
  }
  expect(seen).toEqual([0, 1, 2]);
});

it('answers many queries in order, and nothing once it is closed', async () => {
  const index = await indexOf(['red kite', 'grey fox']);
  expect((await index.searchMany(['fox', '', '?!', 'kite'])).map(idsOf)).toEqual([[1], [0, 1], [], [0]]);
  await index.close();
  for (const call of [() => index.add({ id: 1 }), () => index.search('a'), () => index.get(0)])
    await expectFailure(call, 'INDEX_CLOSED');
});
