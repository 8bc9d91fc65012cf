// The benchmark: docs/benchmark-tables.md has its method and flags. It prints Markdown, and writes its results as JSON.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import { ROOT } from '../scripts/addon.mjs';
import { INPUTS } from './calls/inputs.mjs';
import { measureCalls } from './calls/rounds.mjs';
import { ROWS } from './calls/rows.mjs';
import { compareOn, KINDS } from './compare/rounds.mjs';
import { measureService, measureTenMillion, SERVICE_STEPS } from './large/rounds.mjs';
import { buildCommit, RELEASE } from './programs.mjs';
import { formatReport } from './report/pages.mjs';
import { SYSTEMS } from './systems.mjs';
import { CACHE, WORKLOADS } from './workloads.mjs';

const STUDIES = join(ROOT, 'bench/studies');

function count(text) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a positive whole number.');
  return Number(text);
}

/** A flag that takes some of `choices`, with commas between them. */
function listOption(name, choices, preset = choices) {
  const parse = (text) =>
    text.split(',').map((item) => {
      if (!choices.map(String).includes(item)) throw new InvalidArgumentError(`The choices are ${choices.join(', ')}.`);
      return choices.find((choice) => String(choice) === item);
    });
  return new Option(`--${name} <list>`, `some of ${choices.join(', ')}`)
    .argParser(parse)
    .default(preset, preset === choices ? 'all' : preset.join() || 'none');
}

/** A study answers one question of the manual, with its own data and arguments, and prints its own table. */
function runStudy(name, args) {
  const { status } = spawnSync(process.execPath, [...process.execArgv, join(STUDIES, `${name}.mjs`), ...args], {
    stdio: 'inherit',
  });
  process.exit(status ?? 1);
}

const program = new Command('npm run bench --').enablePositionalOptions().action(() => undefined);
program
  .command('study')
  .addArgument(new Argument('<name>').choices(readdirSync(STUDIES).map((file) => basename(file, '.mjs'))))
  .argument('[arguments...]', 'the top of its file in bench/studies explains them')
  .passThroughOptions()
  .action(runStudy);

const flags = program
  .addOption(listOption('parts', ['compare', 'calls', 'service', 'ten-million'], ['compare', 'calls', 'service']))
  .addOption(listOption('calls', Object.keys(ROWS)))
  .addOption(listOption('inputs', Object.keys(INPUTS)))
  .addOption(listOption('workloads', Object.keys(WORKLOADS)))
  .addOption(listOption('systems', Object.keys(SYSTEMS)))
  .addOption(listOption('kinds', Object.keys(KINDS)))
  .addOption(listOption('requests', Object.keys(SERVICE_STEPS)))
  .addOption(listOption('cores', availableParallelism() > 1 ? [1, 2] : [1]))
  .addOption(listOption('store', [true, false]))
  .addOption(listOption('reuse', ['numen', 'release'], []))
  .option('--rounds <number>', 'figures are medians of this many', count, 3)
  .option('--documents <number>', 'cuts every corpus to this many, for a trial', count)
  .option('--hits <number>', "shows the first hit of this many of each pass's queries", count)
  .option('--build <folder>', 'a built checkout to measure', (path) => resolve(path), ROOT)
  .option('--release <folder>', `a built checkout of ${RELEASE}, to spare building it`, (path) => resolve(path))
  .option('--out <file>', 'where the JSON goes', resolve(CACHE, 'results.json'))
  .parse()
  .opts();

// By a signal's default action, the process would leave its pinned child running.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));
mkdirSync(CACHE, { recursive: true });
if (flags.systems.some((system) => SYSTEMS[system].checkout === 'release')) flags.release ??= buildCommit(RELEASE);

const results = {
  machine: `${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}`,
  release: RELEASE,
  cutTo: flags.documents,
  workloads: {},
  skipped: [],
};

/** A part whose data is not on this machine is left out, and named in the report. */
async function record(into, name, measure) {
  try {
    into[name] = await measure(flags);
  } catch (error) {
    if (!/NUMEN_DATA|ENOENT/.test(error.message)) throw error;
    console.error(`${name} is skipped: ${error.message}`);
    results.skipped.push(name);
  }
  writeFileSync(flags.out, JSON.stringify(results));
}

for (const name of flags.parts.includes('compare') ? flags.workloads : []) {
  await record(results.workloads, name, () => compareOn(name, flags));
}
if (flags.parts.includes('calls')) await record(results, 'calls', () => measureCalls(flags, record));
if (flags.parts.includes('service')) await record(results, 'service', measureService);
if (flags.parts.includes('ten-million')) await record(results, 'tenMillion', measureTenMillion);
console.log(formatReport(results));
