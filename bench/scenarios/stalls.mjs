// How long the event loop and Node's thread pool wait while an index is hard at work. Each part has its own process.
// Arguments name the parts to run. NUMEN_BUILD names the `dist` folder of another build, to compare with.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { longestStall, median, seconds } from '../timing.mjs';
import { seededQueries, seededTexts } from '../workloads.mjs';

const { NUMEN_BUILD } = process.env;
const { createIndex, openIndex } = await import(
  NUMEN_BUILD ? pathToFileURL(join(NUMEN_BUILD, 'index.js')) : '../../dist/index.js'
);
const queries = seededQueries();
const seededDocuments = (count) => Array.from(seededTexts(count), (text, id) => ({ id, text }));
const longText = (length) => [...seededTexts(length / 400)].join(' ').slice(0, length);
/** Long enough that each takes some milliseconds. */
const heavyQuery = (at) =>
  Array.from({ length: 20 }, (_, word) => queries[(at * 20 + word) % queries.length]).join(' ');

async function watched(action) {
  globalThis.gc();
  const start = performance.now();
  const stallMs = await longestStall(action);
  return { ms: performance.now() - start, stallMs };
}

/** In MB. Buffers are freed some time after a collection. */
async function memoryInUse() {
  globalThis.gc();
  await sleep(100);
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 1e6;
}

async function reopened(folder, documents, options) {
  const writer = await openIndex(folder, options);
  await writer.add(documents);
  await writer.close();
  return openIndex(folder);
}

const largeIndex = (folder) => reopened(folder, seededDocuments(300_000), { fields: ['text'] });

async function unawaitedWrites(folder, pairs) {
  const index = await openIndex(folder, { filterable: { group: 'number' } });
  const pair = (id) => [index.remove({ where: { group: id } }), index.add({ id, group: id, text: `entry ${id}` })];
  // The stall includes this loop of calls, which cannot pause.
  let callsMs;
  const result = await watched(() => {
    const start = performance.now();
    const writes = Array.from({ length: pairs }, (_, id) => pair(id));
    callsMs = performance.now() - start;
    return Promise.all(writes.flat());
  });
  await index.close();
  return { ...result, callsMs };
}

const PARTS = {
  unawaited2000: (folder) => unawaitedWrites(folder, 2000),
  unawaited4000: (folder) => unawaitedWrites(folder, 4000),

  async aborts(folder) {
    const index = await largeIndex(folder);
    const late = [];
    const search = (at) => {
      const [query, due] = [heavyQuery(at), performance.now() + 50];
      return index.search(query, { signal: AbortSignal.timeout(50) }).catch(() => late.push(performance.now() - due));
    };
    await Promise.all(Array.from({ length: 100 }, (_, at) => search(at)));
    const nextSearchMs = 1000 * (await seconds(() => index.search(queries[0])));
    return { aborted: late.length, latestMs: Math.max(...late), nextSearchMs };
  },

  async threadPool(folder) {
    const index = await largeIndex(join(folder, 'busy'));
    const other = await openIndex(join(folder, 'other'));
    let searches = 0;
    let isBusy = true;
    const searchers = Array.from({ length: 8 }, async () => {
      while (isBusy) await index.search(heavyQuery(searches++));
    });
    await sleep(1000);
    const [stats, commits] = [[], []];
    for (; stats.length < 200; await sleep(3)) stats.push(1000 * (await seconds(() => stat(folder))));
    while (commits.length < 10) {
      await other.add({ id: commits.length, text: 'entry' });
      commits.push(1000 * (await seconds(() => other.commit())));
    }
    isBusy = false;
    await Promise.all(searchers);
    return { statMs: median(stats), commitMs: median(commits) };
  },

  async hugeHighlight(folder) {
    const index = await reopened(folder, [{ id: 1, text: `${longText(10_000_000)} needle` }]);
    return watched(() => index.search('needle', { highlight: true }));
  },

  async tenHighlights(folder) {
    const text = `${longText(200_000)} needle`;
    const documents = Array.from({ length: 10 }, (_, id) => ({ id, text }));
    const index = await reopened(folder, documents);
    return watched(() => index.search('needle', { highlight: true }));
  },

  async misspeltWords(folder) {
    const index = await largeIndex(folder);
    const words = [...new Set(longText(200_000).match(/[a-z]{8,}/g))].slice(0, 1024);
    const query = words.map((word) => `${word.slice(0, 2)}q${word.slice(3, -2)}x${word.at(-1)}`).join(' ');
    return {
      search: await watched(() => index.search(query, { match: 'all' })),
      highlighted: await watched(() => index.search(query, { highlight: true })),
      didYouMean: await watched(() => index.didYouMean(query)),
    };
  },

  async longQueries(folder) {
    const documents = seededDocuments(130_000);
    const counts = new Map();
    for (const word of longText(200_000).match(/[a-z]+/g)) counts.set(word, (counts.get(word) ?? 0) + 1);
    const commonest = [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a));
    const repeated = Array.from({ length: 1000 }, (_, at) => commonest[(at * at + (at >> 3)) % 4]).join(' ');
    const asks = { once: commonest.slice(0, 4).join(' '), repeated, distinct: commonest.slice(0, 1000).join(' ') };
    await (await reopened(folder, documents)).close();
    const results = {};
    for (const engine of ['native', 'fallback']) {
      const index = await openIndex(folder, { readOnly: true, engine });
      for (const query of [...queries.slice(0, 100), heavyQuery(0)]) await index.search(query, { count: true });
      for (const [name, query] of Object.entries(asks))
        results[`${engine} ${name}`] = await watched(() => index.search(query, { count: true }));
    }
    return results;
  },

  async awaitedLoops(folder) {
    const index = await reopened(folder, seededDocuments(10_000));
    const loop = (call) =>
      watched(async () => {
        for (let at = 0; at < 10_000; at++) await call(at);
      });
    return { get: await loop((at) => index.get(at)), suggest: await loop((at) => index.suggest(queries[at % 1000])) };
  },

  async largeDocuments(folder) {
    const text = longText(5_000_000);
    const documents = Array.from({ length: 80 }, (_, id) => ({ id, title: 'large', text }));
    const index = await reopened(folder, documents, { fields: ['title'] });
    const before = await memoryInUse();
    const reading = await watched(async () => {
      for await (const _document of index.documents());
    });
    return { ...reading, keptMB: (await memoryInUse()) - before };
  },

  async manyIndexes() {
    const documents = seededDocuments(455);
    const before = process.memoryUsage.rss();
    const indexes = Array.from({ length: 500 }, () => createIndex({ store: false }));
    for (const index of indexes) await index.add(documents);
    globalThis.gc();
    const segmentMB = (indexes.length * indexes[0].info().segments[0].bytes) / 1e6;
    return { segmentMB, residentMB: (process.memoryUsage.rss() - before) / 1e6 };
  },
};

const [first, ...rest] = process.argv.slice(2);
if (first === '--part') {
  const folder = mkdtempSync(join(tmpdir(), 'numen-stalls-'));
  const rounded = (_, value) => (typeof value === 'number' ? Number(value.toPrecision(3)) : value);
  console.log(rest[0], JSON.stringify(await PARTS[rest[0]](folder), rounded));
  rmSync(folder, { recursive: true });
} else {
  for (const part of first ? [first, ...rest] : Object.keys(PARTS)) {
    const flags = [...process.execArgv, '--expose-gc', process.argv[1], '--part', part];
    execFileSync(process.execPath, flags, { stdio: 'inherit' });
  }
}
