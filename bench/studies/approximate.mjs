// Approximate vector search beside its peers, on one core, and its recall under filters and after replacements.
// Arguments choose among the sets. With --write, it draws docs/charts/recall.svg. It takes about half an hour.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { createVectorIndex } from '../../dist/index.js';
import { NODE, runPinned } from '../pinned.mjs';
import { drawRecall } from '../report/charts.mjs';
import { sum } from '../timing.mjs';
import { DIMENSION, loadSet, rowOf, SETS, seededRandom } from '../vectors/sets.mjs';
import { SYSTEMS } from '../vectors/systems.mjs';
import { CACHE } from '../workloads.mjs';

const WANTED_RECALL = 0.95;
const rounded = (value) => value && Number(value.toPrecision(3));

/** The true neighbours of the queries, and the recall of the default effort in some harder cases. */
async function examine({ floats, count, queries }) {
  const index = createVectorIndex({ dimension: DIMENSION, approximate: true, filterable: { draw: 'number' } });
  const idsOf = async (options) =>
    (await index.searchMany(queries, options)).map(({ hits }) => hits.map(({ id }) => id));
  async function recallUnder(where) {
    const [truth, found] = [await idsOf({ where, exact: true }), await idsOf({ where })];
    return rounded(
      sum(found.map((ids, at) => ids.filter((id) => truth[at].includes(id)).length)) / truth.flat().length,
    );
  }
  const random = seededRandom(3);
  function* items(step, rowFor) {
    for (let id = 0; id < count; id += step) yield { id, vector: rowOf(floats, rowFor(id)), draw: random() };
  }
  await index.add(items(1, (id) => id));
  const truth = await idsOf({ exact: true });
  const recalls = {};
  for (const share of [0.001, 0.1, 0.9])
    recalls[`a filter passes ${share * 100}%`] = await recallUnder({ draw: { lt: share } });
  await index.add(items(2, (id) => (id + 2) % (count - (count % 2))));
  recalls['half are replaced'] = await recallUnder(undefined);
  await index.close();
  return { truth, recalls };
}

/** Read off the line between the two settings around the wanted recall. */
function rateAtRecall(points) {
  const curve = points.filter(({ setting }) => setting !== 'exact');
  const at = curve.findIndex(({ recall }) => recall >= WANTED_RECALL);
  if (at <= 0) return curve[at]?.rate;
  const [low, high] = [curve[at - 1], curve[at]];
  return low.rate * (high.rate / low.rate) ** ((WANTED_RECALL - low.recall) / (high.recall - low.recall));
}

const { values: flags, positionals } = parseArgs({ allowPositionals: true, options: { write: { type: 'boolean' } } });
const results = [];
for (const set of positionals.length > 0 ? positionals : Object.keys(SETS)) {
  const { truth, recalls } = await examine(await loadSet(set));
  const rows = {};
  for (const [system, { sets }] of Object.entries(SYSTEMS)) {
    if (sets && !sets.includes(set)) continue;
    const folder = mkdtempSync(join(tmpdir(), 'numen-vectors-'));
    const { buildSeconds, points } = await runPinned(
      [...NODE, '--import=tsx', 'vectors/measure.mjs'],
      { set, system, truth, folder },
      1,
      30,
    ).finally(() => rmSync(folder, { recursive: true }));
    results.push({ title: SETS[set].title, system, buildSeconds, points });
    writeFileSync(join(CACHE, 'approximate.json'), JSON.stringify(results));
    console.log(
      system,
      points.map(({ setting, recall, rate }) => `${setting}: ${rounded(recall)} at ${rounded(rate)}/s`).join('; '),
    );
    rows[system] = {
      'building, s': rounded(buildSeconds),
      [`queries/s at ${WANTED_RECALL}`]: rounded(rateAtRecall(points)),
    };
  }
  console.log(SETS[set].title, recalls);
  console.table(rows);
}
if (flags.write) writeFileSync(new URL('../../docs/charts/recall.svg', import.meta.url), await drawRecall(results));
