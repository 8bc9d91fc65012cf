// In Chromium, on names-debian: each library loads its own saved form and is typed into. docs/benchmark-tables.md has the method.
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { ROOT } from '../../scripts/addon.mjs';
import { bundleOf, launchChromium, serve } from '../../test/browser/chromium.mjs';
import { loadCatalogue, prefixesOf } from '../name-lookup.mjs';
import { median, mediansOf, percentile } from '../timing.mjs';
import { collectionPath } from '../workloads.mjs';

const SYSTEMS = ['numen', 'minisearch', 'flexsearch', 'orama'];
const [ROUNDS, TYPING_MS] = [3, 10_000];
/** A new browser's other processes keep two cores busy for a while after its page has loaded. */
const SETTLING_MS = 3000;

const { records, queries } = loadCatalogue(collectionPath('names-debian'));
const documents = records.map(({ id, name, text }) => ({ id, name, text }));
const keystrokes = queries.filter((_, at) => at % 10 === 0).flatMap(({ text }) => prefixesOf(text));
const firstQuery = queries.find(({ kind }) => kind === 'exact').text;

/** Node saves the index with the addon, and the page loads it with the build for browsers. */
const browserBuild = {
  name: 'browser-build',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\.\..*dist\/index\.js$/ }, () => ({ path: `${ROOT}dist/browser/index.js` })),
};

async function prepare(system) {
  const path = fileURLToPath(new URL(`../peers/browser/${system}.mjs`, import.meta.url));
  const saved = Buffer.from(await (await import(path)).save(documents));
  const contents = `import { load } from ${JSON.stringify(path)}; globalThis.load = load;`;
  const script = await bundleOf(contents, { minify: true, charset: 'utf8', plugins: [browserBuild] });
  const sizes = {
    scriptKB: gzipSync(script).length / 1e3,
    savedMB: saved.length / 1e6,
    gzippedMB: gzipSync(saved).length / 1e6,
  };
  return {
    system,
    sizes,
    rounds: [],
    server: await serve(
      new Map([
        ['app.js', script],
        ['saved', saved],
      ]),
    ),
  };
}

/** The heap and the array buffers, after a collection. */
async function memoryOf(session) {
  await session.send('HeapProfiler.collectGarbage');
  const { usedSize, backingStorageSize } = await session.send('Runtime.getHeapUsage');
  return usedSize + backingStorageSize;
}

async function timeFirstHit(query) {
  const bytes = await (await fetch('saved')).arrayBuffer();
  const start = performance.now();
  globalThis.search = await load(bytes);
  const [first] = await search(query);
  if (!first?.name) throw new Error(`Nothing was found for ${query}`);
  return performance.now() - start;
}

async function timeTyping(typed, limit) {
  const [times, end] = [[], performance.now() + limit];
  for (const query of typed) {
    const start = performance.now();
    await search(query);
    times.push(performance.now() - start);
    if (performance.now() > end) break;
  }
  return times;
}

async function measure(url) {
  const browser = await launchChromium();
  const page = await browser.newPage();
  await page.goto(url);
  await sleep(SETTLING_MS);
  const session = await page.createCDPSession();
  const before = await memoryOf(session);
  const firstHitMs = await page.evaluate(timeFirstHit, firstQuery);
  const times = await page.evaluate(timeTyping, keystrokes, TYPING_MS);
  const memoryMB = ((await memoryOf(session)) - before) / 1e6;
  await browser.close();
  return { firstHitMs, memoryMB, p50Ms: median(times), p99Ms: percentile(times, 0.99), keystrokes: times.length };
}

const library = await bundleOf("export { createIndex, importIndex } from 'numen-search';", {
  minify: true,
  charset: 'utf8',
});
console.log(
  `createIndex and importIndex: ${gzipSync(library, { level: 9 }).length / 1e3} KB. The floor is 110, and the goal 60`,
);

const entries = [];
for (const system of SYSTEMS) entries.push(await prepare(system));
for (let round = 0; round < ROUNDS; round++) {
  for (const { server, rounds } of entries) rounds.push(await measure(server.url));
}
for (const { server } of entries) server.close();
console.table(
  Object.fromEntries(
    entries.map(({ system, sizes, rounds }) => [system, { ...mediansOf([sizes]), ...mediansOf(rounds) }]),
  ),
);
