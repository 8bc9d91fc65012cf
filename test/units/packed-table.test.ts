import fc from 'fast-check';
import { expect, it } from 'vitest';
import { PackedTable, packTable } from '../../src/engine/fallback/segment/packed-table.js';
import { Pages } from '../../src/engine/fallback/segment/pages.js';
import { seeded } from '../support/index.js';

function tableOf(values) {
  const bytes = new Uint8Array(packTable(Uint32Array.from(values)).buffer);
  return PackedTable.open(Pages.inMemory(bytes), { offset: 0, length: bytes.length });
}

it('gives back values of every width', () => {
  const lists = fc
    .integer({ min: 0, max: 32 })
    .chain((bits) => fc.array(fc.integer({ min: 0, max: 2 ** bits - 1 }), { maxLength: 200, size: 'max' }));
  const property = fc.property(lists, (values) => {
    const table = tableOf(values);
    expect(Array.from({ length: table.size }, (_, at) => table.at(at))).toEqual(values);
    expect(() => table.at(values.length)).toThrow(/out of range/);
  });
  fc.assert(property, seeded(200, 5000));
});

it('lays a block out as the format says', () => {
  expect([...packTable(Uint32Array.of(10, 11, 13))]).toEqual([3, 0, 10, 2, 0b11_01_00, 0, 0, 0, 0, 0]);
});
