// The full tables.
import { KINDS } from '../compare/rounds.mjs';
import { REQUESTS } from '../large/service.mjs';
import {
  defaultEntries,
  diskMB,
  entryOf,
  figure,
  indexingRate,
  paragraphs,
  passFigure,
  queryRate,
  ratio,
  show,
  stepFigure,
  table,
  titleOf,
} from './figures.mjs';
import { overNodePeers } from './targets.mjs';

const whole = (count) => count.toLocaleString('en-US');

/** A rate from a pass that ran out of time says how many queries it is of. */
function firstPass(workload, entry, kind) {
  const answered = passFigure(entry, kind, 'answered');
  return (
    show(passFigure(entry, kind)) +
    (answered < (KINDS[kind].coldQueries ?? workload.queries) ? ` (of ${Math.round(answered)})` : '')
  );
}

function mainTable(workload, heading, entries) {
  const [kind] = workload.kinds;
  const ofPass = (name) => (entry) => passFigure(entry, kind, name);
  const columns = {
    'docs/s': (entry) => indexingRate(workload, entry),
    'MB/s': (entry) => figure(entry, (round) => workload.bytes / 1e6 / round.seconds),
    'memory MB': (entry) => figure(entry, (round) => round.memoryBytes / 1e6),
    'disk MB': (entry) => diskMB(workload, entry),
    'reopen ms': ofPass('reopenMs'),
    'first pass/s': (entry) => firstPass(workload, entry, kind),
    'p50 ms': ofPass('p50'),
    'p99 ms': ofPass('p99'),
    'repeated/s': ofPass('repeated'),
    'hits a query': ofPass('hitsPerQuery'),
    rounds: (entry) => entry.rounds.length,
  };
  const rows = entries.map((entry) => [titleOf(entry), ...Object.values(columns).map((cell) => cell(entry))]);
  return table([heading, ...Object.keys(columns)], rows);
}

function kindsTable(workload, heading, cell) {
  const rows = defaultEntries(workload).map((entry) => [
    entry.title,
    ...workload.kinds.map((kind) => cell(entry, kind)),
  ]);
  const filled = rows.filter(([, ...cells]) => cells.some(Boolean));
  return table([heading, ...workload.kinds.map((kind) => KINDS[kind].title)], filled);
}

function coresTable(workload) {
  const rows = workload.entries
    .filter(({ cores }) => cores === 2)
    .map((onTwo) => {
      const both = [entryOf(workload, onTwo.system), onTwo];
      const [one, two] = both.map((entry) => indexingRate(workload, entry));
      const cell = (pick) => both.flatMap((entry) => show(pick(entry)) || []).join(' → ');
      return [
        titleOf(onTwo),
        cell((entry) => indexingRate(workload, entry)),
        ratio(two, one),
        cell((entry) => queryRate(workload, entry)),
        cell((entry) => passFigure(entry, workload.kinds[0], 'concurrent')),
      ];
    });
  return table(['One core → two', 'docs/s', 'speed-up', 'first pass/s', 'concurrent, repeated/s'], rows);
}

function workloadSection(workload) {
  const { title, documents, bytes, queries, kinds, entries } = workload;
  const hasKinds = kinds.length > 1;
  const ndcg = (entry, kind) => ratio(passFigure(entry, kind, 'ndcg'), 0.01)?.toFixed(1);
  return paragraphs(
    `## ${title}`,
    `${whole(documents)} documents, ${show(bytes / 1e6)} MB, and ${whole(queries)} queries, as ${KINDS[kinds[0]].title}.`,
    mainTable(workload, 'Stored, one core', defaultEntries(workload)),
    hasKinds && kindsTable(workload, 'First pass, queries/s', (entry, kind) => firstPass(workload, entry, kind)),
    hasKinds && kindsTable(workload, 'Hits a query', (entry, kind) => passFigure(entry, kind, 'hitsPerQuery')),
    kindsTable(workload, 'nDCG@10 × 100', ndcg),
    mainTable(
      workload,
      'Not stored, one core',
      entries.filter(({ store }) => !store),
    ),
    coresTable(workload),
  );
}

function nodePeersSection(results) {
  const rows = Object.entries({ indexing: indexingRate, 'first pass': queryRate }).flatMap(([measure, rateOf]) =>
    overNodePeers(results, rateOf).map(({ workload, peer, value }) => [`${workload}, ${measure}`, peer, value]),
  );
  return rows.length > 0 && paragraphs('## Over the fastest Node peer', table(['', 'Peer', 'Ratio'], rows));
}

const STEP_TITLES = {
  reopen: 'Reopening and a first search, no warm-up',
  plain: 'A plain search',
  ...Object.fromEntries(Object.entries(REQUESTS).map(([name, { title }]) => [name, title])),
  range: 'A range filter',
  updates: 'A write and then a search',
  pages: 'Adding them all in batches of 100',
};
const STEP_COLUMNS = {
  'first ms': 'firstMs',
  'median ms': 'medianMs',
  'p99 ms': 'p99Ms',
  'longest stall ms': 'stallMs',
  'memory MB': 'memoryMB',
};

function largeSection(title, part) {
  if (!part) return '';
  const { documents, cores, loadCores, entries } = part;
  const cell = (step, name) => entries.flatMap(({ system }) => show(stepFigure(part, system, step, name)) || []);
  const rows = Object.entries(STEP_TITLES)
    .map(([step, heading]) => [heading, ...Object.values(STEP_COLUMNS).map((name) => cell(step, name).join(' / '))])
    .filter(([, ...cells]) => cells.some(Boolean));
  return paragraphs(
    `## ${title}`,
    `${whole(documents)} stored documents, loaded on ${loadCores} core(s) and searched on ${cores}.`,
    table(
      ['The load', 'seconds', 'peak anonymous MB', 'disk MB'],
      entries.flatMap(({ title: system, load }) => (load ? [[system, load.seconds, load.memoryMB, load.diskMB]] : [])),
    ),
    table([entries.map(titleOf).join(' / '), ...Object.keys(STEP_COLUMNS)], rows),
  );
}

export const formatTables = (results) =>
  paragraphs(
    nodePeersSection(results),
    ...Object.values(results.workloads).map(workloadSection),
    largeSection('The service', results.service),
    largeSection('Ten million seeded documents', results.tenMillion),
  );
