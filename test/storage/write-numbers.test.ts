// A document's write number must stay as it is, whatever becomes of its segment.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { importIndex, openIndex } from '../../src/index.js';
import { isLive } from '../../src/storage/segment.js';
import { seeded, temporaryFolder } from '../support/index.js';
import { frozenCopy } from '../support/old-index.js';

/** Pairs of id and write number, in the order of the index. */
const numbersOf = (index) =>
  index.withSnapshot(({ views }) =>
    views.flatMap((view) =>
      Array.from({ length: view.segment.count }, (_, document) => document)
        .filter((document) => isLive(view, document))
        .map((document) => [view.segment.records.id(document), view.segment.writeNumberOf(document)]),
    ),
  );

const ids = fc.uniqueArray(fc.nat(30), { minLength: 1, maxLength: 8 });
const step = fc.oneof(
  { arbitrary: fc.tuple(fc.constantFrom('add', 'load', 'remove'), ids), weight: 3 },
  fc.tuple(fc.constantFrom('compact', 'reopen', 'backup', 'export', 'refill', 'rebuild', 'upgrade')),
);

it('keeps each write number through merges, rewrites, copies and reopening, and gives a later write a greater one', async () => {
  const starts = fc.constantFrom(
    temporaryFolder,
    () => frozenCopy('text'),
    () => frozenCopy('text', 2),
  );
  const property = fc.asyncProperty(starts, fc.array(step, { minLength: 12, maxLength: 12 }), async (start, steps) => {
    let folder = start();
    let index = await openIndex(folder);
    const reopen = async (next) => {
      await index.close();
      folder = next;
      index = await openIndex(folder);
    };
    const documentsOf = (chosen) => chosen.map((id) => ({ id, title: `entry ${id}`, size: id }));
    const actions = {
      add: (chosen) => index.add(documentsOf(chosen)),
      load: (chosen) => index.add(documentsOf(chosen).values()),
      remove: (chosen) => index.remove(chosen),
      compact: () => index.compact(),
      upgrade: () => index.upgrade(),
      reopen: () => reopen(folder),
      refill: () => index.alter({ filterable: index.info().options.filterable.size ? {} : { size: 'number' } }),
      rebuild: () => index.alter({ fields: index.info().fields.length === 1 ? ['title', 'size'] : ['title'] }),
      async backup() {
        const copy = temporaryFolder();
        await index.backup(copy);
        await reopen(copy);
      },
      async export() {
        await using copy = await importIndex(await index.export());
        expect(numbersOf(copy)).toEqual(numbersOf(index));
      },
    };
    for (const [action, chosen = []] of steps) {
      const isKept = ([id]) => !chosen.includes(id);
      const before = numbersOf(index).filter(isKept);
      await actions[action](chosen);
      const after = numbersOf(index);
      expect(after.slice(0, before.length), action).toEqual(before);
      expect(after.slice(1).every(([, number], at) => number > after[at][1])).toBe(true);
    }
    await index.close();
  });
  await fc.assert(property, seeded(15));
});
