// Runs every system on every workload, each round in a new process, and writes the results as JSON.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { loadDataset, scoreRun } from '../dist/evaluation.js';
import { formatTables } from './tables.mjs';
import { CACHE, collectionPath, prepare, WORKLOADS } from './workloads.mjs';

const NODE = [process.execPath, '--max-old-space-size=8192', 'measure.mjs'];
const PYTHON = [process.env.PYTHON ?? 'python3', 'measure.py'];
const SYSTEMS = {
  numen: ['NUMEN', ...NODE, 'numen', 'native'],
  fallback: ['NUMEN fallback', ...NODE, 'numen', 'fallback'],
  'fts5-porter': ['SQLite FTS5 porter', ...NODE, 'fts5', 'porter unicode61'],
  'fts5-trigram': ['SQLite FTS5 trigram', ...NODE, 'fts5', 'trigram'],
  lancedb: ['LanceDB', ...NODE, 'lancedb', ''],
  flexsearch: ['FlexSearch', ...NODE, 'flexsearch', ''],
  minisearch: ['MiniSearch', ...NODE, 'minisearch', ''],
  orama: ['Orama', ...NODE, 'orama', ''],
  tantivy: ['tantivy (Python)', ...PYTHON, 'tantivy_peer', ''],
  bm25s: ['bm25s (Python)', ...PYTHON, 'bm25s_peer', ''],
};
/** These have no threads, so a second core would only repeat the first. */
const SINGLE_THREADED = ['fallback', 'fts5-porter', 'fts5-trigram', 'flexsearch', 'minisearch', 'orama'];
/** In milliseconds: a round that takes longer than the first is not repeated, and one past the second is stopped. */
const [SLOW_ROUND, LONGEST_ROUND] = [13_000, 120_000];

const text = (value) => ({ type: 'string', default: value });
const { values: flags } = parseArgs({
  options: {
    workloads: text(Object.keys(WORKLOADS).join()),
    systems: text(Object.keys(SYSTEMS).join()),
    cores: text('1,2'),
    rounds: text('5'),
    out: text(join(CACHE, 'results.json')),
  },
});

function runRound(system, workload, cores, wantsHits) {
  const scratch = mkdtempSync(join(CACHE, 'round-'));
  const command = [
    '-c',
    `0-${cores - 1}`,
    ...SYSTEMS[system].slice(1),
    workload,
    scratch,
    ...(wantsHits ? ['hits'] : []),
  ];
  const cwd = fileURLToPath(new URL('.', import.meta.url));
  const { stdout, stderr, status, error } = spawnSync('taskset', command, {
    cwd,
    encoding: 'utf8',
    timeout: LONGEST_ROUND,
  });
  rmSync(scratch, { recursive: true });
  if (status === 0) return JSON.parse(stdout.trim().split('\n').at(-1));
  if (error?.code === 'ETIMEDOUT') return { failure: 'passed 2 minutes' };
  if (/heap out of memory/.test(stderr)) return { failure: 'passed 8 GB' };
  if (/ERR_MODULE_NOT_FOUND|ModuleNotFoundError|failed to execute/.test(stderr))
    return { failure: 'skipped: not installed' };
  throw new Error(`${system} failed: ${error?.message ?? stderr}`);
}

/**
 * nDCG@10 of the clean queries, and of those with typos: with the system's fuzzy option, if it has one and that is
 * better. A system's ids are positions in the corpus.
 */
async function qualityOf(name, hits) {
  const { documents, queries, judgements } = await loadDataset(collectionPath(name));
  const [clean, ...misspelt] = Array.from({ length: hits.length / queries.length }, (_, pass) => {
    const run = queries.map(({ id }, at) => [
      id,
      hits[pass * queries.length + at].map((position) => documents[position]),
    ]);
    return scoreRun(new Map(run), judgements).ndcg10;
  });
  return [clean, Math.max(...misspelt)];
}

async function runWorkload(name) {
  const folder = await prepare(name).catch((error) => console.error(`${name} is skipped: ${error.message}`));
  if (!folder) return [];
  const { documents, bytes, judged } = JSON.parse(readFileSync(join(folder, 'queries.json'), 'utf8'));
  const entries = flags.cores.split(',').flatMap((cores) =>
    flags.systems
      .split(',')
      .filter(
        (system) =>
          (WORKLOADS[name].only?.includes(system) ?? true) && (cores === '1' || !SINGLE_THREADED.includes(system)),
      )
      .map((system) => ({ system, title: SYSTEMS[system][0], cores: Number(cores), rounds: [] })),
  );
  const finished = new Set();
  for (let round = 0; round < Number(flags.rounds); round++) {
    for (const entry of entries.filter((item) => !finished.has(item))) {
      console.error(`${name}, round ${round + 1}: ${entry.title} on ${entry.cores} core(s)`);
      const start = performance.now();
      const { hits, failure, ...figures } = runRound(
        entry.system,
        folder,
        entry.cores,
        judged && round === 0 && entry.cores === 1,
      );
      if (hits) entry.ndcg = await qualityOf(name, hits);
      if (failure) entry.failure = failure;
      else entry.rounds.push(figures);
      if (failure || (!hits && performance.now() - start > SLOW_ROUND)) finished.add(entry);
    }
  }
  return [{ name, title: WORKLOADS[name].title, documents, bytes, entries }];
}

const results = { cpu: cpus()[0].model, cores: availableParallelism(), node: process.version, workloads: [] };
for (const name of flags.workloads.split(',')) {
  results.workloads.push(...(await runWorkload(name)));
  writeFileSync(
    flags.out,
    JSON.stringify(results, (_, value) =>
      typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(4)) : value,
    ),
  );
}
console.log(formatTables(results));
