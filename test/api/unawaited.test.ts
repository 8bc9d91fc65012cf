import { AsyncLocalStorage } from 'node:async_hooks';
import { expect, it, onTestFinished, vi } from 'vitest';
import { createIndex } from '../../src/index.js';
import { topicEmbedder } from '../support/embedder.js';
import { idsOf } from '../support/index.js';

/** Uses up the slice of this turn, which an awaited write has begun. The clock then stands, however busy the machine is. */
function doOtherWork() {
  const later = performance.now() + 6;
  const clock = vi.spyOn(performance, 'now').mockReturnValue(later);
  onTestFinished(() => clock.mockRestore());
}

async function smallIndex() {
  const index = createIndex({ filterable: { group: 'keyword' } });
  await new Promise(setImmediate);
  await index.add([0, 1].map((id) => ({ id, group: `g${id}` })));
  return index;
}

it('applies small writes during the call, whatever else the turn has done', async () => {
  await using index = await smallIndex();
  doOtherWork();
  const writes = [index.add({ id: 2 }), index.add({ id: 3 }), index.remove(0)];
  expect(idsOf(index.searchSync(''))).toEqual([1, 2, 3]);
  writes.push(index.remove({ where: { group: 'g1' } }), index.add({ id: 4 }));
  expect(idsOf(index.searchSync(''))).toEqual([2, 3, 4]);
  expect(await Promise.all(writes)).toMatchObject([{ added: 1 }, { added: 1 }, 1, 1, { added: 1 }]);
});

it('applies 5,000 adds of one reused object during their calls', async () => {
  await using index = createIndex();
  const row = { id: 0, text: 'tea' };
  for (; row.id < 5000; row.id++) index.add(row);
  expect(index.size).toBe(5000);
});

it('applies a small write during the call straight after an awaited stream', async () => {
  await using index = createIndex();
  await index.add([{ id: 0 }].values());
  index.add({ id: 1 });
  expect(index.size).toBe(2);
});

it('runs streams, models and progress reports in the async context of their own caller', async () => {
  const storage = new AsyncLocalStorage();
  onTestFinished(() => storage.disable());
  const seen = { stream: [], embed: [], progress: [], rerank: [] };
  const note = (what, caller) => seen[what].push(`${caller} in ${storage.getStore()}`);
  const plain = topicEmbedder();
  const embed = (texts, options) => {
    note('embed', texts[0].at(-1));
    return plain.embed(texts, options);
  };
  await using index = createIndex({ embedder: { ...plain, embed }, fields: ['text'] });
  async function* stream(id) {
    note('stream', id);
    yield { id, text: `tea ${id}` };
  }
  const score = (query, texts) => {
    note('rerank', query.at(-1));
    return texts.map(() => 1);
  };
  const asEach = (call) => Promise.all(['A', 'B', 'C'].map((caller) => storage.run(caller, call, caller)));
  await asEach((caller) => index.add(stream(caller), { onProgress: () => note('progress', caller) }));
  await asEach((caller) => index.search(`tea ${caller}`, { mode: 'hybrid', rerank: { reranker: { score } } }));
  for (const notes of Object.values(seen)) expect(new Set(notes)).toEqual(new Set(['A in A', 'B in B', 'C in C']));
});
