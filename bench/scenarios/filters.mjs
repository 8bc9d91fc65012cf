// Filters, totals and facets on a million documents, beside Orama and SQLite FTS5 on a tenth of them.
import { insertMultiple, search } from '@orama/orama';
import { createIndex } from '../../dist/index.js';
import { anyWord, createTable } from '../peers/fts5.mjs';
import { createDatabase } from '../peers/orama.mjs';
import { median, perSecond, timeEach } from '../timing.mjs';
import { seededQueries, seededTexts } from '../workloads.mjs';

const queries = seededQueries().slice(0, 300);
/** A price is spread evenly from 0 to 1,000, so a filter's bound is its share in thousandths. */
const BOUNDS = [undefined, 1, 100, 900];

function* products(count) {
  let id = 0;
  for (const text of seededTexts(count)) {
    yield {
      id: String(id),
      text,
      price: ((id * 7919) % 100_000) / 100,
      brand: `brand${(id * 31) % 199}`,
      colour: `colour${id % 11}`,
    };
    id++;
  }
}

async function numen(count) {
  const index = createIndex({
    fields: ['text'],
    filterable: { price: 'number', brand: 'keyword', colour: 'keyword' },
    store: false,
  });
  await index.add(products(count));
  return (options) => (query, lt) => index.searchSync(query, { ...options, where: lt && { price: { lt } } });
}

async function orama(count) {
  const database = createDatabase({ text: 'string', price: 'number', brand: 'enum', colour: 'enum' }, 'english');
  await insertMultiple(database, [...products(count)], count);
  return (term, lt) =>
    search(database, {
      term,
      properties: ['text'],
      threshold: 1,
      facets: { brand: {}, colour: {} },
      ...(lt && { where: { price: { lt } } }),
    });
}

/** One statement, so that the matches are found once. */
function sqlite(count) {
  const database = createTable(':memory:', 'porter unicode61');
  database.exec('CREATE TABLE products(id INTEGER PRIMARY KEY, price REAL, brand TEXT, colour TEXT); BEGIN');
  const inserts = ['texts(rowid, text) VALUES(@id, @text)', 'products VALUES(@id, @price, @brand, @colour)'].map(
    (rest) => database.prepare(`INSERT INTO ${rest}`),
  );
  for (const product of products(count)) for (const insert of inserts) insert.run(product);
  const facet = (name) =>
    `SELECT * FROM (SELECT ${name}, count(*) AS n FROM hits GROUP BY ${name} ORDER BY n DESC LIMIT 10)`;
  const select = database.exec('COMMIT').prepare(`
    WITH hits AS MATERIALIZED (
      SELECT id, brand, colour, bm25(texts) AS score FROM texts CROSS JOIN products ON id = texts.rowid
      WHERE texts MATCH ? AND price < ?)
    SELECT * FROM (SELECT id, score FROM hits ORDER BY score LIMIT 10)
    UNION ALL SELECT 'total', count(*) FROM hits UNION ALL ${facet('brand')} UNION ALL ${facet('colour')}`);
  return (query, lt = 1000) => select.all(anyWord(query, 'english'), lt);
}

const withOptions = await numen(1_000_000);
const systems = {
  'NUMEN, 1,000,000: hits alone': withOptions({}),
  'NUMEN, 1,000,000: count and facets': withOptions({ count: true, facets: ['brand', 'colour'] }),
  'Orama, 100,000: count and facets': await orama(100_000),
  'FTS5, 100,000: count and facets': sqlite(100_000),
};
const table = {};
for (const [name, run] of Object.entries(systems)) {
  const samples = BOUNDS.map(() => []);
  for (let round = 0; round < 3; round++) {
    for (const [at, bound] of BOUNDS.entries())
      samples[at].push(1000 / perSecond(await timeEach(queries, (query) => run(query, bound), 2000)));
  }
  table[name] = Object.fromEntries(
    BOUNDS.map((bound, at) => [bound ? `${bound / 10}%` : 'no filter', Number(median(samples[at]).toPrecision(3))]),
  );
}
console.log('Milliseconds a query');
console.table(table);
