import { median } from './timing.mjs';

/** The median of a figure over an entry's rounds, or undefined if the system has no such figure. */
export function figure({ rounds }, pick) {
  const values = rounds.map(pick).filter((value) => value !== undefined && !Number.isNaN(value));
  return values.length > 0 ? median(values) : undefined;
}

const show = (value) => value?.toLocaleString('en-US', { maximumSignificantDigits: 3 }) ?? '';

function table(headings, rows) {
  const rule = headings.map((_, column) => (column === 0 ? '---' : '--:'));
  return [headings, rule, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function workloadTable({ title, documents, bytes, entries }) {
  const columns = {
    'docs/s': (round) => documents / round.indexSeconds,
    'MB/s': (round) => bytes / 1e6 / round.indexSeconds,
    'queries/s': (round) => round.clean.steady,
    'first pass': (round) => round.clean.first,
    'p50 ms': (round) => round.clean.p50,
    'p99 ms': (round) => round.clean.p99,
    'memory MB': (round) => Math.round(round.memoryBytes / 1e6),
    'disk / text': (round) => round.diskBytes / bytes,
    'reopen ms': (round) => round.reopenSeconds * 1000,
  };
  const isJudged = entries.some(({ ndcg }) => ndcg);
  const rows = entries
    .filter(({ cores }) => cores === 1)
    .map((entry) => [
      entry.title + (entry.failure ? ` (${entry.failure})` : ''),
      ...Object.values(columns).map((pick) => show(figure(entry, pick))),
      ...(isJudged ? [entry.ndcg?.map((score) => (score * 100).toFixed(1)).join(' / ') ?? ''] : []),
    ]);
  const headings = ['One core', ...Object.keys(columns), ...(isJudged ? ['nDCG@10, clean / typos'] : [])];
  return `### ${title}\n\n${documents.toLocaleString('en-US')} documents, ${show(bytes / 1e6)} MB.\n\n${table(headings, rows)}`;
}

/** For each system that has any of these figures: its value on one core, and on two. */
function coresTable({ workloads }) {
  const rows = workloads.flatMap(({ title, documents, entries }) =>
    entries
      .filter(({ cores, rounds }) => cores === 2 && rounds.length > 0)
      .map((onTwo) => {
        const both = [entries.find(({ system }) => system === onTwo.system), onTwo];
        const picks = [
          (round) => documents / round.indexSeconds,
          (round) => round.concurrent,
          (round) => round.batched,
        ];
        const cell = (pick) => both.flatMap((entry) => show(figure(entry, pick)) || []).join(' → ');
        return [`${title}: ${onTwo.title}`, ...picks.map(cell)];
      }),
  );
  return `### One core → two\n\n${table(['', 'docs/s', 'concurrent queries/s', 'batched queries/s'], rows)}`;
}

function typosTable({ workloads }) {
  const rows = workloads.map(({ title, entries }) => {
    const share = (pass) =>
      figure(entries[0], (round) => (100 * round.typos?.misspelt[pass]) / round.typos?.clean[pass]);
    return [title, ...['steady', 'first'].map((pass) => show(share(pass)))];
  });
  return `### Queries with typos\n\n${table(["NUMEN's rate, % of its clean rate", 'repeated', 'first pass'], rows)}`;
}

export function formatTables(results) {
  const machine = `${results.cpu}, ${results.cores} cores, Node ${results.node}.`;
  return [machine, ...results.workloads.map(workloadTable), coresTable(results), typosTable(results)].join('\n\n');
}
