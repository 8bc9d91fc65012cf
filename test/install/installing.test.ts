import { execFileSync } from 'node:child_process';
import { copyFileSync, cpSync, existsSync, readdirSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { THIS_PLATFORM } from '../../scripts/addon.mjs';
import { temporaryFolder } from '../support/index.js';
import { ROOT } from '../support/processes.js';
import { barePath, emptyProject, installedProject, TARBALL, tool } from './project.js';

async function expectToWork({ write, run, report }, engine) {
  for (const script of ['app.mjs', 'app.cjs'])
    expect(await report(script)).toMatchObject({ engine, hits: [{ id: 1 }] });
  write('rows.csv', 'id,title\na,steel kettle\nb,desk lamp\n');
  await run('node_modules/.bin/numen', 'index', 'rows.csv', '--index', 'rows.numen');
  const numen = async (...args) =>
    JSON.parse(await run('node_modules/.bin/numen-search', ...args, '--index', 'rows.numen', '--json'));
  expect(await numen('search', 'ketle')).toMatchObject({ hits: [{ id: 'a' }] });
  expect(await numen('info')).toMatchObject({ engine });
}

/** The working tree, as a repository of its own. */
function gitUrl() {
  const folder = temporaryFolder();
  const git = (cwd, ...args) => execFileSync('git', args, { cwd, encoding: 'utf8' });
  for (const file of git(ROOT, 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0'))
    if (file && existsSync(ROOT + file)) cpSync(ROOT + file, join(folder, file));
  git(folder, 'init', '--quiet');
  git(folder, 'add', '.');
  git(folder, '-c', 'user.name=test', '-c', 'user.email=test@example.invalid', 'commit', '--quiet', '--message=tree');
  return `git+file://${folder}`;
}

it.each([
  ['npm install', [['npm', 'install', TARBALL]]],
  [
    'npm ci',
    [
      ['npm', 'install', '--package-lock-only', TARBALL],
      ['npm', 'ci'],
    ],
  ],
  ['--ignore-scripts', [['npm', 'install', '--ignore-scripts', TARBALL]]],
  ['pnpm', [[tool('pnpm'), 'add', TARBALL]]],
])('is native from the tarball by %s, with no Python or compiler', async (_, commands) => {
  const project = emptyProject(barePath());
  for (const command of commands) await project.run(...command);
  await expectToWork(project, 'native');
});

it('builds from a git URL', async () => {
  const project = emptyProject();
  await project.run('npm', 'install', gitUrl());
  await expectToWork(project, 'native');
});

it('installs from a git URL with no compiler, on the fallback', async () => {
  const project = emptyProject(barePath());
  await project.run('npm', 'install', gitUrl());
  await expectToWork(project, 'fallback');
});

it('holds every Linux addon and that of Windows, and nothing that an install would run', async () => {
  const folder = join((await installedProject()).cwd, 'node_modules/numen-search');
  const { scripts } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  expect(Object.keys(scripts).filter((name) => /^(pre|post)?install$/.test(name))).toEqual([]);
  expect(existsSync(join(folder, 'binding.gyp'))).toBe(false);
  expect(readFileSync(join(folder, 'prebuilds/win32-x64/numen.node'), 'latin1')).toMatch(/^MZ/);
  for (const arch of ['x64', 'arm64']) {
    expect(readdirSync(join(folder, 'prebuilds'))).toContain(`linux-${arch}-musl`);
    const needed = readFileSync(join(folder, `prebuilds/linux-${arch}-glibc/numen.node`), 'latin1').matchAll(
      /GLIBC_2\.(\d+)/g,
    );
    expect(Math.max(...Array.from(needed, ([, minor]) => Number(minor)))).toSatisfy(
      (minor) => minor > 0 && minor <= 17,
    );
  }
});

it('exits cleanly after workers, one after another, were alone in loading the addon', async () => {
  const { run, write } = await installedProject();
  // No search, since the destructors of its thread-local memory would keep the addon loaded.
  write('worker.mjs', `import { engineInfo } from 'numen-search'; console.log(engineInfo().engine);`);
  write(
    'main.mjs',
    `import { once } from 'node:events';
     import { Worker } from 'node:worker_threads';
     for (let round = 0; round < 2; round++) await once(new Worker('./worker.mjs'), 'exit');`,
  );
  expect(await run('node', 'main.mjs')).toBe('native\nnative\n');
});

it('gives the same hits, and the cause, when the installed addon cannot load', async () => {
  const { cwd, report } = await installedProject();
  const addon = (platform = THIS_PLATFORM) => join(cwd, 'node_modules/numen-search/prebuilds', platform, 'numen.node');
  const { hits } = await report('app.mjs');
  const expectFallback = async (reason, ...flags) =>
    expect(await report(...flags, 'app.mjs')).toMatchObject({
      engine: 'fallback',
      hits,
      reason: expect.stringMatching(reason),
    });
  await expectFallback(/disabled/, '--no-addons');
  truncateSync(addon(), 100_000);
  await expectFallback(/truncated/);
  copyFileSync(addon(`linux-${process.arch === 'x64' ? 'arm64' : 'x64'}-glibc`), addon());
  await expectFallback(/built for another CPU/);
  rmSync(addon());
  await expectFallback(/missing/);
});
