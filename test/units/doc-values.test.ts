import fc from 'fast-check';
import { expect, it } from 'vitest';
import { DocValues } from '../../src/storage/records/doc-values.js';
import { seeded } from '../support/index.js';

const ascending = (a, b) => (a < b ? -1 : 1);
const documentsIn = (bits) => [...Array(bits.length * 32).keys()].filter((at) => (bits[at >> 5] >>> (at % 32)) & 1);

it.each([
  ['numbers, one at most', fc.integer({ min: -50, max: 50 }), 1],
  ['numbers, several', fc.integer({ min: -50, max: 50 }), 4],
  ['keywords, several', fc.string({ unit: fc.constantFrom('a', 'B', '😀', '\uff21'), maxLength: 2 }), 3],
])('answers as plain lists do, for %s in a document', (_, value, maxLength) => {
  const lists = fc.array(fc.uniqueArray(value, { maxLength }), { maxLength: 300, size: 'max' });
  const property = fc.property(lists, fc.array(fc.tuple(value, value)), (documents, ranges) => {
    const values = DocValues.from(documents.map((list) => (list.length > 1 ? list : list[0])));
    for (const [document, list] of documents.entries()) {
      const sorted = list.toSorted(ascending);
      expect([values.valuesOf(document) ?? []].flat()).toEqual(sorted);
      expect([values.extremeOf(document, false), values.extremeOf(document, true)]).toEqual([sorted[0], sorted.at(-1)]);
    }
    for (const [least, most] of ranges.map((pair) => pair.toSorted(ascending))) {
      const bits = values.range(values.countBelow(least, false), values.countBelow(most, true));
      const inRange = [...documents.keys()].filter((at) => documents[at].some((item) => item >= least && item <= most));
      expect(documentsIn(bits)).toEqual(inRange);
      expect([...values.count(bits)]).toEqual(
        values.dictionary.map((item) => inRange.filter((at) => documents[at].includes(item)).length),
      );
    }
  });
  fc.assert(property, seeded(25));
});
