// An empty project outside the checkout, as a user would have.
import { execFile, execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { inject } from 'vitest';
import { temporaryFolder } from '../support/index.js';
import { ROOT } from '../support/processes.js';

export const TARBALL = inject('tarball');
export const tool = (name) => `${ROOT}test/install/node_modules/.bin/${name}`;

/** Prints the engine and some hits, given `createIndex` and `engineInfo`. */
export const SEARCH = `
  const index = createIndex();
  index.add([{ id: 1, text: 'brass lamp' }, { id: 2, text: 'oak table' }])
    .then(() => index.search('lmap'))
    .then(({ hits }) => console.log(JSON.stringify({ ...engineInfo(), hits })));`;
export const IMPORTING = `import { createIndex, engineInfo } from 'numen-search';${SEARCH}`;
export const REQUIRING = `const { createIndex, engineInfo } = require('numen-search');${SEARCH}`;

/** A PATH with Node, npm, git and a shell, and no Python or compiler. */
export function barePath() {
  const folder = temporaryFolder();
  for (const name of ['node', 'npm', 'sh', 'git', 'sed', 'dirname', 'uname'])
    symlinkSync(execFileSync('which', [name], { encoding: 'utf8' }).trim(), join(folder, name));
  return folder;
}

export function emptyProject(PATH = process.env.PATH) {
  const cwd = join(temporaryFolder(), 'app');
  const own = Object.entries(process.env).filter(
    ([name]) => !/^(NUMEN_|VITEST|NODE_ENV|npm_(package|lifecycle|config_local))/.test(name),
  );
  const env = {
    ...Object.fromEntries(own),
    PATH,
    npm_config_audit: 'false',
    npm_config_fund: 'false',
    npm_config_prefer_offline: 'true',
  };
  const write = (name, text) => writeFileSync(join(cwd, name), text);
  const run = (command, ...args) =>
    promisify(execFile)(command, args, { cwd, env }).then(
      ({ stdout }) => stdout,
      (error) => Promise.reject(new Error(`${error.message}\n${error.stdout}`)),
    );
  mkdirSync(cwd);
  write('package.json', '{ "name": "app", "private": true }');
  write('app.mjs', IMPORTING);
  write('app.cjs', REQUIRING);
  return { cwd, write, run, report: async (...args) => JSON.parse(await run('node', ...args)) };
}

export async function installedProject() {
  const project = emptyProject();
  await project.run('npm', 'install', TARBALL);
  return project;
}
