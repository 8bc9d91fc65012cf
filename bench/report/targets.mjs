// The project's speed targets: each ratio of this run, beside the floor that it must reach and the goal.
import { REQUESTS } from '../large/service.mjs';
import {
  buildOf,
  defaultEntries,
  diskMB,
  entryOf,
  indexingRate,
  paragraphs,
  queryRate,
  ratio,
  show,
  stepFigure,
  table,
} from './figures.mjs';

const [REQUEST_GOAL_MS, LONGEST_STALL_MS, WRITE_AND_SEARCH_MS] = [5, 20, 4];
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

function ratiosTable(results) {
  const { gcide } = results.workloads;
  const over = (pick, ours, theirs, options, theirOptions = options) =>
    ratio(pick(gcide, entryOf(gcide, ours, options)), pick(gcide, entryOf(gcide, theirs, theirOptions)));
  function worst(title, rateOf) {
    const all = overNodePeers(results, rateOf).sort((a, b) => a.value - b.value);
    const where = all[0] ? `: the least of ${all.length} is ${all[0].peer} on ${all[0].workload}` : '';
    return [`${title}, over the fastest Node peer, on every workload${where}`, all[0]?.value];
  }
  const p99 = (system) => stepFigure(results.tenMillion, system, 'plain', 'p99Ms');
  const rows = [
    ['Indexing, over tantivy', over(indexingRate, 'numen', 'tantivy'), 2.5, 4],
    [...worst('Indexing', indexingRate), 2, 5],
    ['Indexing, `store: false`, over the release', over(indexingRate, 'numen', 'release', { store: false }), 0.9, 1.5],
    ['Indexing, two cores over one', over(indexingRate, 'numen', 'numen', { cores: 2 }, {}), 1.5, 1.85],
    ['First-pass queries, over tantivy', over(queryRate, 'numen', 'tantivy'), 0.4, 1],
    [...worst('First-pass queries', queryRate), 2, 10],
    ["Size, over tantivy's with every word (less is better)", over(diskMB, 'numen', 'tantivy-words'), 1.4, 1, atMost],
    ["The fallback's indexing, over the release's", over(indexingRate, 'fallback', 'release-fallback'), 1, 2],
    ["The fallback's queries, over the release's", over(queryRate, 'fallback', 'release-fallback'), 1, 2],
    [
      'Ten million seeded documents, first-pass p99, speed-up over the release',
      ratio(p99('release'), p99('numen')),
      4,
      10,
    ],
  ];
  return table(
    ['GCIDE, unless it says otherwise', 'Ratio', 'Floor', 'Goal', 'Reached'],
    rows.map(([title, value, floor, goal, meets]) => [title, value, floor, goal, verdict(value, floor, goal, meets)]),
  );
}

function requestsTable({ service }) {
  const rows = Object.entries(REQUESTS).map(([name, { title, floor, judged = 'medianMs' }]) => {
    const [ours, release] = ['numen', 'release'].map((system) => stepFigure(service, system, name, judged));
    const speedUp = ratio(release, ours);
    const reached = ours <= REQUEST_GOAL_MS ? 'goal' : verdict(speedUp, floor);
    return [title, ours, release, speedUp, floor, REQUEST_GOAL_MS, reached];
  });
  return table(['The service', 'ms', 'Release, ms', 'Speed-up', 'Floor', 'Goal, ms', 'Reached'], rows);
}

/** Memory and reopening time may be no worse than the release's. */
function limitsTable({ service }) {
  const both = (pick) => ['numen', 'release'].map(pick);
  const ofStep = (step, name) => both((system) => stepFigure(service, system, step, name));
  const stalls = both((system) => {
    const steps = [...Object.keys(REQUESTS), 'plain', 'updates'];
    const all = steps.map((step) => stepFigure(service, system, step, 'stallMs')).filter(Number.isFinite);
    return all.length > 0 ? Math.max(...all) : undefined;
  });
  const [plain] = ofStep('plain', 'medianMs');
  const memory = both((system) => buildOf(service, system)?.load?.memoryMB);
  const reopening = ofStep('reopen', 'firstMs');
  const rows = [
    ['The longest event-loop stall, ms', ...stalls, LONGEST_STALL_MS],
    [
      'A write and then a search, ms',
      ...ofStep('updates', 'medianMs'),
      plain && Math.max(2 * plain, WRITE_AND_SEARCH_MS),
    ],
    ['Peak anonymous memory in the load, MB', ...memory, memory[1]],
    ['Reopening and a first search, ms', ...reopening, reopening[1]],
  ];
  const isWithin = (value, limit) => (value === undefined || !limit ? 'not run' : value <= limit ? 'yes' : '**no**');
  return table(
    ['The service', 'NUMEN', 'Release', 'Limit', 'Within it'],
    [
      ['A plain search, ms', ...ofStep('plain', 'medianMs').map(show)],
      ...rows.map(([title, ours, release, limit]) => [title, ours, release, limit, isWithin(ours, limit)]),
    ],
  );
}

export function formatTargets(results) {
  const service = results.service ? [requestsTable(results), limitsTable(results)] : ['The service was not run.'];
  return paragraphs('## Targets', ratiosTable(results), ...service);
}
