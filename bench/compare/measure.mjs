// One round of one Node system on one workload, in a process of its own. measure.py does the same for Python.
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { folderBytes, median, percentile, perSecond, readWorkload, seconds, sum, timeEach } from './timing.mjs';

const [file, variant, workload, scratch, wantsHits] = process.argv.slice(2);
const { build } = await import(`./peers/${file}.mjs`);
const { documents, queries, typos, language } = await readWorkload(workload);
const STEADY_TIME = 1000;
const BUILD_SECONDS = 1.5;

function buildIn(name, items) {
  mkdirSync(join(scratch, name));
  return build(items, join(scratch, name), { variant, language });
}

/** The first pass, and then passes for a second more. A system too slow to finish one has only the first. */
async function queryRound(texts, search) {
  const first = await timeEach(texts, search);
  let steady = [];
  while (first.length === texts.length && sum(steady) < STEADY_TIME)
    steady = steady.concat(await timeEach(texts, search, STEADY_TIME));
  if (steady.length === 0) steady = first;
  return {
    first: perSecond(first),
    steady: perSecond(steady),
    p50: percentile(steady, 0.5),
    p99: percentile(steady, 0.99),
  };
}

async function rateOf(count, action) {
  const times = [];
  while (sum(times) < 0.5) times.push(await seconds(action));
  return (count * times.length) / sum(times);
}

// A small index warms the compiler, and none of the caches of the real one.
const warm = await buildIn('warm', documents.slice(0, 2000));
for (let pass = 0; pass < 3; pass++) await timeEach([...queries, ...typos], warm.search, 200);
await warm.close?.();

const result = {};
const memoryBefore = process.memoryUsage.rss();
const builds = [];
let index;
// A build that takes a moment is repeated, since one timing of it would be mostly noise.
while (sum(builds) < BUILD_SECONDS) {
  await index?.close?.();
  rmSync(join(scratch, 'real'), { recursive: true, force: true });
  builds.push(
    await seconds(async () => {
      index = await buildIn('real', documents);
    }),
  );
  result.memoryBytes ??= process.resourceUsage().maxRSS * 1024 - memoryBefore;
}
result.indexSeconds = median(builds);
result.clean = await queryRound(queries, index.search);
if (index.correctsTypos) {
  // Each on the index opened anew, so that neither finds the words that the other looked up.
  const [clean, misspelt] = [await index.reopen(), await index.reopen()];
  result.typos = { clean: await queryRound(queries, clean.search), misspelt: await queryRound(typos, misspelt.search) };
}
if (index.searchMany) result.batched = await rateOf(queries.length, () => index.searchMany(queries));
if (index.searchLater) {
  const client = async (_, first) => {
    for (let at = first; at < queries.length; at += 32) await index.searchLater(queries[at]);
  };
  result.concurrent = await rateOf(queries.length, () => Promise.all(Array.from({ length: 32 }, client)));
}

if (wantsHits) {
  result.hits = [];
  for (const query of [...queries, ...typos]) result.hits.push(await index.search(query));
  for (const query of index.searchFuzzily ? typos : []) result.hits.push(await index.searchFuzzily(query));
}
await index.close?.();
if (index.reopen) {
  result.diskBytes = folderBytes(join(scratch, 'real'));
  result.reopenSeconds = await seconds(async () => (await index.reopen()).search(queries[0]));
}
console.log(JSON.stringify(result));
