// Prints the results of one run or several as Markdown. With --write, puts them into the manual, and draws its charts.
// Of a workload or a part that several files hold, the last stands.
import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { formatDetails, formatReport, formatSummary } from './report/pages.mjs';

const { values: flags, positionals } = parseArgs({ allowPositionals: true, options: { write: { type: 'boolean' } } });
const files = positionals.length > 0 ? positionals : [new URL('.cache/results.json', import.meta.url)];
const runs = files.map((file) => JSON.parse(readFileSync(file, 'utf8')));
const results = Object.assign({}, ...runs, { workloads: Object.assign({}, ...runs.map((run) => run.workloads)) });
const docs = (name) => new URL(`../docs/${name}`, import.meta.url);

function replaceResults(name, text) {
  const page = readFileSync(docs(name), 'utf8');
  const marked = /(?<=<!-- results -->\n).*(?=<!-- end -->)/s;
  if (!marked.test(page)) throw new Error(`docs/${name} has no place marked for the results`);
  writeFileSync(
    docs(name),
    page.replace(marked, () => `\n${text}\n\n`),
  );
}

if (flags.write) {
  if (results.cutTo) throw new Error('These results are of a trial, with its corpora cut short');
  const { drawCharts } = await import('./report/charts.mjs');
  for (const [name, svg] of await drawCharts(results)) writeFileSync(docs(`charts/${name}.svg`), svg);
  replaceResults('benchmarks.md', formatSummary(results));
  replaceResults('benchmark-tables.md', formatDetails(results));
} else console.log(formatReport(results));
