// The measure of name lookup, which `npm run quality` and the names study share.
// A catalogue is a folder with records.jsonl, of { id, name, text, popularity }, and queries.jsonl, of
// { kind, text, id }. A query succeeds if the first hit has the name of record `id`, ignoring case and accents.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from './timing.mjs';

export const KINDS = ['exact', 'rare', 'prefix', 'typo', 'typo-prefix', 'joined'];
export const FIELD_WEIGHTS = { name: 3, text: 1 };

export const plainName = (name) => name.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

/** What a search box holds after each keystroke. */
export const prefixesOf = (text) => Array.from([...text], (_, at) => [...text].slice(0, at + 1).join(''));

function readLines(path) {
  const lines = readFileSync(path, 'utf8').trim().split('\n');
  return lines.map((line) => JSON.parse(line));
}

export function loadCatalogue(folder) {
  const records = readLines(join(folder, 'records.jsonl'));
  return {
    records: records.map(({ id, name, text, popularity }) => ({ id, name, text, popularity })),
    queries: readLines(join(folder, 'queries.jsonl')),
  };
}

/** Per cent of successes for each kind, and the mean of the kinds. `firstId` gives the id of a query's first hit. */
export async function successAtOne({ records, queries }, firstId) {
  const names = new Map(records.map(({ id, name }) => [id, plainName(name)]));
  const figures = {};
  for (const kind of KINDS) {
    const asked = queries.filter((query) => query.kind === kind);
    if (asked.length === 0) throw new Error(`The catalogue has no query of the kind ${kind}`);
    let successes = 0;
    for (const { text, id } of asked) {
      if (!names.has(id)) throw new Error(`The query "${text}" wants record ${id}, which is not in the catalogue`);
      if (names.get(await firstId(text)) === names.get(id)) successes++;
    }
    figures[kind] = (100 * successes) / asked.length;
  }
  return { ...figures, mean: sum(Object.values(figures)) / KINDS.length };
}

/** Indexes the records with some build's `createIndex`. Both searches give the id of the first hit. */
export async function numenLookup(createIndex, records) {
  const index = createIndex({ fields: FIELD_WEIGHTS, filterable: { popularity: 'number' } });
  await index.add(records);
  await index.commit();
  const searchWith = (options) => (text) => index.searchSync(text, options).hits[0]?.id;
  return {
    plain: searchWith({ prefix: true }),
    popularity: searchWith({ prefix: true, boost: { popularity: 1 } }),
    close: () => index.close(),
  };
}

export const toOneDecimal = (figures) =>
  Object.fromEntries(Object.entries(figures).map(([kind, figure]) => [kind, Number(figure.toFixed(1))]));
