// Each workload is written once to .cache, as corpus.jsonl and workload.json, so that every system reads the same bytes.
import { createWriteStream, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { loadDataset } from '../dist/evaluation.js';
import { SeededCorpus } from '../src/cli/seeded-corpus.ts';
import { FIELD_WEIGHTS, loadCatalogue, prefixesOf } from './name-lookup.mjs';
import { textOf, WARM_UP } from './timing.mjs';

export const CACHE = fileURLToPath(new URL('.cache', import.meta.url));
const DICTIONARIES = '/usr/share/dictd';
const FORTUNES = '/usr/share/games/fortunes/ru';
const QUERY_COUNT = 1000;
/** The first queries of the log warm a process, and the others are timed. */
const LOG_WARM_UP = 2000;
/** One query of the catalogue in this many is typed, so that the slow systems finish a pass too. */
const TYPED_STRIDE = 10;

export function collectionPath(name) {
  if (!process.env.NUMEN_DATA) throw new Error('NUMEN_DATA is not set');
  return join(process.env.NUMEN_DATA, name);
}

/** Real web searches, with their misspellings. */
export const queryLog = () => JSON.parse(readFileSync(join(collectionPath('query-log'), 'queries.json'), 'utf8'));

export function* seededTexts(count) {
  const corpus = new SeededCorpus(1);
  for (let made = 0; made < count; made++) yield corpus.text();
}

export function seededQueries(seed = 2) {
  const corpus = new SeededCorpus(seed);
  return Array.from({ length: QUERY_COUNT }, () => corpus.query());
}

export const distinct = (items) => [...new Set(items)];

function* asRecords(texts) {
  for (const text of texts) yield { text };
}

/** Queries of two to five words in a row, from texts spread over the corpus. */
function queriesFrom(texts, count) {
  const queries = Array.from({ length: count }, (_, at) => {
    const words = texts[Math.floor((at * texts.length) / count)].match(/\p{L}+/gu) ?? ['none'];
    const first = at % Math.max(1, words.length - 4);
    return words.slice(first, first + 2 + (at % 4)).join(' ');
  });
  return distinct(queries);
}

/** Each line of dictd's index is a headword, and its entry's offset and length in base 64. Headwords share entries. */
function dictionary(name, copies = 1) {
  const digits = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
  const numberOf = (text) => [...text].reduce((value, digit) => value * 64 + digits.indexOf(digit), 0);
  const lines = readFileSync(`${DICTIONARIES}/${name}.index`, 'utf8').trim().split('\n');
  const lengths = new Map(lines.map((line) => line.split('\t').slice(1).map(numberOf)));
  const bytes = gunzipSync(readFileSync(`${DICTIONARIES}/${name}.dict.dz`));
  const entries = [...lengths].sort(([a], [b]) => a - b).map(([at, length]) => bytes.toString('utf8', at, at + length));
  const texts = entries.map((entry) => entry.replace(/\s+/g, ' ').trim());
  const log = queryLog();
  return {
    records: asRecords(Array(copies).fill(texts).flat()),
    queries: log.slice(LOG_WARM_UP),
    warmUp: log.slice(0, LOG_WARM_UP),
  };
}

async function collection(name, typoFile) {
  const { documents, queries } = await loadDataset(collectionPath(name));
  const textsOf = (passages) => passages.map(({ text }) => text);
  const records = asRecords(textsOf(documents));
  if (!typoFile) return { records, queries: distinct(textsOf(queries)) };
  const typos = textsOf((await loadDataset(collectionPath(name), { queries: typoFile })).queries);
  return { records, queries: textsOf(queries), typos };
}

function quotations() {
  const files = readdirSync(FORTUNES).filter((name) => !/\.(dat|u8)$/.test(name));
  const pieces = files.sort().flatMap((name) => readFileSync(join(FORTUNES, name), 'utf8').split(/^%\s*$/m));
  const texts = pieces.map((text) => text.trim()).filter(Boolean);
  return { records: asRecords(texts), queries: queriesFrom(texts, QUERY_COUNT), language: 'russian' };
}

function keystrokes() {
  const { records, queries } = loadCatalogue(collectionPath('names-debian'));
  const typed = (texts) => distinct(texts.flatMap(prefixesOf));
  return {
    records: records.map(({ name, text }) => ({ name, text })),
    fields: FIELD_WEIGHTS,
    queries: typed(queries.filter((_, at) => at % TYPED_STRIDE === 0).map(({ text }) => text)),
    warmUp: typed(records.slice(0, WARM_UP.documents).map(({ name }) => name)),
  };
}

/**
 * `kinds` are the passes of compare/rounds.mjs. The first is the workload's main one. With `warmsInPlace`, the
 * warm-up searches the real index. `systems` limits it to those.
 */
export const WORKLOADS = {
  gcide: {
    title: 'GCIDE',
    load: () => dictionary('gcide'),
    kinds: ['any', 'all', 'phrase', 'strict', 'fuzzy', 'cold'],
    warmsInPlace: true,
  },
  gcide8: {
    title: 'GCIDE eight times over',
    load: () => dictionary('gcide', 8),
    kinds: ['any'],
    warmsInPlace: true,
    systems: ['numen', 'release', 'tantivy', 'seekstorm'],
  },
  wordnet: {
    title: 'WordNet',
    load: () => dictionary('wn'),
    kinds: ['any'],
    warmsInPlace: true,
    systems: ['numen', 'release', 'tantivy', 'tantivy-words', 'fts5-porter'],
  },
  limit: { title: 'LIMIT (rebuilt)', load: () => collection('limit-rebuilt'), kinds: ['any'] },
  scifact: {
    title: 'SciFact',
    load: () => collection('scifact', 'queries-typos.jsonl'),
    kinds: ['any', 'typos', 'fuzzy-typos'],
    judgedBy: 'scifact',
  },
  russian: { title: 'Russian quotations', load: quotations, kinds: ['any'] },
  names: { title: 'Debian names', load: keystrokes, kinds: ['keystrokes'] },
};

/** What the studies read beside those. */
const CORPORA = {
  ...WORKLOADS,
  '1m': { load: () => ({ records: asRecords(seededTexts(1_000_000)), queries: seededQueries() }) },
};

/** The folder of a workload, cut to its first `most` documents. It throws if the source is not on this machine. */
export async function prepare(name, most) {
  const folder = join(CACHE, 'workloads', most ? `${name}-${most}` : name);
  if (existsSync(join(folder, 'workload.json'))) return folder;
  const { records, ...about } = await CORPORA[name].load();
  const size = { documents: 0, bytes: 0 };
  const firstTexts = [];
  function* lines() {
    for (const record of records) {
      if (size.documents === most) return;
      if (size.documents < WARM_UP.documents) firstTexts.push(record.text);
      size.bytes += Buffer.byteLength(textOf(record));
      yield `${JSON.stringify({ id: size.documents++, ...record })}\n`;
    }
  }
  mkdirSync(folder, { recursive: true });
  await pipeline(lines, createWriteStream(join(folder, 'corpus.jsonl')));
  const measured = new Set(about.queries);
  const warmUp = (about.warmUp ?? queriesFrom(firstTexts, WARM_UP.queries)).filter((query) => !measured.has(query));
  const workload = { language: 'english', ...about, ...size, warmUp: warmUp.slice(0, WARM_UP.queries) };
  writeFileSync(join(folder, 'workload.json'), JSON.stringify(workload));
  return folder;
}
