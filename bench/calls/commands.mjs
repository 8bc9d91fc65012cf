// The rows that are whole processes, from the start of Node to its exit.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

const SEARCHES = 5;

/** Extra certificates would be parsed at each start, which is no work of ours. */
function runNode({ engine }, ...args) {
  const env = { ...process.env, NUMEN_ENGINE: engine, NODE_EXTRA_CA_CERTS: '' };
  execFileSync(process.execPath, args, { env, stdio: 'pipe' });
}

const numen = (input, ...args) => runNode(input, join(input.checkout, 'dist/cli.cjs'), ...args);

const indexing = (format) => (input, time) => {
  const args = ['index', input.file(format), '--index', input.fresh()];
  return time(input.documents.length, () => numen(input, ...args));
};

const running = (argsOf) => async (input, time) => {
  const args = await argsOf(input);
  await time(1, () => numen(input, ...args));
};

const starting = (scriptOf) => (input, time) =>
  time(SEARCHES, () => {
    for (let run = 0; run < SEARCHES; run++) runNode(input, '-e', scriptOf(input));
  });

const ROWS = {
  node: { title: 'An empty script', run: starting(() => '0') },
  require: {
    title: 'A script that loads the package',
    run: starting(({ checkout }) => `require(${JSON.stringify(join(checkout, 'dist/index.cjs'))})`),
  },
  indexJsonl: { title: '`numen index` of JSONL, for each row', run: indexing('jsonl') },
  indexCsv: { title: '`numen index` of CSV, for each row', run: indexing('csv') },
  indexJson: { title: '`numen index` of a JSON array, for each row', run: indexing('json') },
  searchCommand: {
    title: '`numen search`',
    also: ['release'],
    async run(input, time) {
      const path = await input.shop();
      await time(SEARCHES, () => {
        for (const query of input.queries.slice(0, SEARCHES)) numen(input, 'search', '--index', path, '--', query);
      });
    },
  },
  infoCommand: { title: '`numen info`', run: running(async (input) => ['info', '--index', await input.shop()]) },
  checkCommand: { title: '`numen check`', run: running(async (input) => ['check', '--index', await input.shop()]) },
  exportCommand: {
    title: '`numen export`',
    run: running(async (input) => ['export', '--to', input.fresh('exported'), '--index', await input.shop()]),
  },
  alterCommand: {
    title: '`numen alter`, for other filterable fields',
    run: running(async (input) => ['alter', '--index', await input.shopCopy(), '--filterable', 'title,price:number']),
  },
  upgradeCommand: {
    title: '`numen upgrade`',
    needsRelease: true,
    run: running(async (input) => ['upgrade', '--index', await input.shopCopy(await input.oldShop())]),
  },
  evalCommand: {
    title: '`numen eval`, of Cranfield or SciFact',
    run: running(({ documents }) => [
      'eval',
      join(process.env.NUMEN_DATA, documents.length > 10_000 ? 'scifact' : 'cranfield'),
    ]),
  },
};

export const COMMANDS = Object.fromEntries(
  Object.entries(ROWS).map(([name, row]) => [name, { ...row, holdsLoop: true }]),
);
