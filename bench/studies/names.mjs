// Name lookup beside other engines, and the time of a keystroke. ../name-lookup.mjs has the method.
// Arguments name the parts to run: numen, meilisearch, minisearch, orama, keystrokes.
// --catalogues lists folders under NUMEN_DATA. NUMEN_BUILD names the `dist` folder of another build: `numen` measures
// it in place of this one, and `keystrokes` beside this one.
import { execFileSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { loadCatalogue, prefixesOf, successAtOne, toOneDecimal } from '../name-lookup.mjs';
import { median, mediansOf, percentile, timeEach } from '../timing.mjs';
import { collectionPath } from '../workloads.mjs';

const SYSTEMS = ['numen', 'meilisearch', 'minisearch', 'orama'];
const PARTS = [...SYSTEMS, 'keystrokes'];

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    catalogues: { type: 'string', default: 'names-cities,names-debian' },
    rounds: { type: 'string', default: '5' },
    // What each process of `keystrokes` is started with.
    'type-once': { type: 'boolean' },
  },
});

const importSystem = (system) => import(`../peers/names/${system}.mjs`);

async function measureSuccess(system) {
  const { build, version } = await importSystem(system);
  const rows = {};
  for (const name of flags.catalogues.split(',')) {
    const catalogue = loadCatalogue(collectionPath(name));
    const lookup = await build(catalogue.records);
    for (const ranking of ['plain', 'popularity']) {
      if (lookup[ranking]) rows[`${name}, ${ranking}`] = toOneDecimal(await successAtOne(catalogue, lookup[ranking]));
      else console.log(`${system} has no ranking by ${ranking} for ${name}`);
    }
    await lookup.close?.();
  }
  console.log(`${system} (${version()}), success at 1`);
  console.table(rows);
}

/** Types every query letter by letter into a new index, with no warming up. */
async function typeOnce() {
  const { records, queries } = loadCatalogue(collectionPath('names-cities'));
  const lookup = await (await importSystem('numen')).build(records);
  const typed = queries.flatMap(({ text }) => prefixesOf(text));
  const times = await timeEach(typed, lookup.plain, Number.POSITIVE_INFINITY);
  await lookup.close();
  return { medianMs: median(times), p99Ms: percentile(times, 0.99) };
}

/** The builds take turns, so that a noisy machine slows both alike. */
function measureKeystrokes() {
  const { NUMEN_BUILD } = process.env;
  const builds = (NUMEN_BUILD ? ['', NUMEN_BUILD] : ['']).map((folder) => ({ folder, rounds: [] }));
  const command = [...process.execArgv, process.argv[1], '--type-once'];
  for (let round = 0; round < Number(flags.rounds); round++) {
    for (const { folder, rounds } of builds) {
      const env = { ...process.env, NUMEN_BUILD: folder };
      rounds.push(JSON.parse(execFileSync(process.execPath, command, { env, encoding: 'utf8' })));
    }
  }
  console.log(`A keystroke on names-cities, first pass, medians of ${flags.rounds} rounds`);
  console.table(Object.fromEntries(builds.map(({ folder, rounds }) => [folder || 'this build', mediansOf(rounds)])));
}

if (flags['type-once']) console.log(JSON.stringify(await typeOnce()));
else {
  const unknown = positionals.find((part) => !PARTS.includes(part));
  if (unknown) throw new Error(`There is no part called ${unknown}. The parts are ${PARTS.join(', ')}`);
  for (const part of positionals.length > 0 ? positionals : PARTS) {
    await (SYSTEMS.includes(part) ? measureSuccess(part) : measureKeystrokes());
  }
}
