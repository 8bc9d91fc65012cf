// Reading figures out of the results, and writing them as Markdown. A figure that was not measured is undefined.
import { median } from '../timing.mjs';

/** The median of a figure over an entry's rounds. */
export function figure(entry, pick) {
  const values = entry?.rounds.map(pick).filter(Number.isFinite) ?? [];
  return values.length > 0 ? median(values) : undefined;
}

export const entryOf = (workload, system, { cores = 1, store = true } = {}) =>
  workload?.entries.find((entry) => entry.system === system && entry.cores === cores && entry.store === store);

/** The entries with the default options, on one core. */
export const defaultEntries = (workload) => workload.entries.filter(({ cores, store }) => cores === 1 && store);

export const indexingRate = (workload, entry) => figure(entry, (round) => workload.documents / round.seconds);
export const passFigure = (entry, kind, name = 'first') => figure(entry, (round) => round.passes[kind]?.[name]);
export const queryRate = (workload, entry) => passFigure(entry, workload?.kinds[0]);
export const diskMB = (_, entry) => figure(entry, (round) => round.diskBytes / 1e6);

export const buildOf = (part, system) => part?.entries.find((entry) => entry.system === system);
export const stepFigure = (part, system, step, name) => figure(buildOf(part, system), (round) => round[step]?.[name]);

export const ratio = (a, b) => (Number.isFinite(a / b) ? a / b : undefined);
export const show = (value) => value?.toLocaleString('en-US', { maximumSignificantDigits: 3 }) ?? '';
export const titleOf = ({ title, failure }) => (failure ? `${title} (${failure})` : title);

/** Cells are text, numbers or undefined. A column with nothing in it is left out, and so is a table with no rows. */
export function table(headings, rows) {
  if (rows.length === 0) return '';
  const texts = rows.map((row) => headings.map((_, at) => (typeof row[at] === 'string' ? row[at] : show(row[at]))));
  const isUsed = (_, column) => texts.some((row) => row[column] !== '');
  const rule = headings.map((_, column) => (column === 0 ? '---' : '--:'));
  return [headings, rule, ...texts].map((cells) => `| ${cells.filter(isUsed).join(' | ')} |`).join('\n');
}

export const paragraphs = (...texts) => texts.filter(Boolean).join('\n\n');
