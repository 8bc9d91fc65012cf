// The parts with a large index, of this build and the release. Each is loaded once, and each step reopens it.
import { createReadStream, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { finished } from 'node:stream/promises';
import { Failure, NODE, runPinned } from '../pinned.mjs';
import { SYSTEMS } from '../systems.mjs';
import { describeWorkload } from '../timing.mjs';
import { CACHE, distinct, prepare, seededQueries } from '../workloads.mjs';
import { FEATURES, ORDERS } from './features.mjs';
import { COPIES, REQUESTS } from './service.mjs';

const BUILDS = ['numen', 'release'];
const LOAD_CORES = Math.min(2, availableParallelism());
const [LONGEST_LOAD_MINUTES, LONGEST_STEP_MINUTES] = [30, 10];

async function attempt(entry, action) {
  if (entry.failure) return undefined;
  return action().catch((error) => {
    if (!(error instanceof Failure)) throw error;
    entry.failure = error.message;
  });
}

/** A virtual machine may drop files from the page cache once they have been idle for a minute or two. */
async function cacheFiles(folder) {
  for (const name of readdirSync(folder))
    await finished(createReadStream(join(folder, name), { highWaterMark: 2 ** 21 }).resume());
}

/** `about` goes into every job. Only the seeded generator needs tsx, so only it has this process's flags. */
async function measureLarge(part, about, steps, flags) {
  const [cores] = flags.cores;
  const folderOf = (system) => join(CACHE, 'indexes', `${part}-${about.documents}-${system}`);
  function run(system, job, onCores, minutes) {
    console.error(`${part}: ${SYSTEMS[system].title}, ${job.request ?? job.step}`);
    const command = [...NODE, ...(job.step === 'load' && !about.source ? process.execArgv : []), 'large/measure.mjs'];
    const where = { folder: folderOf(system), checkout: flags[SYSTEMS[system].checkout] };
    return runPinned(command, { ...about, ...job, ...where }, onCores, minutes);
  }
  async function load(system) {
    const mark = join(folderOf(system), 'loaded');
    if (flags.reuse.includes(system) && existsSync(mark)) return undefined;
    rmSync(folderOf(system), { recursive: true, force: true });
    mkdirSync(folderOf(system), { recursive: true });
    const figures = await run(system, { step: 'load' }, LOAD_CORES, LONGEST_LOAD_MINUTES);
    writeFileSync(mark, '');
    return figures;
  }

  const systems = BUILDS.filter((system) => flags.systems.includes(system));
  const entries = systems.map((system) => ({ system, title: SYSTEMS[system].title, rounds: [] }));
  for (const entry of entries) entry.load = await attempt(entry, () => load(entry.system));
  for (let round = 0; round < flags.rounds; round++) {
    for (const [name, job] of Object.entries(steps).filter(([, { isSlow }]) => round === 0 || !isSlow)) {
      for (const entry of entries.filter(({ system }) => system === 'numen' || !job.isNew)) {
        const figures = await attempt(entry, async () => {
          await cacheFiles(join(folderOf(entry.system), 'real'));
          return run(entry.system, job, cores, LONGEST_STEP_MINUTES);
        });
        entry.rounds[round] = { ...entry.rounds[round], [name]: figures };
      }
    }
  }
  return { documents: about.documents, cores, loadCores: LOAD_CORES, entries };
}

export const SERVICE_STEPS = {
  reopen: { step: 'reopen' },
  plain: { step: 'plain' },
  ...Object.fromEntries(Object.keys(REQUESTS).map((request) => [request, { step: 'request', request }])),
  ...Object.fromEntries(Object.keys(FEATURES).map((request) => [request, { step: 'feature', request, isNew: true }])),
  ...Object.fromEntries(Object.keys(ORDERS).map((request) => [request, { step: 'paging', request, isNew: true }])),
  updates: { step: 'updates' },
  pages: { step: 'pages', isSlow: true },
};

export async function measureService(flags) {
  const source = await prepare('gcide', flags.documents && Math.ceil(flags.documents / COPIES));
  const steps = Object.fromEntries(flags.requests.map((name) => [name, SERVICE_STEPS[name]]));
  return measureLarge('service', { source, documents: describeWorkload(source).documents * COPIES }, steps, flags);
}

export function measureTenMillion(flags) {
  const queries = distinct(seededQueries());
  const warmUp = seededQueries(3).filter((query) => !queries.includes(query));
  const about = { documents: flags.documents ?? 10_000_000, queries, warmUp };
  return measureLarge('ten-million', about, { plain: { step: 'plain' } }, flags);
}
