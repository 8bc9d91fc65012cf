// One system on one input. It lives for the whole part, and times each row that its parent names.
import { longestStall } from '../timing.mjs';
import { Input } from './inputs.mjs';
import { ROWS } from './rows.mjs';

const job = JSON.parse(process.argv[2]);
const input = await Input.read(job);
/** Its first documents, on which a row's code is compiled before it is timed. */
const warmUp = await Input.read({ ...job, source: job.warmUpSource, folder: `${job.folder}-warm` });

process.on('message', async ({ name, warms }) => {
  const run = ROWS[name][job.system] ?? ROWS[name].run;
  if (warms) await run(warmUp, (_, action) => action());
  let figures;
  await run(input, async (items, action) => {
    const start = performance.now();
    const stallMs = await longestStall(action);
    figures = { microseconds: ((performance.now() - start) * 1000) / items, stallMs };
  });
  process.send(figures);
});
process.send('ready');
