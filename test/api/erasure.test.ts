// Nothing of a removed document may leave the index, or outlast a compaction.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createIndex, createVectorIndex, importIndex, openIndex } from '../../src/index.js';
import { collect, expectFailure, filesIn, found, indexOf, seeded, temporaryFolder } from '../support/index.js';
import { frozenCopy } from '../support/old-index.js';

const textOf = (bytes) => Buffer.from(bytes).toString('latin1');
const textIn = (folder) =>
  filesIn(folder)
    .map((name) => textOf(readFileSync(join(folder, name))))
    .join('\n');
const SECRET = /qzid|qzword|qzvalue|alice|qzold/;
const withKeys = (id, count) => ({
  id,
  ...Object.fromEntries(Array.from({ length: count }, (_, at) => [`${id}-${at}`, 'word'])),
});

/** So few of its documents are dead that no merge comes by itself. */
async function withRemovals(folder) {
  const index = await openIndex(folder, { filterable: { owner: 'keyword' } });
  await index.add([
    { id: 'qzid', owner: 'qzvalue', notes: { 'alice@example.com': 'qzword' } },
    { id: 'changed', text: 'qzold' },
    ...Array.from({ length: 600 }, (_, id) => ({ id, text: 'kept', owner: 'all' })),
  ]);
  await index.commit();
  await index.remove('qzid');
  await index.add({ id: 'changed', text: 'new' });
  await index.commit();
  expect(textIn(folder)).toMatch(SECRET);
  return index;
}

it.each([false, true])(
  'leaves removed text, ids, values and keys out of copies, with readOnly %s',
  async (readOnly) => {
    const [folder, backup] = [temporaryFolder(), temporaryFolder()];
    await using writer = await withRemovals(folder);
    await using index = readOnly ? await openIndex(folder, { readOnly }) : writer;
    const bytes = await index.export();
    await index.backup(backup);
    expect(textOf(bytes) + textIn(backup)).not.toMatch(SECRET);
    for (const open of [() => importIndex(bytes), () => openIndex(backup)]) {
      await using copy = await open();
      expect(await collect(copy.documents())).toEqual(await collect(writer.documents()));
      expect([copy.info().fields, await found(copy, 'new', { fields: ['text'] })]).toEqual([
        ['owner', 'text'],
        ['changed'],
      ]);
    }
  },
);

it('leaves them out of the backup of an index of the first release', async () => {
  const backup = temporaryFolder();
  await using index = await openIndex(frozenCopy('text'));
  await index.remove('two');
  await index.backup(backup);
  expect(textIn(backup)).not.toMatch(/bracket/i);
});

it('leaves a removed vector out of an export', async () => {
  const index = createVectorIndex({ dimension: 1, metric: 'dot' });
  await index.add(Array.from({ length: 50 }, (_, id) => ({ id, vector: [id === 0 ? 1234.5678 : 1] })));
  const holdsIt = async () =>
    Buffer.from(await index.export()).includes(Buffer.from(Float32Array.of(1234.5678).buffer));
  expect([await holdsIt(), await index.remove(0), await holdsIt()]).toEqual([true, 1, false]);
});

it('erases them from the folder by compact', async () => {
  const folder = temporaryFolder();
  await using index = await withRemovals(folder);
  await index.compact();
  expect(textIn(folder)).not.toMatch(SECRET);
  expect(index.info().fields).toEqual(['owner', 'text']);
});

it('erases a key whose whole segment was dropped, with nothing to merge', async () => {
  const folder = temporaryFolder();
  await using index = await openIndex(folder);
  await index.add({ id: 1, alice: 'x' });
  await index.commit();
  await index.remove(1);
  await index.commit();
  await index.compact();
  expect(textIn(folder)).not.toMatch(SECRET);
});

it('counts only the keys of live documents toward the limit of fields', async () => {
  const index = await indexOf([withKeys('kept', 56), ...Array.from({ length: 99 }, (_, id) => ({ id }))]);
  for (const id of ['a', 'b', 'c']) {
    await index.add(withKeys(id, 200));
    await expectFailure(() => index.add(withKeys('more', 1)), 'LIMIT_EXCEEDED', /256/);
    expect(await found(index, 'word', { fields: [`${id}-7`, 'a-0'] })).toEqual([id]);
    await index.remove(id);
  }
  await expectFailure(() => index.add([withKeys('d', 150), withKeys('e', 51)]), 'LIMIT_EXCEEDED', /"e-50"/);
  expect(await found(index, 'word', { fields: ['kept-55'] })).toEqual(['kept']);
});

it('finds each document in its own fields, however their numbers are used again', async () => {
  const keys = ['', 'a', 'b', 'c', 'd'];
  const step = fc.oneof(
    fc.record({ add: fc.nat(5), keys: fc.subarray(keys) }),
    fc.record({ remove: fc.nat(5) }),
    fc.constantFrom({ compact: true }, { copy: true }),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 20, size: 'max' }), async (steps) => {
      let index = createIndex();
      const model = new Map();
      for (const { add, keys: own, remove, compact, copy } of steps) {
        if (own)
          await index.add({
            id: add,
            ...Object.fromEntries(
              model
                .set(add, own)
                .get(add)
                .map((key) => [key, 'word']),
            ),
          });
        else if (compact) await index.compact();
        else if (copy) index = await importIndex(await index.export());
        else expect(await index.remove(remove)).toBe(Number(model.delete(remove)));
        const holders = (has) =>
          [...model]
            .filter(([, held]) => has(held))
            .map(([id]) => id)
            .sort();
        expect((await found(index, 'word')).sort()).toEqual(holders((held) => held.length > 0));
        for (const key of keys.slice(1))
          expect((await found(index, 'word', { fields: [key] })).sort()).toEqual(holders((held) => held.includes(key)));
        if (compact || copy)
          expect(index.info().fields.sort()).toEqual([...new Set([...model.values()].flat())].sort());
      }
    }),
    seeded(60),
  );
});

it('takes a list of the remaining fields as a change of weights, which needs no stored text', async () => {
  const index = await indexOf(
    [
      { id: 1, gone: 'x' },
      { id: 2, title: 'lamp' },
    ],
    { store: false },
  );
  await index.remove(1);
  await index.compact();
  await index.alter({ fields: { title: 3 } });
  await index.add({ id: 3, title: 'lamp', gone: 'x' });
  expect([index.info().fields, await found(index, 'lamp x')]).toEqual([['title'], [2, 3]]);
});
