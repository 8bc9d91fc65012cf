// The table of every call and command, and the ratios that the targets are judged by.
import { INPUTS } from '../calls/inputs.mjs';
import { GROUPS } from '../calls/rows.mjs';
import { median } from '../timing.mjs';
import { paragraphs, ratio, table } from './figures.mjs';

const ON_GCIDE = ['numen', 'two-cores', 'fallback'];

export function callFigure(input, row, system = 'numen', name = 'microseconds') {
  const rounds = input?.rounds[row]?.[system];
  return rounds && median(rounds.map((round) => round[name]));
}

/** How many times as fast one row is as another, or as another system. Each is a row and a system. */
export const speedUp = (input, ours, theirs) => ratio(callFigure(input, ...theirs), callFigure(input, ...ours));

function groupTable(heading, rows, { small, large, other }) {
  return table(
    [
      `${heading}, µs`,
      'Small',
      'fallback',
      'GCIDE',
      'two cores',
      'fallback',
      'WordNet',
      'Longest stall on GCIDE, ms',
      'two cores',
      'fallback',
    ],
    Object.entries(rows).map(([name, { title, holdsLoop }]) => [
      title,
      ...['numen', 'fallback'].map((system) => callFigure(small, name, system)),
      ...ON_GCIDE.map((system) => callFigure(large, name, system)),
      callFigure(other, name),
      ...(holdsLoop ? [] : ON_GCIDE.map((system) => callFigure(large, name, system, 'stallMs'))),
    ]),
  );
}

export function formatCalls({ calls }) {
  if (!calls) return '';
  const sizes = Object.entries(calls).map(
    ([name, { documents }]) => `${INPUTS[name].title}: ${documents.toLocaleString('en-US')} documents.`,
  );
  const tables = Object.entries(GROUPS).map(([heading, rows]) => groupTable(heading, rows, calls));
  return paragraphs('## Every call and command', sizes.join(' '), ...tables);
}
