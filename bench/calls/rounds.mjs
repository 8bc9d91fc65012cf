// Every row on every input. The systems take turns at each row, so that a slow spell of the machine falls on all of them.
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { NODE, spawnPinned } from '../pinned.mjs';
import { describeWorkload, WARM_UP } from '../timing.mjs';
import { CACHE, prepare } from '../workloads.mjs';
import { COMMANDS } from './commands.mjs';
import { INPUTS } from './inputs.mjs';
import { READS } from './reads.mjs';
import { ROWS } from './rows.mjs';

/** `flag` is what `--systems` calls it. Those that are not `ours` run only the rows that name them. */
const SYSTEMS = {
  numen: { isOurs: true },
  'two-cores': { flag: 'numen', cores: 2 },
  release: { checkout: 'release' },
  fts5: { flag: 'fts5-porter' },
  fallback: { isOurs: true, engine: 'fallback', mostRounds: 1 },
};

/** Gives a function that asks the process for a row, and one that ends it. */
async function start(system, job) {
  const command = [...NODE, 'calls/measure.mjs', JSON.stringify({ ...job, system })];
  const child = spawnPinned(command, SYSTEMS[system].cores ?? 1, { stdio: ['ignore', 2, 2, 'ipc'] });
  const ended = once(child, 'exit');
  const answer = async () =>
    (await Promise.race([once(child, 'message'), ended.then(() => Promise.reject(new Error(`${system} failed`)))]))[0];
  await answer();
  return { ask: (message) => child.send(message) && answer(), stop: () => child.kill() && ended };
}

async function measureInput(inputName, flags) {
  const { workload, most = flags.documents, systems = Object.keys(SYSTEMS) } = INPUTS[inputName];
  const [source, warmUpSource] = [await prepare(workload, most), await prepare(workload, WARM_UP.documents)];
  const root = join(CACHE, 'calls');
  const chosen = systems.filter((system) => {
    const { flag = system, cores = 1 } = SYSTEMS[system];
    return flags.systems.includes(flag) && cores <= availableParallelism();
  });
  const [workers, rounds] = [{}, {}];
  rmSync(root, { recursive: true, force: true });
  try {
    for (const system of chosen) {
      const { checkout = 'build', engine = 'native' } = SYSTEMS[system];
      const where = { folder: join(root, system), checkout: flags[checkout], release: flags.release };
      workers[system] = await start(system, { source, warmUpSource, engine, ...where });
    }
    for (let round = 1; round <= flags.rounds; round++) {
      for (const name of flags.calls.filter((row) => flags.release || !ROWS[row].needsRelease)) {
        console.error(`${INPUTS[inputName].title}, round ${round}: ${name}`);
        for (const system of round % 2 === 0 ? chosen.toReversed() : chosen) {
          const { isOurs, mostRounds = round } = SYSTEMS[system];
          if (round > mostRounds || !(isOurs || ROWS[name].also?.includes(system))) continue;
          // A read warms itself, and a command starts afresh.
          const warms = round === 1 && !(name in READS || name in COMMANDS);
          rounds[name] ??= {};
          rounds[name][system] = [...(rounds[name][system] ?? []), await workers[system].ask({ name, warms })];
        }
      }
    }
  } finally {
    await Promise.all(Object.values(workers).map(({ stop }) => stop()));
    rmSync(root, { recursive: true, force: true });
  }
  return { documents: describeWorkload(source).documents, rounds };
}

export async function measureCalls(flags, record) {
  const inputs = {};
  for (const name of flags.inputs) await record(inputs, name, () => measureInput(name, flags));
  return inputs;
}
