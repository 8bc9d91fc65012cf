import { expect, it, vi } from 'vitest';
import { createIndex } from '../../src/index.js';
import { MemoryRecords } from '../../src/storage/records/records.js';
import { writeColumn } from '../../src/storage/values/column-writer.js';
import { found } from '../support/index.js';

const TIMES = [-2.5, -2, -1.5, -0.5, 0, 0.5, 1, 1.5, 2, 1709600000123.456, 1709600000123.9, 1709600000124];
const whole = (time) => new Date(time).getTime();
const idsWhere = (passes) => [...TIMES.keys()].filter((id) => passes(whole(TIMES[id])));

async function indexOfTimes(keepsFractions) {
  const index = createIndex({ filterable: { at: 'date' } });
  await index.add(TIMES.map((at, id) => ({ id, at })));
  if (!keepsFractions) return index;
  // The doc values that the first release wrote for these documents.
  const column = vi.spyOn(MemoryRecords.prototype, 'column').mockReturnValue(writeColumn(TIMES));
  await index.search('', { where: { at: null } });
  const { calls } = column.mock;
  column.mockRestore();
  expect(calls).toHaveLength(1);
  return index;
}

it('counts the dates of one millisecond as one facet value', async () => {
  const { facets } = await (await indexOfTimes(false)).search('', { facets: ['at'], where: { at: { gt: 2 } } });
  expect(facets.at).toContainEqual({ value: '2024-03-05T00:53:20.123Z', count: 2 });
});

it.each([false, true])('filters dates as whole milliseconds, where the index holds fractions: %s', async (isOld) => {
  const index = await indexOfTimes(isOld);
  const passing = (at) => found(index, '', { where: { at }, limit: 20 });
  for (const time of TIMES) {
    const ms = whole(time);
    for (const at of [time, new Date(time).toISOString()]) {
      expect(await passing(at)).toEqual(idsWhere((other) => other === ms));
      expect(await passing({ in: [at, 1] })).toEqual(idsWhere((other) => other === ms || other === 1));
      expect(await passing({ gt: at, gte: -1 })).toEqual(idsWhere((other) => other > ms && other >= -1));
      expect(await passing({ lt: at, lte: 1 })).toEqual(idsWhere((other) => other < ms && other <= 1));
      expect(await passing({ gte: at })).toEqual(idsWhere((other) => other >= ms));
      expect(await passing({ lte: at })).toEqual(idsWhere((other) => other <= ms));
    }
  }
});
