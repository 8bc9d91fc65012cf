import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { nodeFileTrace } from '@vercel/nft';
import { build } from 'esbuild';
import { createLogger, build as viteBuild } from 'vite';
import { expect, it } from 'vitest';
import { temporaryFolder } from '../support/index.js';
import { ROOT } from '../support/processes.js';
import { emptyProject, IMPORTING, installedProject, TARBALL, tool } from './project.js';

it('is native in a default Jest project', async () => {
  const { write, run } = await installedProject();
  write(
    'search.test.js',
    `const { engineInfo, NumenError, openIndex } = require('numen-search');
     test('searches', async () => {
       const index = await openIndex('jest.numen', { filterable: { added: 'date' } });
       await index.add([{ id: 1, text: 'brass lamp', added: new Date(5) }]);
       await index.commit();
       const { hits } = await index.search('lmap', { where: { added: { lt: 6 } } });
       expect([engineInfo().engine, hits[0].document]).toEqual(['native', { id: 1, text: 'brass lamp', added: new Date(5) }]);
       await expect(openIndex('jest.numen')).rejects.toBeInstanceOf(NumenError);
       await index.close();
     });`,
  );
  expect(JSON.parse(await run(tool('jest'), '--json'))).toMatchObject({ success: true, numPassedTests: 1 });
});

async function projectWithLangchain() {
  const project = await installedProject();
  symlinkSync(`${ROOT}node_modules/@langchain`, join(project.cwd, 'node_modules/@langchain'));
  return project;
}

it('loads every entry in a default Jest project', async () => {
  const { write, run } = await projectWithLangchain();
  write(
    'entries.test.js',
    `test('loads', async () => {
       expect(require('numen-search/evaluation').loadDataset).toBeDefined();
       expect(require('numen-search/opensearch').openOpenSearchIndex).toBeDefined();
       const { VectorStore } = require('@langchain/core/vectorstores');
       expect(require('numen-search/langchain').NumenVectorStore.prototype).toBeInstanceOf(VectorStore);
       const loading = require('numen-search/neural').loadEmbedder({ model: 'any' });
       await expect(loading).rejects.toMatchObject({ code: 'DEPENDENCY_MISSING' });
     });`,
  );
  expect(JSON.parse(await run(tool('jest'), '--json'))).toMatchObject({ success: true, numPassedTests: 1 });
});

it.each([
  ['esm', 'mjs'],
  ['cjs', 'cjs'],
])("shares the program's LangChain in an esbuild %s bundle, and names a missing runtime", async (format, ending) => {
  const { cwd, report } = await projectWithLangchain();
  const outfile = join(temporaryFolder(), `out/bundle.${ending}`);
  const contents = `
    import { VectorStore } from '@langchain/core/vectorstores';
    import { NumenVectorStore } from 'numen-search/langchain';
    import { loadEmbedder } from 'numen-search/neural';
    loadEmbedder({ model: 'any' }).catch(({ code }) =>
      console.log(JSON.stringify([NumenVectorStore.prototype instanceof VectorStore, code])));`;
  const stdin = { contents, resolveDir: cwd };
  const { warnings } = await build({ stdin, bundle: true, platform: 'node', format, outfile });
  expect(warnings).toEqual([]);
  expect(await report(outfile)).toEqual([true, 'DEPENDENCY_MISSING']);
});

it('has its types under nodenext, as either kind of module, and under bundler', async () => {
  const { cwd, write, run } = await installedProject();
  mkdirSync(join(cwd, 'node_modules/@types'));
  symlinkSync(`${ROOT}node_modules/@types/node`, join(cwd, 'node_modules/@types/node'));
  const usage = readFileSync(`${ROOT}test/packaging/typed-usage.ts`, 'utf8');
  write('usage.mts', usage);
  write('usage.cts', `${usage.replace(/^import .*$/m, '$&\nexport async function main() {')}}`);
  const check = (...args) => run(`${ROOT}node_modules/.bin/tsc`, '--noEmit', '--strict', '--target', 'es2022', ...args);
  expect(await check('--module', 'nodenext', 'usage.mts', 'usage.cts')).toBe('');
  expect(await check('--module', 'esnext', '--moduleResolution', 'bundler', 'usage.mts')).toBe('');
});

it('passes publint and arethetypeswrong', async () => {
  const { run } = emptyProject();
  expect(await run(tool('publint'), 'run', '--strict', '--level', 'warning', TARBALL)).toContain('All good');
  expect(await run(tool('attw'), TARBALL)).toContain('No problems found');
});

it.each([
  ['esm', 'mjs', 'app.mjs'],
  ['esm', 'mjs', 'app.cjs'],
  ['cjs', 'cjs', 'app.mjs'],
])('runs in an esbuild %s bundle (.%s) of %s, on the fallback, and says why', async (format, ending, entry) => {
  const { cwd, report } = await installedProject();
  const outfile = join(temporaryFolder(), `out/bundle.${ending}`);
  const { warnings } = await build({
    entryPoints: [join(cwd, entry)],
    bundle: true,
    platform: 'node',
    format,
    outfile,
  });
  expect(warnings).toEqual([]);
  const { hits } = await report(entry);
  expect(await report(outfile)).toMatchObject({
    engine: 'fallback',
    hits,
    reason: expect.stringMatching(/bundled.*external/),
  });
});

it.each([
  ['esm', 'mjs'],
  ['cjs', 'cjs'],
])('is native in an esbuild %s bundle that leaves it external', async (format, ending) => {
  const { cwd, report } = await installedProject();
  const outfile = join(cwd, `out/bundle.${ending}`);
  await build({
    stdin: { contents: IMPORTING },
    bundle: true,
    platform: 'node',
    external: ['numen-search'],
    format,
    outfile,
  });
  expect(await report(outfile)).toMatchObject({ engine: 'native', hits: [{ id: 1 }] });
});

it.each(['app.mjs', 'app.cjs'])('is native in a copy of the files that @vercel/nft traces from %s', async (entry) => {
  const { cwd, report } = await installedProject();
  const copy = temporaryFolder();
  const { fileList } = await nodeFileTrace([join(cwd, entry)], { base: cwd });
  for (const file of fileList) cpSync(join(cwd, file), join(copy, file));
  expect(await report(join(copy, entry))).toMatchObject({ engine: 'native', hits: [{ id: 1 }] });
});

it.each(['esbuild', 'vite'])('bundles for a browser with %s, with no shim and no warning', async (bundler) => {
  const { cwd, write, report } = await installedProject();
  write('page.mjs', `export * from 'numen-search/instantsearch'; export * from 'numen-search/documents'; ${IMPORTING}`);
  const [entry, outfile] = [join(cwd, 'page.mjs'), join(cwd, 'out/page.mjs')];
  const warnings = [];
  if (bundler === 'esbuild')
    warnings.push(...(await build({ entryPoints: [entry], bundle: true, format: 'esm', outfile })).warnings);
  else {
    const warn = (message) => warnings.push(message);
    const customLogger = { ...createLogger('silent'), warn, warnOnce: warn };
    await viteBuild({
      root: cwd,
      customLogger,
      build: { outDir: 'out', lib: { entry, formats: ['es'], fileName: () => 'page.mjs' } },
    });
  }
  expect(warnings).toEqual([]);
  expect(readFileSync(outfile, 'utf8')).not.toMatch(/["']node:|browser-external/);
  expect(await report(outfile)).toMatchObject({ engine: 'fallback', hits: [{ id: 1 }] });
});
