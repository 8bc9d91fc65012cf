import fc from 'fast-check';
import { expect, it } from 'vitest';
import { hashId, IdTable } from '../../src/storage/records/id-table.js';
import { seeded } from '../support/index.js';

const anyId = fc.oneof(fc.nat(30), fc.nat(30).map(String), fc.maxSafeInteger(), fc.string({ unit: 'binary' }));

it.each([
  ['its own hash', hashId],
  ['a hash under which most ids collide', (id) => String(id).length % 3],
])('finds the last document with an id, and lists the earlier ones, under %s', (_, hash) => {
  const property = fc.property(fc.array(anyId, { maxLength: 200, size: 'max' }), fc.array(anyId), (ids, others) => {
    const table = new IdTable({ id: (document) => ids[document], idHashes: () => Int32Array.from(ids, hash) });
    for (const id of [...ids, ...others]) expect(table.find(hash(id), { id: () => id }, 0)).toBe(ids.lastIndexOf(id));
    expect(table.superseded.toSorted((a, b) => a - b)).toEqual(
      [...ids.keys()].filter((at) => ids.lastIndexOf(ids[at]) > at),
    );
  });
  fc.assert(property, seeded(100));
});

it('finds the first and the last document of a full segment', () => {
  const table = new IdTable({
    id: (at) => at,
    idHashes: () => Int32Array.from({ length: 65_536 }, (_, at) => hashId(at)),
  });
  expect([0, 65_535, 65_536].map((id) => table.find(hashId(id), { id: () => id }, 0))).toEqual([0, 65_535, -1]);
});
