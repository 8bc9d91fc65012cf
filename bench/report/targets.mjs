// The project's speed targets: each ratio of this run, beside the floor that it must reach and the goal.
import { FEATURES, ORDERS } from '../large/features.mjs';
import { REQUESTS } from '../large/service.mjs';
import { speedUp } from './calls.mjs';
import {
  buildOf,
  defaultEntries,
  diskMB,
  entryOf,
  indexingRate,
  paragraphs,
  passFigure,
  queryRate,
  ratio,
  stepFigure,
  table,
} from './figures.mjs';

/** Timings are noisy, so this share of the release's speed counts as no slower. */
const NO_WORSE = 0.9;
const atLeast = (value, bound) => value >= bound;
const atMost = (value, bound) => value <= bound;

function verdict(value, floor, goal, meets = atLeast) {
  if (value === undefined) return 'not run';
  if (goal !== undefined && meets(value, goal)) return 'goal';
  return meets(value, floor) ? 'floor' : '**missed**';
}

/** Of each workload: this build's rate over that of its fastest Node peer. */
export function overNodePeers({ workloads }, rateOf) {
  return Object.values(workloads).flatMap((workload) => {
    const peers = defaultEntries(workload).filter((entry) => entry.isNodePeer && rateOf(workload, entry));
    const [peer] = peers.sort((a, b) => rateOf(workload, b) - rateOf(workload, a));
    const value = ratio(rateOf(workload, entryOf(workload, 'numen')), rateOf(workload, peer));
    return value === undefined ? [] : [{ value, workload: workload.title, peer: peer.title }];
  });
}

const judged = (heading, rows) =>
  table(
    [heading, 'Ratio', 'Floor', 'Goal', 'Reached'],
    rows.map(([title, value, floor, goal, meets]) => [title, value, floor, goal, verdict(value, floor, goal, meets)]),
  );

/** One system's figure over another's, on a workload. */
const over = (workload, pick, ours, theirs, options, theirOptions = options) =>
  ratio(pick(workload, entryOf(workload, ours, options)), pick(workload, entryOf(workload, theirs, theirOptions)));

function peersTable(results) {
  const { gcide, gcide8 } = results.workloads;
  const rateOf = (system, kind) => passFigure(entryOf(gcide, system), kind);
  function worst(title, pick) {
    const all = overNodePeers(results, pick).sort((a, b) => a.value - b.value);
    const where = all[0] ? `: the least of ${all.length} is ${all[0].peer} on ${all[0].workload}` : '';
    return [`${title}, over the fastest Node peer, on every workload${where}`, all[0]?.value];
  }
  return judged('GCIDE, unless it says otherwise', [
    ['Queries, over tantivy', over(gcide, queryRate, 'numen', 'tantivy'), 0.6, 2],
    ['The same, eight times over', over(gcide8, queryRate, 'numen', 'tantivy'), 0.4, 2],
    ['With `tolerate` off, over the same tantivy', ratio(rateOf('numen', 'strict'), rateOf('tantivy', 'any')), 1.3, 3],
    ["`match: 'all'`, over our own `'any'`", ratio(rateOf('numen', 'all'), rateOf('numen', 'any')), 1, 2],
    [...worst('Queries', queryRate), 1.5, 10],
    [...worst('Indexing', indexingRate), 1.5, 4],
    [
      "Size, over tantivy's with every word (less is better)",
      over(gcide, diskMB, 'numen', 'tantivy-words'),
      1.4,
      1,
      atMost,
    ],
  ]);
}

function releaseTable({ workloads: { gcide, names }, service, tenMillion }) {
  const sooner = (timeOf) => ratio(timeOf('release'), timeOf('numen'));
  const ofStep = (part, step, name) => sooner((system) => stepFigure(part, system, step, name));
  const ofKeystrokes = (name) => sooner((system) => passFigure(entryOf(names, system), 'keystrokes', name));
  const requests = Object.entries(REQUESTS).map(([name, { title, floor = NO_WORSE, goal, judged = 'medianMs' }]) => [
    `${title}, on a million`,
    ofStep(service, name, judged),
    floor,
    goal,
  ]);
  const longestStall = (system) =>
    Math.max(
      ...[...Object.keys(REQUESTS), 'plain', 'updates'].map(
        (step) => stepFigure(service, system, step, 'stallMs') ?? 0,
      ),
    );
  return judged('Speed-up over release 0.2', [
    ['Queries', over(gcide, queryRate, 'numen', 'release'), NO_WORSE],
    [
      'The first 300 queries of a new process',
      over(gcide, (_, entry) => passFigure(entry, 'cold'), 'numen', 'release'),
      2.5,
      8,
    ],
    ['Keystrokes on Debian names, p50', ofKeystrokes('p50'), 2, 8],
    ['Keystrokes on Debian names, p99', ofKeystrokes('p99'), 2, 8],
    ["The fallback's queries", over(gcide, queryRate, 'fallback', 'release-fallback'), 2, 5],
    ['Ten million, p50', ofStep(tenMillion, 'plain', 'medianMs'), 5, 25],
    ['Ten million, p99', ofStep(tenMillion, 'plain', 'p99Ms'), 5, 25],
    ['A write and then a search, on a million', ofStep(service, 'updates', 'medianMs'), 3, 8],
    ...requests,
    ['Reopening a million, and a first search', ofStep(service, 'reopen', 'firstMs'), NO_WORSE],
    ['The longest event-loop stall, on a million', sooner(longestStall), NO_WORSE],
    [
      'Peak anonymous memory in loading a million',
      sooner((system) => buildOf(service, system)?.load?.memoryMB),
      NO_WORSE,
    ],
    ['Indexing', over(gcide, indexingRate, 'numen', 'release'), NO_WORSE],
    ["The fallback's indexing", over(gcide, indexingRate, 'fallback', 'release-fallback'), NO_WORSE],
    ['Size', over(gcide, diskMB, 'release', 'numen'), 1],
  ]);
}

/** Each is judged on GCIDE, and shown beside it on a corpus that nothing was tuned to. */
function callsTable({ workloads, calls = {} }) {
  const ofCalls = (ours, theirs) => [calls.large, calls.other].map((input) => speedUp(input, ours, theirs));
  const overOneAdd = (row) => ofCalls([row], ['add']);
  const overRelease = (row) => ofCalls([row], [row, 'release']);
  const overTantivy = [workloads.gcide, workloads.wordnet].map((one) =>
    over(one, indexingRate, 'numen', 'tantivy-words'),
  );
  const rows = [
    ['One `add`, over tantivy with every word', overTantivy, 2, 3],
    ['Two cores over one', ofCalls(['add', 'two-cores'], ['add']), 1.8, 1.95],
    ['Batches of 1,000, over one `add`', overOneAdd('thousands'), 0.8, 1],
    ['Batches of 100, over the same', overOneAdd('hundreds'), 0.7, 1],
    ['One at a time, over the same', overOneAdd('singles'), 0.55, 1],
    ['Records with a title and four filter fields, over the same', overOneAdd('records'), 0.65, 0.9],
    ['`numen index` of JSONL, over the same', overOneAdd('indexJsonl'), 0.5, 0.8],
    ['`numen index` of CSV, over the same', overOneAdd('indexCsv'), 0.4, 0.8],
    ['One `add` and a `commit`, over FTS5', ofCalls(['commit'], ['commit', 'fts5']), 0.7, 2],
    ['`update` of one price, over release 0.2', overRelease('update'), 3, 10],
    ['Highlights and snippets, over release 0.2', overRelease('highlight'), 4, 10],
    ['Two facets, over release 0.2', overRelease('facets'), 4, 10],
    ['An InstantSearch request, over release 0.2', overRelease('instantSearch'), 4, 10],
    ['`numen search`, over release 0.2', overRelease('searchCommand'), 1.6, 2.5],
  ];
  return table(
    ['Ways in and out', 'GCIDE', 'WordNet', 'Floor', 'Goal', 'Reached'],
    rows.map(([title, values, floor, goal]) => [title, ...values, floor, goal, verdict(values[0], floor, goal)]),
  );
}

/** Page 1,000 may cost this many times page 1. */
const DEEP_PAGE_FLOOR = 3;

function featuresTable({ service }) {
  const row = (title, step, [cost, base], floor) => {
    const [ms, baseMs] = [cost, base].map((name) => stepFigure(service, 'numen', step, name));
    return [title, ms, baseMs, ratio(ms, baseMs), floor, verdict(ratio(ms, baseMs), floor, undefined, atMost)];
  };
  return table(
    ['Cost on a million, over a plain search or page 1', 'ms', 'Plain, ms', 'Ratio', 'At most', 'Reached'],
    [
      ...Object.entries(FEATURES).map(([step, { title, most }]) => row(title, step, ['askMs', 'baseMs'], most)),
      ...Object.entries(ORDERS).flatMap(([step, [order]]) => [
        row(`Page 1,000 ${order}, within a walk`, step, ['walkedMs', 'firstMs'], DEEP_PAGE_FLOOR),
        row('The same page alone, as after a write', step, ['aloneMs', 'firstMs'], DEEP_PAGE_FLOOR),
      ]),
    ],
  );
}

export const formatTargets = (results) =>
  paragraphs('## Targets', peersTable(results), callsTable(results), releaseTable(results), featuresTable(results));
