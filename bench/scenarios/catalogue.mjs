// What a catalogue's requests cost beside a plain search, and updates of a price beside Meilisearch.
// Arguments choose among million, nearest, updates and alter. It needs NUMEN_DATA, dict-gcide and MEILISEARCH.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openIndex } from '../../dist/index.js';
import { SERVICE_OPTIONS, serviceDocuments } from '../large/service.mjs';
import { FIELD_WEIGHTS } from '../name-lookup.mjs';
import { startServer } from '../peers/meilisearch-server.mjs';
import { describeWorkload, longestStall, median, percentile, seconds, sum } from '../timing.mjs';
import { collectionPath, prepare } from '../workloads.mjs';

const [UPDATES, MEILISEARCH_BATCH, VARIANTS] = [10_000, 100, 5];
const RANGES = Object.fromEntries(
  [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].map((at) => [`r${at}`, { gte: at * 100, lt: at * 100 + 100 }]),
);

const scratch = mkdtempSync(join(tmpdir(), 'numen-catalogue-'));
process.once('exit', () => rmSync(scratch, { recursive: true, force: true }));
const rounded = (value) => Number(value.toPrecision(3));

function readLines(collection, name) {
  const lines = readFileSync(join(collectionPath(collection), name), 'utf8').trim();
  return lines.split('\n').map((line) => JSON.parse(line));
}

async function reopened(name, options, documents) {
  const index = await openIndex(join(scratch, name), options);
  await index.add(documents);
  await index.close();
  return openIndex(join(scratch, name));
}

/**
 * The first request is the plain one, which counts as at least 1 ms. Each has a reader of its own, so that none gains
 * from the words that another has looked up, and they take turns query by query.
 */
async function compare(name, queries, requests) {
  const entries = [];
  for (const [title, ask] of Object.entries(requests))
    entries.push({ title, ask, index: await openIndex(join(scratch, name), { readOnly: true }), times: [], stall: 0 });
  for (const [at, query] of queries.entries()) {
    for (const entry of entries) {
      const call = async () => entry.times.push(1000 * (await seconds(() => entry.ask(entry.index, query, at))));
      entry.stall = Math.max(entry.stall, await longestStall(call));
    }
  }
  const plain = Math.max(1, median(entries[0].times));
  const rowOf = ({ times, stall }) => ({
    'first, ms': rounded(times[0]),
    'median, ms': rounded(median(times)),
    'mean of the rest, ms': rounded(sum(times.slice(1)) / (times.length - 1)),
    'p99, ms': rounded(percentile(times, 0.99)),
    'median over plain': rounded(median(times) / plain),
    'longest stall, ms': rounded(stall),
  });
  console.table(Object.fromEntries(entries.map((entry) => [entry.title, rowOf(entry)])));
  await Promise.all(entries.map(({ index }) => index.close()));
}

let million;
/** The service's documents, where each product has five variants that lie far apart. */
async function openMillion() {
  const source = await prepare('gcide');
  const { documents, queries } = describeWorkload(source);
  async function* variants() {
    const products = Math.ceil((documents * 8) / VARIANTS);
    for await (const item of serviceDocuments(source)) yield { ...item, product: `p${item.id % products}` };
  }
  const filterable = { ...SERVICE_OPTIONS.filterable, product: 'keyword' };
  million ??= { index: await reopened('million', { ...SERVICE_OPTIONS, filterable }, variants()), queries };
  return million;
}

const PARTS = {
  async million() {
    const { queries } = await openMillion();
    const searchWith = (options) => (index, query) => index.search(query, { count: true, ...options });
    await compare('million', queries, {
      'A search with count': searchWith({}),
      'and distinct': searchWith({ distinct: 'product' }),
      'and ten ranges with stats': searchWith({ facets: { price: { ranges: RANGES } }, stats: ['price'] }),
    });
  },

  async nearest() {
    const records = readLines('names-cities', 'records.jsonl');
    await (await reopened('cities', { fields: FIELD_WEIGHTS, filterable: { place: 'point' } }, records)).close();
    const queries = readLines('names-cities', 'queries.jsonl').map(({ text }) => text);
    const nearTown = (at) => ({ sort: { place: { near: records[(at * 7919) % records.length].place } } });
    // Evenly over the sphere, so mostly at sea.
    const anywhere = (at) => ({
      lat: (Math.asin(((at * 0.618034) % 1) * 2 - 1) * 180) / Math.PI,
      lon: ((at * 271.77) % 360) - 180,
    });
    await compare('cities', queries, {
      'A search with count': (index, query) => index.search(query, { count: true }),
      'The ten nearest to a town': (index, _, at) => index.search('', nearTown(at)),
      'The ten nearest to any place': (index, _, at) => index.search('', { sort: { place: { near: anywhere(at) } } }),
      'The ten nearest matches': (index, query, at) => index.search(query, nearTown(at)),
    });
  },

  /** Both make their writes durable by the hundred. Meilisearch shows them only then. */
  async updates() {
    const records = readLines('names-debian', 'records.jsonl').map((record) => ({
      ...record,
      price: record.id % 1000,
    }));
    const queries = readLines('names-debian', 'queries.jsonl').map(({ text }) => text);
    const patchOf = (at) => ({ id: (at * 7919) % records.length, price: 1000 + at });
    async function timeUpdates(update, search, endBatch) {
      return seconds(async () => {
        for (let at = 0; at < UPDATES; at++) {
          await update(patchOf(at));
          if ((at + 1) % MEILISEARCH_BATCH === 0) await endBatch();
          await search(queries[at % queries.length]);
        }
      });
    }
    const index = await reopened('debian', { fields: FIELD_WEIGHTS, filterable: { price: 'number' } }, records);
    const ours = await timeUpdates(
      (patch) => index.update(patch),
      (query) => index.search(query, { prefix: true }),
      () => index.commit(),
    );
    const { total } = await index.search('', { where: { price: { gte: 1000 } }, count: true });
    await index.close();

    const { call, change, stop } = await startServer(mkdtempSync(join(scratch, 'meilisearch-')), 2);
    await change('PATCH', '/settings', {
      searchableAttributes: ['name', 'text'],
      filterableAttributes: ['price'],
      pagination: { maxTotalHits: UPDATES },
    });
    await change('POST', '/documents?primaryKey=id', records);
    const batch = [];
    const theirs = await timeUpdates(
      (patch) => batch.push(patch),
      (q) => call('POST', '/search', { q, limit: 10 }),
      () => change('PUT', '/documents', batch.splice(0)),
    );
    const { totalHits } = await call('POST', '/search', { filter: 'price >= 1000', page: 1 });
    await stop();
    if (total !== UPDATES || totalHits !== UPDATES) throw new Error(`${total} and ${totalHits} prices have changed`);
    console.table({ NUMEN: { seconds: rounded(ours) }, Meilisearch: { seconds: rounded(theirs) } });
  },

  /** A caller updates and searches all the while, with a pause of 5 ms between its requests. */
  async alter() {
    const { index, queries } = await openMillion();
    const { filterable } = index.info().options;
    const changes = {
      '50,000 synonyms': { synonyms: Array.from({ length: 50_000 }, (_, at) => [`first${at}`, `second${at}`]) },
      'A filterable field': { filterable: { ...filterable, id: 'number' } },
      'A searched field': { fields: ['text', 'brand'] },
    };
    const rows = {};
    for (const [title, change] of Object.entries(changes)) {
      const waits = [];
      let took;
      const stall = await longestStall(async () => {
        const altering = seconds(() => index.alter(change)).then((time) => {
          took = time;
        });
        while (took === undefined) {
          waits.push(await seconds(() => index.update({ id: waits.length * 97, price: 1 })));
          await index.search(queries[waits.length % queries.length]);
          await new Promise((resolve) => setTimeout(resolve, 5));
        }
        await altering;
      });
      rows[title] = {
        seconds: rounded(took),
        updates: waits.length,
        'slowest update, ms': rounded(1000 * Math.max(...waits)),
        'longest stall, ms': rounded(stall),
      };
    }
    console.table(rows);
  },
};

for (const part of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) await PARTS[part]();
await million?.index.close();
