// Puts the results of run.mjs into the manual: the tables of docs/benchmarks.md, and the charts.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { parse, View } from 'vega';
import { compile } from 'vega-lite';
import { figure, formatTables } from './tables.mjs';

const results = JSON.parse(readFileSync(process.argv[2] ?? new URL('.cache/results.json', import.meta.url), 'utf8'));
const docs = (name) => new URL(`../docs/${name}`, import.meta.url);
const color = { condition: { test: "indexof(datum.system, 'NUMEN') === 0", value: '#c2410c' }, value: '#64748b' };

function rowsOf(name) {
  const { title, documents, entries } = results.workloads.find((workload) => workload.name === name);
  return entries
    .filter(({ cores, rounds }) => cores === 1 && rounds.length > 0)
    .map((entry) => ({
      workload: title,
      system: entry.title,
      indexing: figure(entry, (round) => documents / round.indexSeconds),
      queries: figure(entry, (round) => round.clean.steady),
      first: figure(entry, (round) => round.clean.first),
      clean: entry.ndcg?.[0] * 100,
      typos: entry.ndcg?.[1] * 100,
    }));
}

function bars(name, field, unit) {
  const values = rowsOf(name);
  const y = {
    field: 'system',
    type: 'nominal',
    title: null,
    sort: values.toSorted((a, b) => b[field] - a[field]).map(({ system }) => system),
  };
  return {
    title: `${values[0].workload}: ${unit}, one core`,
    data: { values },
    width: 220,
    encoding: { x: { field, type: 'quantitative', axis: null }, y },
    layer: [
      { mark: 'bar', encoding: { color } },
      { mark: { type: 'text', align: 'left', dx: 4 }, encoding: { text: { field, format: ',.3r' } } },
    ],
  };
}

/** Each label goes on the side of its point that is away from the nearest other point. */
function withLabelOffsets(rows, field) {
  // A tenfold speed is about as long on the chart as ten points of nDCG, and a label is wide.
  const distance = (a, b) => Math.hypot(5 * Math.log10(a.queries / b.queries), a[field] - b[field]);
  return rows.map((row) => {
    const [, nearest] = rows.toSorted((a, b) => distance(row, a) - distance(row, b));
    return { ...row, label: row.system.replace('SQLite ', ''), dy: row[field] >= nearest[field] ? -10 : 11 };
  });
}

function scatter(field, title) {
  return {
    title: `SciFact, ${title}`,
    data: { values: withLabelOffsets(rowsOf('scifact'), field) },
    width: 380,
    height: 380,
    encoding: {
      x: {
        field: 'queries',
        type: 'quantitative',
        title: 'clean queries/s, repeated, one core',
        scale: { type: 'log', domain: [10, 100_000] },
        axis: { values: [10, 100, 1000, 10_000, 100_000] },
      },
      y: { field, type: 'quantitative', title: 'nDCG@10 × 100', scale: { zero: false, padding: 14 } },
      color,
    },
    layer: [
      { mark: { type: 'circle', size: 60, opacity: 1 } },
      { mark: { type: 'text', dy: { expr: 'datum.dy' }, fontSize: 9 }, encoding: { text: { field: 'label' } } },
    ],
  };
}

const pair = (field, unit) => ({ hconcat: ['limit', 'scifact'].map((name) => bars(name, field, unit)) });
const charts = {
  speed: {
    vconcat: [
      pair('indexing', 'docs/s'),
      pair('queries', 'queries/s, repeated'),
      pair('first', 'queries/s, first pass'),
    ],
  },
  quality: { hconcat: [scatter('clean', 'clean queries'), scatter('typos', 'queries with typos')] },
};
mkdirSync(docs('charts'), { recursive: true });
for (const [name, chart] of Object.entries(charts)) {
  const { spec } = compile({ ...chart, config: { view: { stroke: null } } });
  writeFileSync(docs(`charts/${name}.svg`), await new View(parse(spec), { renderer: 'none' }).toSVG());
}
const page = readFileSync(docs('benchmarks.md'), 'utf8');
writeFileSync(
  docs('benchmarks.md'),
  page.replace(/(?<=<!-- results -->\n).*(?=<!-- end -->)/s, `\n${formatTables(results)}\n\n`),
);
