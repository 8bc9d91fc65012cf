import { cpSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { createIndex, importIndex, openIndex } from '../../src/index.js';
import { found, temporaryFolder } from '../support/index.js';

const TIMES = [-2.5, -2, -1.5, -0.5, 0, 0.5, 1, 1.5, 2, 1709600000123.456, 1709600000123.9, 1709600000124];
const whole = (time) => new Date(time).getTime();
const DOCUMENTS = [...TIMES.map((at, id) => ({ id, at, size: at })), { id: 12, at: [7.25, 7.75] }];
const idsWhere = (passes) => DOCUMENTS.filter(({ at }) => [at].flat().map(whole).some(passes)).map(({ id }) => id);

async function fresh() {
  const index = createIndex({ filterable: { at: 'date', size: 'number' } });
  await index.add(DOCUMENTS);
  return index;
}

/** Release 4df6656 wrote those documents to `first`, and release aa817c9 compacted a copy of that to `merged`. */
function frozen(name, options = {}) {
  const folder = temporaryFolder();
  cpSync(new URL(`../compat/fractional-dates/${name}`, import.meta.url), folder, { recursive: true });
  return openIndex(folder, options);
}

describe.each([
  ['a new index', fresh],
  ['an index of the first release', () => frozen('first')],
  ['that index after a merge by the second', () => frozen('merged', { readOnly: true })],
  [
    'an export of that',
    () =>
      frozen('merged')
        .then((index) => index.export().finally(() => index.close()))
        .then(importIndex),
  ],
])('%s', (_, open) => {
  it('counts the dates of one millisecond as one facet value', async () => {
    await using index = await open();
    const { facets } = await index.search('', { facets: ['at'], where: { at: { gt: 2 } } });
    expect(facets.at).toEqual([
      { value: '2024-03-05T00:53:20.123Z', count: 2 },
      { value: '1970-01-01T00:00:00.007Z', count: 1 },
      { value: '2024-03-05T00:53:20.124Z', count: 1 },
    ]);
  });

  it('filters dates as whole milliseconds, and numbers as they are', async () => {
    await using index = await open();
    const passing = (at) => found(index, '', { where: { at }, limit: 20 });
    const others = Array.from({ length: 300 }, (_, at) => 100 + at);
    for (const [id, time] of TIMES.entries()) {
      const ms = whole(time);
      for (const at of [time, new Date(time).toISOString()]) {
        expect(await passing(at)).toEqual(idsWhere((other) => other === ms));
        expect(await passing({ in: [at, 1, ...others] })).toEqual(idsWhere((other) => other === ms || other === 1));
        expect(await passing({ gt: at, gte: -1 })).toEqual(idsWhere((other) => other > ms && other >= -1));
        expect(await passing({ lt: at, lte: 1 })).toEqual(idsWhere((other) => other < ms && other <= 1));
        expect(await passing({ gte: at })).toEqual(idsWhere((other) => other >= ms));
        expect(await passing({ lte: at })).toEqual(idsWhere((other) => other <= ms));
      }
      expect(await found(index, '', { where: { size: time } })).toEqual([id]);
    }
  });
});
