// The one table that a reader sees first, and every loss.
import { KINDS } from '../compare/rounds.mjs';
import {
  defaultEntries,
  diskMB,
  entryOf,
  indexingRate,
  paragraphs,
  passFigure,
  ratio,
  show,
  table,
  titleOf,
} from './figures.mjs';

const SHOWN = ['numen', 'fallback', 'release', 'tantivy', 'seekstorm', 'fts5-porter', 'lancedb', 'flexsearch'];
const EXACT_KINDS = ['any', 'all', 'phrase'];

function headlineTable({ gcide }) {
  const entries = SHOWN.flatMap((system) => entryOf(gcide, system) ?? []);
  const rows = entries.map((entry) => [
    titleOf(entry),
    indexingRate(gcide, entry),
    ...EXACT_KINDS.map((kind) => passFigure(entry, kind)),
    diskMB(gcide, entry),
  ]);
  const fuzzy = passFigure(entryOf(gcide, 'tantivy'), 'fuzzy');
  if (fuzzy) rows.splice(entries.indexOf(entryOf(gcide, 'tantivy')) + 1, 0, ['tantivy, fuzzy', undefined, fuzzy]);
  return table(['GCIDE, one core', 'docs/s', ...EXACT_KINDS.map((kind) => `${KINDS[kind].title}/s`), 'disk MB'], rows);
}

/** Each measure in which some other system is ahead of the native engine, with the one that is furthest ahead. */
function lossesOn(workload) {
  const ours = entryOf(workload, 'numen');
  const others = defaultEntries(workload).filter(({ system }) => !/^numen$|fallback/.test(system));
  const faster = (rateOf) => (entry) => ratio(rateOf(entry), rateOf(ours));
  const measures = [
    ['indexing', faster((entry) => indexingRate(workload, entry))],
    ...workload.kinds
      .filter((kind) => !KINDS[kind].hasTypos)
      .map((kind) => [KINDS[kind].title, faster((entry) => passFigure(entry, kind))]),
    ['size', (entry) => ratio(diskMB(workload, ours), diskMB(workload, entry))],
  ];
  const losses = measures.flatMap(([measure, leadOf]) => {
    const [best] = others.filter((entry) => leadOf(entry) > 1).sort((a, b) => leadOf(b) - leadOf(a));
    return best ? [`${measure} (${best.title}, ${show(leadOf(best))} times)`] : [];
  });
  return losses.length > 0 ? [`- ${workload.title}: ${losses.join('; ')}.`] : [];
}

export function formatHeadline({ workloads }) {
  const losses = Object.values(workloads).flatMap(lossesOn).join('\n');
  return paragraphs(
    headlineTable(workloads),
    losses && '## Where it loses\n\nEach names the system that is furthest ahead, and by how much.',
    losses,
  );
}
