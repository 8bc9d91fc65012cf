// Each workload is written once to .cache, as corpus.jsonl and queries.json, so that every system reads the same bytes.
import { createWriteStream, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';
import { loadDataset } from '../dist/evaluation.js';
import { SeededCorpus } from '../src/cli/seeded-corpus.ts';

export const CACHE = fileURLToPath(new URL('.cache', import.meta.url));
const WORDNET = '/usr/share/wordnet';
const FORTUNES = '/usr/share/games/fortunes/ru';
const QUERY_COUNT = 1000;

export function collectionPath(name) {
  if (!process.env.NUMEN_DATA) throw new Error('NUMEN_DATA is not set');
  return join(process.env.NUMEN_DATA, name);
}

export function* seededTexts(count) {
  const corpus = new SeededCorpus(1);
  for (let made = 0; made < count; made++) yield corpus.text();
}

export function seededQueries() {
  const corpus = new SeededCorpus(2);
  return Array.from({ length: QUERY_COUNT }, () => corpus.query());
}

/** Swaps two letters in every second word of five letters or more. */
function misspelt(queries) {
  let seen = 0;
  const swap = (word) => {
    const at = 1 + (seen++ % (word.length - 2));
    return seen % 2 ? word : word.slice(0, at) + word[at + 1] + word[at] + word.slice(at + 2);
  };
  return queries.map((query) => query.replace(/\p{L}{5,}/gu, swap));
}

/** Queries of two to five words in a row, from records spread over the corpus. */
function withOwnQueries(texts, language) {
  const queries = Array.from({ length: QUERY_COUNT }, (_, at) => {
    const words = texts[Math.floor((at * texts.length) / QUERY_COUNT)].match(/\p{L}+/gu) ?? ['none'];
    const first = at % Math.max(1, words.length - 4);
    return words.slice(first, first + 2 + (at % 4)).join(' ');
  });
  return { texts, queries, language };
}

async function collection(name, typoFile) {
  const { documents, queries } = await loadDataset(collectionPath(name));
  const typos = typoFile && (await loadDataset(collectionPath(name), { queries: typoFile })).queries;
  const textsOf = (passages) => passages?.map(({ text }) => text);
  return { texts: textsOf(documents), queries: textsOf(queries), typos: textsOf(typos), judged: Boolean(typoFile) };
}

function glosses() {
  const lines = ['noun', 'verb', 'adj', 'adv'].flatMap((part) =>
    readFileSync(`${WORDNET}/data.${part}`, 'utf8').split('\n'),
  );
  return withOwnQueries(lines.flatMap((line) => line.split(' | ')[1]?.trim() ?? []));
}

function quotations() {
  const files = readdirSync(FORTUNES).filter((name) => !/\.(dat|u8)$/.test(name));
  const texts = files.sort().flatMap((name) => readFileSync(join(FORTUNES, name), 'utf8').split(/^%\s*$/m));
  return withOwnQueries(texts.map((text) => text.trim()).filter(Boolean), 'russian');
}

const seeded = (count) => () => ({ texts: seededTexts(count), queries: seededQueries() });

export const WORKLOADS = {
  limit: { title: 'LIMIT (rebuilt)', load: () => collection('limit-rebuilt') },
  scifact: { title: 'SciFact', load: () => collection('scifact', 'queries-typos.jsonl') },
  wordnet: { title: 'WordNet glosses', load: glosses },
  russian: { title: 'Russian quotations', load: quotations },
  '100k': { title: 'Seeded, 100,000', load: seeded(100_000) },
  '1m': { title: 'Seeded, 1 million', load: seeded(1_000_000), only: ['numen', 'fts5-porter', 'tantivy'] },
};

/** The folder of a workload. It throws if the source is not on this machine. */
export async function prepare(name) {
  const folder = join(CACHE, name);
  if (existsSync(join(folder, 'queries.json'))) return folder;
  const {
    texts,
    queries,
    typos = misspelt(queries),
    language = 'english',
    judged = false,
  } = await WORKLOADS[name].load();
  const size = { documents: 0, bytes: 0 };
  function* lines() {
    for (const text of texts) {
      size.bytes += Buffer.byteLength(text);
      yield `${JSON.stringify({ id: size.documents++, text })}\n`;
    }
  }
  mkdirSync(folder, { recursive: true });
  await pipeline(lines, createWriteStream(join(folder, 'corpus.jsonl')));
  writeFileSync(join(folder, 'queries.json'), JSON.stringify({ ...size, language, judged, queries, typos }));
  return folder;
}
