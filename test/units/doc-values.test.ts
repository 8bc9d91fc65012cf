import fc from 'fast-check';
import { expect, it } from 'vitest';
import { listBits } from '../../src/engine/bitmap.js';
import { runAtOnce } from '../../src/scheduling/pacing.js';
import { writeColumn } from '../../src/storage/values/column-writer.js';
import { DocValues } from '../../src/storage/values/doc-values.js';
import { seeded } from '../support/index.js';

const ascending = (a, b) => (a < b ? -1 : 1);
const documentsIn = (bits) => [...Array(bits.length * 32).keys()].filter((at) => (bits[at >> 5] >>> (at % 32)) & 1);
const columnOf = (lists) => runAtOnce(writeColumn(lists.map((list) => (list.length > 1 ? list : list[0]))));
const docValuesOf = (lists) => DocValues.inMemory(columnOf(lists), lists.length);

function between(values, least, most) {
  const [low, high] = [values.dictionary.countBelow(least, false), values.dictionary.countBelow(most, true)];
  return runAtOnce(values.ranges.shared(values.startOf(low), values.startOf(high)));
}

const units = fc.constantFrom('a', 'B', 'é', '\0', '😀', '\uff21', '\ud800', '\udc00');
const short = fc.string({ unit: units, maxLength: 3 });
const long = fc
  .tuple(short, fc.constantFrom(0, 253, 254, 255, 256, 600), short)
  .map(([a, n, b]) => a + 'x'.repeat(n) + b);

it.each([
  ['integers, one at most', fc.integer({ min: -50, max: 50 }), 1],
  ['integers, several', fc.integer({ min: -50, max: 50 }), 4],
  ['prices', fc.integer({ min: -99, max: 1e6 }).map((cents) => cents / 100), 1],
  ['days', fc.integer({ min: -1e5, max: 1e5 }).map((day) => day * 864e5), 2],
  ['the largest integers', fc.integer({ min: -9, max: 9 }).map((n) => 2 ** 53 + n), 1],
  ['any numbers', fc.double({ noNaN: true, noDefaultInfinity: true }).map((n) => n + 0), 2],
  ['short keywords', short, 3],
  ['long keywords', long, 1],
])('answers as plain lists do, for %s', (_, value, maxLength) => {
  const lists = fc.array(fc.uniqueArray(value, { maxLength }), { maxLength: 300, size: 'max' });
  const property = fc.property(lists, fc.array(fc.tuple(value, value), { maxLength: 20 }), (documents, ranges) => {
    const values = docValuesOf(documents);
    const valuesOf = runAtOnce(values.reader());
    const distinct = [...new Set(documents.flat())].sort(ascending);
    const sorted = documents.map((list) => list.toSorted(ascending));
    expect([values.dictionary.least, values.dictionary.greatest]).toEqual([distinct[0], distinct.at(-1)]);
    expect(documents.map((_, at) => [valuesOf(at) ?? []].flat())).toEqual(sorted);
    expect(documents.map((_, at) => [false, true].map((end) => values.valueAt(values.extremeOf(at, end))))).toEqual(
      sorted.map((list) => [list[0], list.at(-1)]),
    );
    for (const [least, most] of ranges.map((pair) => pair.toSorted(ascending))) {
      const bits = between(values, least, most);
      const inRange = [...documents.keys()].filter((at) => documents[at].some((item) => item >= least && item <= most));
      const held = inRange.flatMap((at) => documents[at]);
      expect(documentsIn(bits)).toEqual(inRange);
      expect([...runAtOnce(values.count(listBits(bits)))]).toEqual(
        distinct.map((item) => held.filter((other) => other === item).length),
      );
    }
  });
  fc.assert(property, seeded(10));
});

const FULL = [...Array(65536).keys()];

/** A column that counts the bytes that are read from it. */
function watched(lists) {
  const column = columnOf(lists);
  const source = {
    byteLength: column.length,
    bytesRead: 0,
    read(offset, length) {
      source.bytesRead += length;
      // As a file may give them.
      return new Uint8Array([0, ...column.subarray(offset, offset + length)]).subarray(1);
    },
    unreadable: () => new Error('unreadable'),
  };
  return { source, values: new DocValues(source, lists.length) };
}

it.each([
  ['number', (at) => ((at * 7919) % 65536) ** 1.5],
  ['keyword', (at) => `item ${(at * 7919) % 65536}`],
])('reads a small part of a full column to find one %s', (_, valueAt) => {
  const { source, values } = watched(FULL.map((at) => [valueAt(at)]));
  expect(documentsIn(between(values, valueAt(777), valueAt(777)))).toEqual([777]);
  expect(source.bytesRead).toBeLessThan(source.byteLength / 10);
});

it('takes no room for a date that rises evenly, and three bytes a document for a brand', () => {
  expect(columnOf(FULL.map((at) => [1.7e12 + at * 60_000])).length).toBeLessThan(256);
  expect(columnOf(FULL.map((at) => [`brand ${at % 200}`])).length).toBeLessThan(3.1 * FULL.length);
});

it('holds lists that run across its steps, and pauses as it writes and reads them', () => {
  const lists = [FULL.map((at) => `k${at}`), [], FULL.map((at) => `k${2 * at}`), ['k1', 'z']];
  const steps = writeColumn(lists.map((list) => (list.length > 0 ? list : undefined)));
  let [step, pauses] = [steps.next(), 0];
  for (; !step.done; step = steps.next()) pauses++;
  expect(pauses).toBeGreaterThan(100);
  const values = DocValues.inMemory(step.value, lists.length);
  expect(runAtOnce(values.reader())(2).join()).toBe(lists[2].toSorted().join());
  expect([...values.ranges.find(0, values.order.length)].length).toBeGreaterThan(1);
  const counts = runAtOnce(values.count(new Uint16Array([0, 2, 3])));
  const countOf = (keyword) => counts[values.dictionary.countBelow(keyword, false)];
  expect(['k0', 'k1', 'k3', 'k131070', 'z'].map(countOf)).toEqual([2, 2, 1, 1, 1]);
  expect(counts.reduce((sum, count) => sum + count, 0)).toBe(lists.flat().length);
});
