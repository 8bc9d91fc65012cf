import fc from 'fast-check';
import { expect, it } from 'vitest';
import { client, contractRuns, indexOf } from '../support/backend.js';
import { expectFailure } from '../support/index.js';

const [QUARTER, HOUR, DAY] = [900_000, 3_600_000, 86_400_000];
const filterable = { added: 'date', price: 'number', tag: 'keyword' };
const facetOf = async (index, field, how, options = {}) =>
  (await index.search('', { ...options, facets: { [field]: how } })).facets[field];

/** Times at which clocks changed: by an hour, at midnight, by half an hour, and by a whole day. */
const CHANGES = [
  ['Europe/Berlin', '2024-03-31T01:00Z'],
  ['Europe/Berlin', '2024-10-27T01:00Z'],
  ['America/Sao_Paulo', '2017-10-15T03:00Z'],
  ['America/Sao_Paulo', '2018-02-18T02:00Z'],
  ['America/Havana', '2020-11-01T05:00Z'],
  ['Australia/Lord_Howe', '2024-04-06T15:00Z'],
  ['Pacific/Apia', '2011-12-30T10:00Z'],
  ['Asia/Kathmandu', '2023-12-31T18:15Z'],
  ['UTC', '1969-12-31T00:00Z'],
];

/** What the clocks of a zone show, down to a unit. Every time in a bucket has the same label. */
function labeller(timeZone, interval) {
  const format = new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'long' });
  return (time) => {
    const [day, clock, zone] = format.format(time).split(' ');
    const monday = Date.parse(day) - ((new Date(day).getUTCDay() + 6) % 7) * DAY;
    return { hour: day + clock.slice(0, 2) + zone, day, week: monday, month: day.slice(0, 7), year: day.slice(0, 4) }[
      interval
    ];
  };
}

it.each(client ? CHANGES.slice(1, 3) : CHANGES)('counts by the calendar of %s around %s', async (timeZone, change) => {
  const offsets = fc.sample(fc.array(fc.integer({ min: -400, max: 400 }), { maxLength: 2 }), { seed: 1, numRuns: 60 });
  const documents = offsets.map((own, id) => ({
    id,
    tag: `t${id % 7}`,
    added: own.map((quarters) => Date.parse(change) + quarters * QUARTER - (id % 2)),
  }));
  const single = documents.filter(({ added }) => added.length === 1);
  for (const [live, distinct] of [[documents], [single], [documents, 'tag']]) {
    const index = await indexOf([...live, { id: 'gone', added: 0 }], { filterable });
    await index.remove('gone');
    await index.commit();
    for (const interval of ['hour', 'day', 'week', 'month', 'year']) {
      const labelOf = labeller(timeZone, interval);
      const labelled = live.map(({ id, tag, added }) => ({ key: distinct ? tag : id, labels: added.map(labelOf) }));
      const buckets = await facetOf(index, 'added', { interval, timeZone }, { distinct });
      const starts = buckets.map(({ value }) => Date.parse(value));
      for (const [at, start] of starts.entries()) {
        expect(labelOf(start - 1)).not.toBe(labelOf(start));
        if (at > 0) expect(labelOf(start - 1)).toBe(labelOf(starts[at - 1]));
        expect(buckets[at].count).toBe(
          new Set(labelled.filter(({ labels }) => labels.includes(labelOf(start))).map(({ key }) => key)).size,
        );
      }
      const times = live.flatMap(({ added }) => added);
      expect([starts[0], starts.at(-1)].map(labelOf)).toEqual([Math.min(...times), Math.max(...times)].map(labelOf));
    }
  }
});

it('counts numbers by a width as whole cents would', async () => {
  const cents = fc.array(fc.integer({ min: -300, max: 300 }), { minLength: 1, maxLength: 30 });
  const property = fc.asyncProperty(cents, fc.constantFrom(10, 5, 30, 100, 250), async (all, width) => {
    const index = await indexOf(
      all.map((price, id) => ({ id, price: price / 100, tag: id % 3 ? 'a' : 'b' })),
      { filterable },
    );
    const buckets = all.filter((_, id) => id % 3 === 0).map((price) => Math.floor(price / width));
    const expected = [];
    for (let at = Math.min(...buckets); at <= Math.max(...buckets); at++)
      expected.push({ value: (at * width) / 100 + 0, count: buckets.filter((one) => one === at).length });
    expect(await facetOf(index.scope({ tag: 'b' }), 'price', { interval: width / 100 })).toEqual(expected);
  });
  await fc.assert(property, contractRuns(40));
});

it('has no buckets for no matches, and can leave out its own filter', async () => {
  const index = await indexOf(
    [
      { id: 1, added: '2024-01-31T23:30Z' },
      { id: 2, added: '2024-03-05' },
    ],
    { filterable },
  );
  const where = { added: { gt: '2025' } };
  expect(await facetOf(index, 'added', { interval: 'month' }, { where })).toEqual([]);
  expect(await facetOf(index, 'added', { interval: 'month', excludeOwnFilter: true }, { where })).toEqual([
    { value: '2024-01-01T00:00:00.000Z', count: 1 },
    { value: '2024-02-01T00:00:00.000Z', count: 0 },
    { value: '2024-03-01T00:00:00.000Z', count: 1 },
  ]);
});

it.each([-8.64e15, 8.64e15])('has a bucket for the date %d', async (added) => {
  const index = await indexOf([{ id: 1, added }], { filterable });
  for (const interval of ['hour', 'week', 'year'])
    expect(await facetOf(index, 'added', { interval, timeZone: 'America/Lima' })).toMatchObject([{ count: 1 }]);
});

it.each([
  ['added', { interval: 'hour' }, 'LIMIT_EXCEEDED', /facets.added, the interval "hour" gives more than 65536 buckets/],
  ['price', { interval: 1e-9 }, 'LIMIT_EXCEEDED', /more than 65536 buckets/],
  ['added', { interval: 'quarter' }, 'INVALID_OPTION', /interval must be one of 'hour'/],
  ['added', { interval: 'day', timeZone: 'Mars/Olympus' }, 'INVALID_OPTION', /timeZone must be a time zone/],
  ['added', { interval: 'day', limit: 3 }, 'INVALID_OPTION', /takes no limit/],
  ['price', { interval: 0 }, 'INVALID_OPTION', /a width above 0/],
  ['tag', { interval: 1 }, 'INVALID_QUERY', /needs a number or a date/],
])('refuses a facet of %s with %j', async (field, how, code, message) => {
  const index = await indexOf(
    [
      { id: 1, added: 0, price: 0 },
      { id: 2, added: 65536 * HOUR, price: 1 },
    ],
    { filterable },
  );
  await expectFailure(() => facetOf(index, field, how), code, message);
});
