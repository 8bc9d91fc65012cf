import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { loadEmbedder } from '../../src/integrations/neural.js';
import { expectFailure, temporaryFolder } from '../support/index.js';
import { ROOT } from '../support/processes.js';

it('names the command that installs a missing runtime', () =>
  expectFailure(() => loadEmbedder({ model: 'any' }), 'DEPENDENCY_MISSING', 'npm install @huggingface/transformers'));

it('keeps the optional packages and the command line out of the main entry', () => {
  const required = [...readFileSync(`${ROOT}dist/index.cjs`, 'utf8').matchAll(/require\("(?!node:)(.*?)"\)/g)];
  expect(new Set(required.map(([, name]) => name.split('/')[0]))).toEqual(
    new Set(['crc-32', 'escape-html', 'htmlparser2', 'porter2']),
  );
});

it('loads the HTML tokenizer only for a field of HTML', () => {
  const program = `
    const { createIndex } = require(${JSON.stringify(`${ROOT}dist/index.cjs`)});
    const isLoaded = () => Object.keys(require.cache).some((file) => file.includes('htmlparser2'));
    const after = (html) => createIndex({ fields: { body: { html } } }).add({ id: 1, body: '<p>a' }).then(isLoaded);
    after(false).then(async (plain) => console.log(plain, await after(true)));`;
  expect(execFileSync(process.execPath, ['-e', program], { encoding: 'utf8', env: { NO_COLOR: '1' } })).toBe(
    'false true\n',
  );
});

/** Runs a program in a project that has the built package and these peers, and gives what it prints. */
function runWith(peers, kind, body) {
  const cwd = temporaryFolder();
  for (const name of ['dist', 'package.json'])
    cpSync(ROOT + name, join(cwd, 'node_modules/numen-search', name), { recursive: true });
  for (const name of ['crc-32', 'escape-html', ...peers])
    symlinkSync(`${ROOT}node_modules/${name}`, join(cwd, 'node_modules', name), 'junction');
  const load = kind === 'mjs' ? 'import(name)' : 'require(name)';
  writeFileSync(join(cwd, `app.${kind}`), `const load = async (name) => ${load};\n(async () => { ${body} })();`);
  const { stdout, stderr } = spawnSync(process.execPath, [`app.${kind}`], { cwd, encoding: 'utf8' });
  return stdout + stderr;
}

it.each(['mjs', 'cjs'])("extends the program's own LangChain classes in a .%s file", (kind) => {
  const body = `
    const { NumenRetriever, NumenVectorStore } = await load('numen-search/langchain');
    const embeddings = { embedQuery: async () => [1], embedDocuments: async () => [[1]] };
    const store = await NumenVectorStore.fromTexts(['lamp'], {}, embeddings);
    console.log(
      store instanceof (await load('@langchain/core/vectorstores')).VectorStore,
      NumenRetriever.prototype instanceof (await load('@langchain/core/retrievers')).BaseRetriever,
      (await store.similaritySearch('lamp'))[0] instanceof (await load('@langchain/core/documents')).Document,
      (await store.delete({}).catch((error) => error)) instanceof (await load('numen-search')).NumenError,
    );`;
  expect(runWith(['@langchain'], kind, body)).toBe('true true true true\n');
});

it.each(['mjs', 'cjs'])('says which peer is missing in a .%s file', (kind) => {
  const body = `
    const { NumenError } = await load('numen-search');
    const report = (error) => console.log(error instanceof NumenError, error.code, error.message.split(' ').at(-1));
    await load('numen-search/langchain').catch(report);
    await (await load('numen-search/neural')).loadEmbedder({ model: 'any' }).catch(report);`;
  expect(runWith([], kind, body)).toBe(
    'true DEPENDENCY_MISSING @langchain/core\ntrue DEPENDENCY_MISSING @huggingface/transformers\n',
  );
});
