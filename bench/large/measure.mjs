// One step on a large index, in a process of its own. The job comes as JSON on standard input.
import { linkSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { importBuild } from '../peers/numen.mjs';
import {
  describeWorkload,
  folderBytes,
  longestStall,
  median,
  peakMemory,
  percentile,
  seconds,
  sum,
  timeEach,
  WARM_UP,
} from '../timing.mjs';
import { FEATURES, ORDERS, timeFeature, timePaging } from './features.mjs';
import { CALLS, REQUESTS, SERVICE_OPTIONS, serviceDocument, serviceDocuments } from './service.mjs';

/** The calls of a request end early after this many milliseconds, once there are three after the first. */
const LONGEST_REQUEST = 2000;
const [MOST_QUERIES, PAGE_DOCUMENTS] = [1000, 100];
const [EARLIER_WRITES, COMMIT_MS] = [2000, 250];

const job = await json(process.stdin);
const { openIndex } = await importBuild(job.checkout);
const { queries: allQueries, warmUp } = job.source ? describeWorkload(job.source) : job;
const queries = allQueries.slice(0, MOST_QUERIES);
const open = (name, options = { readOnly: true }) =>
  openIndex(join(job.folder, name), { engine: 'native', ...options });

async function* seededDocuments() {
  const { seededTexts } = await import('../workloads.mjs');
  let id = 0;
  for (const text of seededTexts(job.documents)) yield { id: id++, text };
}

async function firstOf(documents, count) {
  const first = [];
  for await (const document of documents) if (first.push(document) === count) break;
  return first;
}

/** Times each call. A timer runs between them, as between a service's requests, so that stalls do not add up. */
async function timeCalls(count, action, isLate = () => false) {
  const times = [];
  const stallMs = await longestStall(async () => {
    while (times.length < count && !isLate(times)) {
      times.push(1000 * (await seconds(() => action(times.length))));
      await sleep(0);
    }
  });
  return { times, stallMs };
}

const spreadOf = ({ times, stallMs }) => ({ medianMs: median(times), p99Ms: percentile(times, 0.99), stallMs });

async function warmed(action) {
  const small = await open('warm');
  await timeEach(warmUp, (query) => small.search(query), WARM_UP.milliseconds);
  await action?.(small);
  await small.close();
}

/** A segment's files are written once, so links to them are a copy that a writer may change. */
async function openCopy(name) {
  const copy = join(job.folder, 'copy');
  rmSync(copy, { recursive: true, force: true });
  mkdirSync(copy);
  for (const file of readdirSync(join(job.folder, name))) linkSync(join(job.folder, name, file), join(copy, file));
  return open('copy', { autoCommit: COMMIT_MS });
}

const STEPS = {
  async load() {
    const documents = () => (job.source ? serviceDocuments(job.source) : seededDocuments());
    const write = async (name, items) => {
      const index = await open(name, job.source ? SERVICE_OPTIONS : {});
      await index.add(items);
      await index.close();
    };
    await write('warm', await firstOf(documents(), WARM_UP.documents));
    const start = performance.now();
    const memoryMB = await peakMemory(() => write('real', documents()));
    return {
      seconds: (performance.now() - start) / 1000,
      memoryMB,
      diskMB: folderBytes(join(job.folder, 'real')) / 1e6,
    };
  },

  /** The same documents as a service would write them, a page at a time. */
  async pages() {
    const index = await open('pages', SERVICE_OPTIONS);
    const write = async () => {
      let page = [];
      for await (const document of serviceDocuments(job.source)) {
        if (page.push(document) < PAGE_DOCUMENTS) continue;
        await index.add(page);
        page = [];
      }
      await index.add(page);
      await index.close();
    };
    const figures = {};
    figures.memoryMB = await peakMemory(async () => {
      figures.stallMs = await longestStall(async () => {
        figures.firstMs = 1000 * (await seconds(write));
      });
    });
    rmSync(join(job.folder, 'pages'), { recursive: true });
    return figures;
  },

  async reopen() {
    return { firstMs: 1000 * (await seconds(async () => (await open('real')).search(queries[0]))) };
  },

  async plain() {
    await warmed();
    const index = await open('real');
    let calls;
    const memoryMB = await peakMemory(async () => {
      calls = await timeCalls(queries.length, (call) => index.search(queries[call]));
    });
    return { firstMs: calls.times[0], ...spreadOf(calls), memoryMB };
  },

  /** Each write replaces a document, somewhere in the index, with the text of another. */
  async updates() {
    const texts = (await firstOf(serviceDocuments(job.source), EARLIER_WRITES)).map(({ text }) => text);
    let writes = 0;
    const write = (index) =>
      index.add(serviceDocument((++writes * 104_729) % index.size, texts[writes % texts.length]));
    const pair = (index, query) => write(index).then(() => index.search(query));
    const small = await openCopy('warm');
    await timeEach(warmUp, (query) => pair(small, query), WARM_UP.milliseconds);
    await small.close({ commit: false });

    const index = await openCopy('real');
    for (let made = 0; made < EARLIER_WRITES; made++) await write(index);
    await index.commit();
    let calls;
    const memoryMB = await peakMemory(async () => {
      calls = await timeCalls(queries.length, (call) => pair(index, queries[call]));
    });
    await index.close({ commit: false });
    rmSync(join(job.folder, 'copy'), { recursive: true });
    return { ...spreadOf(calls), memoryMB };
  },

  feature: () => timeFeature(FEATURES[job.request], () => open('real'), warmUp.slice(0, MOST_QUERIES), queries),

  async paging() {
    await warmed();
    return timePaging(ORDERS[job.request][1], () => open('real'), allQueries);
  },

  async request() {
    const { ask } = REQUESTS[job.request];
    await warmed((small) => timeCalls(CALLS, (call) => ask(small, call, warmUp)));
    const index = await open('real');
    let found = 0;
    const action = async (call) => {
      found += (await ask(index, call, queries)).length;
    };
    const { times, stallMs } = await timeCalls(CALLS, action, (past) => past.length > 3 && sum(past) > LONGEST_REQUEST);
    if (found === 0) throw new Error(`The request ${job.request} found nothing`);
    return { firstMs: times[0], medianMs: median(times.slice(1)), stallMs };
  },
};

console.log(JSON.stringify(await STEPS[job.step]()));
