import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { listFiles } from '../../src/input/file-list.js';
import { expectFailure, idsOf, ON_WINDOWS } from '../support/index.js';
import { workspace } from './workspace.js';

const hasGit = spawnSync('git', ['--version']).status === 0;
const filled = (...names) => Object.fromEntries(names.map((name) => [name, `About ${name}`]));

async function listed(cwd, ...paths) {
  const { files } = await listFiles(
    paths.map((path) => join(cwd, path)),
    { endings: ['.md', '.txt'], ignore: true },
  );
  return files.map((file) => relative(cwd, file).replaceAll(sep, '/')).sort();
}

it.runIf(hasGit)('leaves out what git does, under rules at every level', async () => {
  const folders = ['', 'a/', 'a/b/', 'a/b/a/', 'a/[c]/', 'b/', 'b/a/'];
  const { cwd } = workspace(filled(...folders.flatMap((folder) => [`${folder}x.md`, `${folder}Y.txt`])));
  const git = (...args) => execFileSync('git', args, { cwd, encoding: 'utf8' });
  git('init', '--quiet', '--template=');
  git('config', 'core.excludesFile', join(cwd, '.own'));
  mkdirSync(join(cwd, '.git/info'));
  const patterns = String.raw`a b/ /a /b a/b a/* b/** **/a *.md x.* /x.md y.txt Y.txt * */ \[c] ?/x.md a/**/Y.txt`;
  const rule = fc
    .tuple(fc.constantFrom('', '', '!'), fc.constantFrom(...patterns.split(' ')))
    .map((two) => two.join(''));
  const ruleFiles = ['.own', '.git/info/exclude', '.gitignore', 'a/.gitignore', 'a/b/.gitignore', 'b/.gitignore'];
  const rules = fc.tuple(...ruleFiles.map(() => fc.array(rule, { maxLength: 2 })));
  await fc.assert(
    fc.asyncProperty(rules, fc.constantFrom('\n', '\r\n'), async (lists, newline) => {
      for (const [at, file] of ruleFiles.entries()) writeFileSync(join(cwd, file), lists[at].join(newline));
      const kept = git('ls-files', '--others', '--exclude-standard', '-z', '*.md', '*.txt').split('\0').filter(Boolean);
      const options = { endings: ['.md', '.txt'], ignore: true, allowsAllIgnored: true };
      const { files, ignored } = await listFiles([cwd], options);
      expect(files.sort()).toEqual(kept.map((file) => join(cwd, file)).sort());
      expect(ignored).toHaveLength(folders.length * 2 - kept.length);
    }),
    { seed: 6, numRuns: process.env.NUMEN_LONG ? 2000 : 40 },
  );
});

it('takes the rules from the root of the repository down, and what is named', async () => {
  const { cwd } = workspace({
    '.gitignore': '*.txt\n',
    'site/.git/info/exclude': 'mine.md\n',
    'site/.gitignore': '\ufeffdist\nsecret.md\nout/*\n',
    'tree/.git': 'gitdir: ../site/.git/worktrees/tree\n',
    'site/.git/worktrees/tree/commondir': '../..\n',
    ...filled('site/docs/a.txt', 'site/docs/mine.md', 'site/docs/secret.md', 'site/out/a.md'),
    ...filled('site/dist/en/a.md', 'site/dist/en/secret.md', 'tree/a.md', 'tree/mine.md'),
  });
  expect(await listed(cwd, 'site')).toEqual(['site/docs/a.txt']);
  expect(await listed(cwd, 'site/docs', 'site/docs/mine.md')).toEqual(['site/docs/a.txt', 'site/docs/mine.md']);
  for (const built of ['site/dist', 'site/dist/en']) expect(await listed(cwd, built)).toEqual(['site/dist/en/a.md']);
  expect(await listed(cwd, 'tree')).toEqual(['tree/a.md']);
  await expectFailure(() => listed(cwd, 'site/out'), 'INVALID_DOCUMENT', /out: .*git ignores.*--no-ignore/);
});

it.skipIf(ON_WINDOWS)('does not reach an ignored file through a link', async () => {
  const { cwd } = workspace({
    '.git/HEAD': '',
    '.gitignore': 'private/\n/docs/old.md\n',
    ...filled('private/creds.txt', 'README.md', 'docs/old.md'),
  });
  symlinkSync('../private/creds.txt', join(cwd, 'docs/creds.txt'));
  symlinkSync('../private', join(cwd, 'docs/more'));
  symlinkSync('../README.md', join(cwd, 'docs/home.md'));
  symlinkSync('docs', join(cwd, 'manual'));
  expect(await listed(cwd, 'docs')).toEqual(['docs/home.md']);
  expect(await listed(cwd, 'manual')).toEqual(['manual/home.md']);
});

it('counts what it leaves out, and removes what has become ignored or a draft', () => {
  const { run, json } = workspace({
    '.gitignore': 'private/\n',
    'docs/private/rows.csv': 'name\nlamp\nrug\n',
    'docs/plan.md': '---\ndraft: true\n---\nPlan',
    ...filled('docs/a.md', 'docs/private/creds.txt'),
  });
  expect(json('index', 'docs', '--no-ignore', '--drafts')).toMatchObject({ size: 5, ignored: 0, drafts: 0 });
  const { stdout, stderr } = run(['index', 'docs', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ removed: 4, files: 2, ignored: 2, drafts: 1 });
  expect(stderr).toMatch(/creds\.txt: git ignores it\n.*\n.*: 2\. .*--no-ignore\n.*plan\.md.*\n.*: 1\. .*--drafts\n/);
  expect(idsOf(json('search', ''))).toEqual(['docs/a.md']);
});

it('removes the only page under --replace once it is a draft', () => {
  const { cwd, json } = workspace({ 'docs/plan.md': 'Plan' });
  json('index', 'docs');
  writeFileSync(join(cwd, 'docs/plan.md'), '---\ndraft: true\n---\nPlan');
  expect(json('index', 'docs', '--replace')).toMatchObject({ removed: 1, size: 0 });
});
