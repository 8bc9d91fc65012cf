// How far this build's first pages agree with those of an earlier commit, for a change that should leave ranking alone.
// The first argument names the commit, and any others the workloads. It needs NUMEN_DATA, dict-gcide and fortunes-ru.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../../scripts/addon.mjs';
import { buildCommit } from '../programs.mjs';
import { readWorkload, sum } from '../timing.mjs';
import { prepare, queryLog, WORKLOADS } from '../workloads.mjs';

const [MOST_QUERIES, EXAMPLES] = [3000, 3];
/** Engines keep scores as 32-bit floats. */
const SCORE_TOLERANCE = 1e-5;
const ASKS = {
  any: {},
  all: { match: 'all' },
  prefix: { match: 'all', prefix: true },
  strict: { tolerate: { typos: false, forms: false, inside: false } },
};

const [commit, ...names] = process.argv.slice(2);
if (!commit) throw new Error('Name the commit to compare with');
const builds = await Promise.all(
  [buildCommit(commit), ROOT].map((checkout) => import(pathToFileURL(join(checkout, 'dist/index.js')))),
);

/** Each is from 0 to 1. */
function agreementOf(before, after) {
  const [old, now] = [before, after].map(({ hits }) => hits.map(({ id }) => id));
  const isSameOrder = old.join() === now.join();
  const isSameScore = ({ score }, at) => Math.abs(score - after.hits[at].score) <= SCORE_TOLERANCE * score;
  const longest = Math.max(old.length, now.length);
  return {
    'hits kept': longest === 0 ? 1 : old.filter((id) => now.includes(id)).length / longest,
    'same first hit': Number(old[0] === now[0]),
    'same order': Number(isSameOrder),
    'same scores': Number(isSameOrder && before.hits.every(isSameScore)),
    'same total': Number(before.total === after.total),
  };
}

const table = {};
for (const name of names.length > 0 ? names : Object.keys(WORKLOADS)) {
  const { documents, fields, queries: own, typos = [] } = await readWorkload(await prepare(name));
  const queries = (name === 'gcide' ? queryLog() : [...own, ...typos]).slice(0, MOST_QUERIES);
  const indexes = builds.map(({ createIndex }) => createIndex({ fields, store: false }));
  for (const index of indexes) await index.add(documents);
  for (const [ask, options] of Object.entries(ASKS)) {
    const [before, after] = await Promise.all(
      indexes.map((index) => index.searchMany(queries, { ...options, count: true })),
    );
    const rows = queries.map((query, at) => ({ query, agreement: agreementOf(before[at], after[at]) }));
    const percentOf = (measure) =>
      Number(((100 * sum(rows.map((row) => row.agreement[measure]))) / rows.length).toFixed(2));
    table[`${name}, ${ask}`] = {
      queries: rows.length,
      ...Object.fromEntries(Object.keys(rows[0].agreement).map((measure) => [`${measure}, %`, percentOf(measure)])),
    };
    const worst = rows
      .filter(({ agreement }) => !agreement['same order'] || !agreement['same total'])
      .sort((a, b) => a.agreement['hits kept'] - b.agreement['hits kept']);
    for (const { query } of worst.slice(0, EXAMPLES))
      console.log(`${name}, ${ask} differs on ${JSON.stringify(query)}`);
  }
  for (const index of indexes) await index.close();
}
console.table(table);
