// A service's index, GCIDE eight times over with values to filter and sort by, and the requests that it gets.
import { streamCorpus } from '../timing.mjs';

export const COPIES = 8;
export const SERVICE_OPTIONS = {
  fields: ['text'],
  filterable: { date: 'date', price: 'number', brand: 'keyword', code: 'keyword' },
};
const [FIRST_DATE, MINUTE] = [Date.UTC(2020, 0, 1), 60_000];
/** Commonest first, as first letters of English words. */
const LETTERS = 'tasoipcwbfm';
export const CALLS = LETTERS.length;

/** The date rises with the id, prices are scattered from 0 to 1,000, there are 199 brands, and the code is unique. */
export const serviceDocument = (id, text) => ({
  id,
  text,
  date: FIRST_DATE + id * MINUTE,
  price: ((id * 7919) % 100_000) / 100,
  brand: `brand${(id * 31) % 199}`,
  code: `item-${((id * 2_654_435_761) % 2 ** 32).toString(36)}`,
});

export async function* serviceDocuments(source) {
  let id = 0;
  for (let copy = 0; copy < COPIES; copy++) {
    for await (const { text } of streamCorpus(source)) yield serviceDocument(id++, text);
  }
}

/**
 * `ask` gives a list of what was found. No two calls are alike, so that a kept answer cannot stand in for the work:
 * each has other words, other bounds or a deeper page. `floor` and `goal` are speed-ups over the release, in `judged`.
 */
export const REQUESTS = {
  range: {
    title: 'The first range filter after opening',
    judged: 'firstMs',
    ask: async (index, call, queries) =>
      (await index.search(queries[call], { where: { price: { gte: call * 50, lt: call * 50 + 400 } } })).hits,
  },
  newest: {
    title: 'Blank query, newest first',
    ask: async (index, call) => (await index.search('', { sort: { date: 'desc' }, offset: call })).hits,
  },
  cheapest: {
    title: '`the`, cheapest first',
    ask: async (index, call) => (await index.search('the', { sort: { price: 'asc' }, offset: call })).hits,
  },
  prefix: {
    title: 'A one-letter `prefix`',
    floor: 6,
    goal: 40,
    ask: async (index, call) => (await index.search(LETTERS[call], { prefix: true })).hits,
  },
  suggest: { title: '`suggest` for one letter', ask: (index, call) => index.suggest(LETTERS[call]) },
  phrase: {
    title: 'The phrase `"of the"`',
    ask: async (index, call) => (await index.search('"of the"', { syntax: true, offset: call })).hits,
  },
  facet: {
    title: 'A facet on a unique field',
    ask: async (index, call) => (await index.search('', { facets: { code: { limit: 10 + call } } })).facets.code,
  },
};
