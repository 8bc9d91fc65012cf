import { cpSync } from 'node:fs';
import { expect, it } from 'vitest';
import { embedderId } from '../../src/api/embedder-id.js';
import { withVariants } from '../../src/api/embedding.js';
import { createIndex, importIndex, openIndex } from '../../src/index.js';
import { topicEmbedder } from '../support/embedder.js';
import { expectFailure, found, temporaryFolder } from '../support/index.js';
import { ROOT } from '../support/processes.js';

const idIn = (index) => index.info().options.embedder.id;
const under = (dtype) => ({
  id: embedderId('lengths', dtype, 512, 'none'),
  dimension: 3,
  embed: async (texts) => texts.map(() => [1, 2, 3]),
});

async function idAt(path) {
  await using index = await openIndex(path, { readOnly: true });
  return idIn(index);
}

/** Release 0.1 wrote it, and recorded the id `lengths`. */
function oldIndex() {
  const path = temporaryFolder();
  cpSync(`${ROOT}test/compat/format-1/embedded`, path, { recursive: true });
  return path;
}

it('records the full id of an index of release 0.1 at the next write, and then refuses any other', async () => {
  const path = oldIndex();
  await (await openIndex(path, { embedder: under('q8') })).close();
  await using follower = await openIndex(path, { embedder: under('fp32'), readOnly: true });
  await using stranger = await openIndex(path, { embedder: under('q8'), readOnly: true });
  expect(await idAt(path)).toBe('lengths');

  const writer = await openIndex(path, { embedder: under('fp32') });
  await writer.add({ id: 'new', title: 'lamp' });
  await writer.close();
  expect(await idAt(path)).toBe(under('fp32').id);
  await expectFailure(() => openIndex(path, { embedder: under('q8') }), 'INDEX_MISMATCH', /q8.*fp32/);
  await expectFailure(() => stranger.refresh(), 'INDEX_MISMATCH', /q8.*fp32/);
  await follower.refresh();
  expect(await found(follower, 'lamp', { mode: 'semantic', limit: 99 })).toHaveLength(13);
});

it("leaves the short id in a reader's backup", async () => {
  const backup = temporaryFolder();
  await using reader = await openIndex(oldIndex(), { readOnly: true, embedder: under('fp32') });
  await reader.backup(backup);
  expect(await idAt(backup)).toBe('lengths');
});

it('records the full id in an imported index', async () => {
  await using reader = await openIndex(oldIndex(), { readOnly: true });
  const bytes = await (await importIndex(await reader.export(), { embedder: under('fp32') })).export();
  await expectFailure(() => importIndex(bytes, { embedder: under('q8') }), 'INDEX_MISMATCH', /q8.*fp32/);
});

it('serves an index with the variant that made it, but never behind the back of a wrapper', async () => {
  const [path, old] = [temporaryFolder(), topicEmbedder()];
  await (await openIndex(path, { embedder: old })).close();
  const embedder = { ...under('fp32'), embed: withVariants(under('fp32').embed, [old]) };
  const wrapper = { ...embedder, embed: (texts, options) => embedder.embed(texts, options) };
  await expectFailure(() => openIndex(path, { embedder: wrapper }), 'INDEX_MISMATCH');

  await using index = await openIndex(path, { embedder });
  await index.add([
    { id: 1, text: 'kitten' },
    { id: 2, text: 'automobile' },
  ]);
  expect(await found(index, 'car', { mode: 'semantic', minSimilarity: 0.9 })).toEqual([2]);
  expect([idIn(index), idIn(createIndex({ embedder }))]).toEqual([old.id, embedder.id]);
});

it.each([0, -1, 2.5, 65, Number.POSITIVE_INFINITY, Number.NaN, '4', null])(
  'refuses the concurrency %s',
  async (concurrency) => {
    const embedder = topicEmbedder({ concurrency });
    for (const open of [() => createIndex({ embedder }), () => openIndex(temporaryFolder(), { embedder })])
      await expectFailure(open, 'INVALID_OPTION', /embedder\.concurrency must be an integer from 1 to 64/);
  },
);
