// Every system on one workload. In a round each builds an index, and each of its passes reopens that in a new process.
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { loadDataset, scoreRun } from '../../dist/evaluation.js';
import { Failure, runPinned } from '../pinned.mjs';
import { SYSTEMS } from '../systems.mjs';
import { folderBytes, percentile, perSecond, readWorkload, sum, textOf, WARM_UP } from '../timing.mjs';
import { CACHE, collectionPath, prepare, WORKLOADS } from '../workloads.mjs';

export const KINDS = {
  any: { title: 'any words', match: 'any' },
  all: { title: 'all words', match: 'all' },
  phrase: { title: 'phrases', match: 'phrase' },
  fuzzy: { title: 'fuzzy', match: 'fuzzy' },
  strict: { title: 'any words, `tolerate` off', match: 'strict' },
  cold: { title: 'the first 300 of a new process', match: 'any', coldQueries: 300 },
  typos: { title: 'typos', match: 'any', hasTypos: true },
  'fuzzy-typos': { title: 'typos, fuzzy', match: 'fuzzy', hasTypos: true },
  keystrokes: { title: 'keystrokes', match: 'prefix' },
};
/** A pass ends after this many milliseconds. One that is judged has longer, since only a whole one has an nDCG. */
const [LONGEST_PASS, LONGEST_LOG_PASS, LONGEST_JUDGED_PASS] = [3000, 6000, 20_000];
/** A peer whose round takes more milliseconds than this has no more rounds. */
const SLOW_ROUND = 20_000;
/** The floors rest on these, so they have every round. */
const RIVALS = ['numen', 'release', 'fallback', 'release-fallback', 'tantivy', 'tantivy-words'];

/** An entry is a system with its cores and its `store`. Only the default one has more than the main pass. */
function entriesFor(name, flags) {
  const { kinds, systems } = WORKLOADS[name];
  const setups = flags.cores.flatMap((cores) => flags.store.map((store) => ({ cores, store })));
  return setups.flatMap(({ cores, store }) =>
    flags.systems.flatMap((system) => {
      const { title, matches, only, hasThreads, canSkipStore, staysInMemory, isNodePeer } = SYSTEMS[system];
      const known = kinds.filter((kind) => matches.includes(KINDS[kind].match));
      const takesPart = only ? only.includes(name) : known.length > 0;
      if (systems && (!systems.includes(system) || cores > 1 || !store)) return [];
      if (!takesPart || (cores > 1 && !(hasThreads && store)) || (!store && !canSkipStore)) return [];
      const asked = known
        .filter((kind) => flags.kinds.includes(kind) && (kind === kinds[0] || (cores === 1 && store)))
        .filter((kind) => !(staysInMemory && KINDS[kind].coldQueries));
      return [{ system, title, isNodePeer, cores, store, kinds: asked, rounds: [] }];
    }),
  );
}

/** A system that finds nothing, or gives back other text than it was given, has not done the job. */
function checkHits(hits, { documents }, { store }, kind) {
  const found = hits.flat();
  if (found.length === 0 && kind === 'any') throw new Failure('found nothing');
  if (found.some(([id, text]) => !documents[id] || (store && text !== textOf(documents[id]))))
    throw new Failure('gave a wrong document');
}

/** A system's ids are positions in the corpus. */
function ndcgOf(hits, { documents, queries, judgements }) {
  if (hits.length < queries.length) return undefined;
  const run = queries.map(({ id }, at) => [id, hits[at].map(([position]) => documents[position])]);
  return scoreRun(new Map(run), judgements).ndcg10;
}

/** A pass that ran out of time gives the same share of what it reached to the warm-up. */
function summaryOf({ openMs, times: all, hits, repeated, concurrent }, { dataset }, { queries, untimed }) {
  const times = all.slice(Math.floor((all.length * untimed) / queries.length));
  return {
    first: perSecond(times),
    p50: percentile(times, 0.5),
    p99: percentile(times, 0.99),
    repeated: perSecond(repeated),
    concurrent,
    reopenMs: openMs && openMs + all[0],
    answered: times.length,
    hitsPerQuery: sum(hits.map((page) => page.length)) / hits.length,
    ndcg: dataset && ndcgOf(hits, dataset),
  };
}

function passOf(kind, { queries, typos, warmUp, warmsInPlace, dataset }) {
  const { match, hasTypos, coldQueries } = KINDS[kind];
  const mostMs = dataset ? LONGEST_JUDGED_PASS : warmsInPlace ? LONGEST_LOG_PASS : LONGEST_PASS;
  if (coldQueries) return { match, mostMs, queries: queries.slice(0, coldQueries), warmUp: [], untimed: 0 };
  if (warmsInPlace) return { match, mostMs, queries: [...warmUp, ...queries], warmUp: [], untimed: warmUp.length };
  return { match, mostMs, queries: hasTypos ? typos : queries, warmUp, untimed: 0 };
}

async function runRound(entry, workload, flags, folder) {
  const { command, driver, variant, checkout, staysInMemory, hasThreads } = SYSTEMS[entry.system];
  const { language, fields, hasPhrases } = workload;
  const settings = { variant, language, fields, hasPhrases, store: entry.store, checkout: flags[checkout] };
  const common = { driver, settings, folder, warmUpDocuments: WARM_UP.documents, warmUpMs: WARM_UP.milliseconds };
  const run = (job) => runPinned(command(), { ...common, ...job }, entry.cores);
  const { kinds } = entry;
  const passes = kinds.map((kind) => ({
    ...passOf(kind, workload),
    isConcurrent: hasThreads && entry.store && kind === entry.kinds[0],
  }));
  const { indexing, passes: answers } = await run({ corpus: workload.corpus, passes: staysInMemory ? passes : [] });
  const diskBytes = staysInMemory ? undefined : folderBytes(join(folder, 'real'));
  for (const pass of staysInMemory ? [] : passes) answers.push(...(await run({ passes: [pass] })).passes);
  const summaries = kinds.map((kind, at) => {
    checkHits(answers[at].hits, workload, entry, kind);
    if (flags.hits) showHits(`${entry.title}, ${KINDS[kind].title}`, passes[at].queries, answers[at].hits, flags.hits);
    return [kind, summaryOf(answers[at], workload, passes[at])];
  });
  return { ...indexing, diskBytes, passes: Object.fromEntries(summaries) };
}

function showHits(title, queries, hits, count) {
  const answered = [...hits.entries()].filter(([, page]) => page.length > 0).slice(-count);
  for (const [at, [[id, text]]] of answered)
    console.error(`  ${title}: ${JSON.stringify(queries[at])} → ${id} ${JSON.stringify(text?.slice(0, 80) ?? '')}`);
}

export async function compareOn(name, flags) {
  const { title, kinds, judgedBy, warmsInPlace } = WORKLOADS[name];
  const source = await prepare(name, flags.documents);
  const workload = {
    ...(await readWorkload(source)),
    corpus: join(source, 'corpus.jsonl'),
    hasPhrases: kinds.includes('phrase'),
    warmsInPlace,
    dataset: judgedBy && (await loadDataset(collectionPath(judgedBy))),
  };
  const entries = entriesFor(name, flags);
  const finished = new Set();
  for (let round = 1; round <= flags.rounds; round++) {
    // Every other round runs backwards, so that no system always follows the same one.
    const due = entries.filter((item) => !finished.has(item));
    for (const entry of round % 2 === 0 ? due.reverse() : due) {
      const { title: system, cores, store } = entry;
      console.error(`${title}, round ${round}: ${system} on ${cores} core(s)${store ? '' : ', nothing stored'}`);
      const folder = mkdtempSync(join(CACHE, 'round-'));
      try {
        SYSTEMS[entry.system].command();
        const start = performance.now();
        entry.rounds.push(await runRound(entry, workload, flags, folder));
        const isSlowPeer = !RIVALS.includes(entry.system) && performance.now() - start > SLOW_ROUND;
        // The floors of report/targets.mjs read these setups on GCIDE alone.
        if (isSlowPeer || (name !== 'gcide' && (cores > 1 || !store))) finished.add(entry);
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        entry.failure = error.message;
        finished.add(entry);
      } finally {
        rmSync(folder, { recursive: true });
      }
    }
  }
  const { documents, bytes, queries } = workload;
  return { title, kinds, documents: documents.length, bytes, queries: queries.length, entries };
}
