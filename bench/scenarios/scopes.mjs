// What a scope costs beside `where`, and beside a write with no scope. It needs NUMEN_DATA and dict-gcide.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openIndex } from '../../dist/index.js';
import { longestStall, readWorkload, seconds } from '../timing.mjs';
import { prepare, queryLog } from '../workloads.mjs';

const [WARM_UP, TIMED, TURN] = [1000, 2000, 100];
const scratch = mkdtempSync(join(tmpdir(), 'numen-scopes-'));
process.once('exit', () => rmSync(scratch, { recursive: true, force: true }));

const { documents } = await readWorkload(await prepare('gcide'));
const queries = queryLog();

/** The mean µs of each call. They take turns, so that all meet the same noise. */
async function compare(calls) {
  const totals = Object.fromEntries(Object.keys(calls).map((name) => [name, 0]));
  for (let first = 0; first < WARM_UP + TIMED; first += TURN) {
    for (const [name, call] of Object.entries(calls)) {
      const time = await seconds(async () => {
        for (let at = first; at < first + TURN; at++) await call(at);
      });
      if (first >= WARM_UP) totals[name] += (time * 1e6) / TIMED;
    }
  }
  return Object.entries(totals).map(([name, micros]) => `${name} ${Number(micros.toPrecision(3))} µs`);
}

for (const [copies, tenants] of [
  [1, 10],
  [1, 1000],
  [8, 1000],
]) {
  const size = copies * documents.length;
  const whereOf = (at) => ({ tenant: `t${at % tenants}` });
  const documentOf = (id) => ({ id, text: documents[id % documents.length].text, ...whereOf(id) });
  const folder = join(scratch, `${copies}-${tenants}`);
  const index = await openIndex(folder, { fields: ['text'], filterable: { tenant: 'keyword' } });
  await index.add(Array.from({ length: size }, (_, id) => documentOf(id)));
  await index.commit();
  const reader = await openIndex(folder, { readOnly: true });
  const scoped = (at) => index.scope(whereOf(at));
  const figures = [
    ...(await compare({
      where: (at) => reader.search(queries[at], { where: whereOf(at) }),
      'scoped search': (at) => scoped(at).search(queries[at]),
    })),
    ...(await compare({ get: (at) => reader.get(at), 'scoped get': (at) => scoped(at).get(at) })),
    ...(await compare({
      add: (at) => index.add(documentOf(2 * size + at)),
      'scoped add': (at) => scoped(size + at).add(documentOf(size + at)),
    })),
  ];
  const stall = await longestStall(async () => {
    for (let at = 0; at < TURN; at++) await scoped(at).search(queries[at].slice(0, 1 + (at % 9)), { prefix: true });
  });
  console.log(`${size} documents, ${tenants} tenants: ${figures.join(', ')}, longest stall ${stall.toFixed(0)} ms`);
  await Promise.all([reader.close(), index.close({ commit: false })]);
}
