// The Markdown of a run: the summary of docs/benchmarks.md, and the details of docs/benchmark-tables.md.
import { formatCalls } from './calls.mjs';
import { paragraphs } from './figures.mjs';
import { formatHeadline } from './headline.mjs';
import { formatTables } from './tables.mjs';
import { formatTargets } from './targets.mjs';

function about({ machine, release, cutTo, skipped }) {
  const sentences = [
    `${machine}. Release 0.2 is commit ${release}.`,
    cutTo && `**A trial: each corpus is cut to ${cutTo} documents.**`,
    skipped.length > 0 && `Left out for want of data: ${skipped.join(', ')}.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

export const formatSummary = (results) => paragraphs(about(results), formatHeadline(results));
export const formatDetails = (results) =>
  paragraphs(about(results), formatTargets(results), formatCalls(results), formatTables(results));
export const formatReport = (results) =>
  paragraphs(formatSummary(results), formatTargets(results), formatCalls(results), formatTables(results));
