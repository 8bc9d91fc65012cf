import { parse, View } from 'vega';
import { compile } from 'vega-lite';
import { defaultEntries, indexingRate, passFigure, queryRate } from './figures.mjs';

const color = { condition: { test: "indexof(datum.system, 'NUMEN') === 0", value: '#c2410c' }, value: '#64748b' };

/** With typos, a system has the better of its plain and its fuzzy queries. */
function rowsOf(workload) {
  const ndcg = (entry, kind) => 100 * (passFigure(entry, kind, 'ndcg') ?? 0);
  return defaultEntries(workload)
    .filter(({ system }) => !system.startsWith('release'))
    .map((entry) => ({
      system: entry.title,
      indexing: indexingRate(workload, entry),
      queries: queryRate(workload, entry),
      clean: ndcg(entry, 'any'),
      typos: Math.max(ndcg(entry, 'typos'), ndcg(entry, 'fuzzy-typos')),
    }));
}

function bars(workload, field, unit) {
  const values = rowsOf(workload).filter((row) => row[field]);
  const y = {
    field: 'system',
    type: 'nominal',
    title: null,
    sort: values.toSorted((a, b) => b[field] - a[field]).map(({ system }) => system),
  };
  return {
    title: `${workload.title}: ${unit}, one core`,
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
    const [, nearest = row] = rows.toSorted((a, b) => distance(row, a) - distance(row, b));
    return { ...row, label: row.system.replace('SQLite ', ''), dy: row[field] >= nearest[field] ? -10 : 11 };
  });
}

function scatter(workload, field, title) {
  return {
    title: `${workload.title}, ${title}`,
    data: {
      values: withLabelOffsets(
        rowsOf(workload).filter((row) => row[field]),
        field,
      ),
    },
    width: 380,
    height: 380,
    encoding: {
      x: {
        field: 'queries',
        type: 'quantitative',
        title: 'clean queries/s, first pass, one core',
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

function draw(hconcat) {
  const { spec } = compile({ hconcat, config: { view: { stroke: null } } });
  return new View(parse(spec), { renderer: 'none' }).toSVG();
}

/** The name and SVG of each chart whose workload was run. */
export function drawCharts({ workloads: { gcide, scifact } }) {
  const charts = {
    speed: gcide && [bars(gcide, 'indexing', 'docs/s'), bars(gcide, 'queries', 'first-pass queries/s')],
    quality: scifact && [scatter(scifact, 'clean', 'clean queries'), scatter(scifact, 'typos', 'queries with typos')],
  };
  const drawings = Object.entries(charts)
    .filter(([, hconcat]) => hconcat)
    .map(async ([name, hconcat]) => [name, await draw(hconcat)]);
  return Promise.all(drawings);
}

function recallCurves(title, results) {
  const values = results.flatMap(({ system, points }) =>
    points.filter(({ setting, recall }) => setting !== 'exact' && recall >= 0.8).map((point) => ({ system, ...point })),
  );
  return {
    title,
    data: { values },
    width: 320,
    height: 280,
    mark: { type: 'line', point: true },
    encoding: {
      x: { field: 'recall', type: 'quantitative', title: 'Recall@10', scale: { domain: [0.8, 1] } },
      y: { field: 'rate', type: 'quantitative', title: 'queries/s, one core', scale: { type: 'log' } },
      color: {
        field: 'system',
        title: null,
        sort: null,
        scale: { range: ['#c2410c', '#2563eb', '#0d9488', '#9333ea', '#64748b'] },
      },
    },
  };
}

/** The SVG of recall against rate, with a chart for each set of vectors. */
export function drawRecall(results) {
  const titles = [...new Set(results.map(({ title }) => title))];
  return draw(
    titles.map((title) =>
      recallCurves(
        title,
        results.filter((result) => result.title === title),
      ),
    ),
  );
}
