// One job of a Node system, in a process of its own. measure.py and peers/rust do the same in their languages.
//
// A job comes as JSON on standard input. With a `corpus`, it indexes that into `folder`. Then it runs its `passes`.
// The result is `{ indexing, passes }`, with each query's milliseconds and its hits as `[id, text]`.
//
// A driver in ../peers has `build(documents, folder, settings)` and `open(folder, settings)`, which gives a searcher.
// One that stays in memory has no `open`, and its `build` gives the searcher.
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { seconds, streamCorpus, textOf, timeEach } from '../timing.mjs';

const [CALLERS, MOST_CONCURRENT] = [32, 2000];

const job = await json(process.stdin);
const driver = await import(`../peers/${job.driver}.mjs`);
await driver.load?.(job.settings);
const built = {};

async function buildIn(name, documents) {
  mkdirSync(join(job.folder, name));
  built[name] = await driver.build(documents, join(job.folder, name), job.settings);
}

const open = (name) => driver.open?.(join(job.folder, name), job.settings) ?? built[name];

async function measureIndexing() {
  const documents = [];
  for await (const document of streamCorpus(dirname(job.corpus))) documents.push(document);
  await buildIn('warm', documents.slice(0, job.warmUpDocuments));
  const memoryBefore = process.memoryUsage.rss();
  const time = await seconds(() => buildIn('real', documents));
  // A server's driver times itself, and its memory is another process's.
  if (built.real?.seconds) return built.real;
  return { seconds: time, memoryBytes: process.resourceUsage().maxRSS * 1024 - memoryBefore };
}

/** Reading each hit's text is timed too, in case a system decodes it only then. */
async function ask(searcher, queries, match, mostMs) {
  const hits = [];
  const keep = (documents) => hits.push(documents.map((document) => [Number(document.id), textOf(document)]));
  const search = (query) => {
    const answer = searcher.search(query, match);
    return answer instanceof Promise ? answer.then(keep) : keep(answer);
  };
  return { times: await timeEach(queries, search, mostMs), hits };
}

async function concurrentRate(searcher, queries, match) {
  const caller = async (_, first) => {
    for (let at = first; at < queries.length; at += CALLERS) await searcher.searchLater(queries[at], match);
  };
  return queries.length / (await seconds(() => Promise.all(Array.from({ length: CALLERS }, caller))));
}

async function measurePass({ match, queries, warmUp, mostMs, isConcurrent }) {
  if (warmUp.length > 0) {
    const small = await open('warm');
    await ask(small, warmUp, match, job.warmUpMs);
    await small.close?.();
  }
  const start = performance.now();
  const searcher = await open('real');
  const openMs = driver.open && performance.now() - start;
  const first = await ask(searcher, queries, match, mostMs);
  const { times: repeated } = await ask(searcher, queries, match, job.warmUpMs);
  const concurrent =
    isConcurrent && searcher.searchLater
      ? await concurrentRate(searcher, queries.slice(0, MOST_CONCURRENT), match)
      : undefined;
  await searcher.close?.();
  return { openMs, ...first, repeated, concurrent };
}

const result = { indexing: job.corpus && (await measureIndexing()), passes: [] };
for (const pass of job.passes) result.passes.push(await measurePass(pass));
console.log(JSON.stringify(result));
