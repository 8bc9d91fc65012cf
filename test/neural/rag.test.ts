import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { expect, it, onTestFinished } from 'vitest';
import { loadEmbedder, loadSparseEncoder, loadWordVectors } from '../../src/integrations/neural.js';
import { workspace } from '../cli/workspace.js';
import { topicEmbedder } from '../support/embedder.js';
import { expectFailure, found, idsOf, indexOf, temporaryFolder } from '../support/index.js';
import { ROOT } from '../support/processes.js';

const MODEL = 'Xenova/all-MiniLM-L6-v2';

it('embeds passages that fit the model from the command line, and searches them with no further flag', async () => {
  const { json: command, cwd } = workspace({
    'docs/garage.md': `# Brakes\n\nThe automobile needs new pads.\n\n# Codes\n\n${'Fault qx7z-9 is logged. '.repeat(40)}`,
    'docs/garden.html': '<h1>Roses</h1><p>Prune them in March.</p>',
  });
  command('index', 'docs', '--passages', '--embedder', MODEL, '--max-tokens', '64', '--approximate');
  writeFileSync(join(cwd, 'docs/pets.md'), '# Pets\n\nFeed the kitten twice a day.');
  expect(command('index', 'docs')).toMatchObject({ added: 1, unchanged: 2 });
  expect(idsOf(command('search', 'car', '--mode', 'hybrid', '--limit', '1'))).toEqual(['docs/garage.md#brakes']);
  expect(idsOf(command('search', 'cat', '--mode', 'semantic', '--limit', '1'))).toEqual(['docs/pets.md#pets']);
  expect(command('search', 'quantum chromodynamics', '--mode', 'hybrid', '--min-similarity', '0.3').hits).toEqual([]);
  const embedder = await loadEmbedder({ model: MODEL });
  const { hits } = command('search', 'fault', '--limit', '99');
  expect(
    hits
      .map(({ document }) => document.text)
      .join(' ')
      .match(/qx7z/g),
  ).toHaveLength(40);
  for (const {
    document: { title, heading, headings, text },
  } of hits)
    expect(await embedder.countTokens([title, heading, ...headings, text].join('\n'))).toBeLessThanOrEqual(64);
});

it("runs the manual's embedder on the AI SDK, several calls at once", async () => {
  const { vectorOf, dimension } = topicEmbedder();
  let [running, most] = [0, 0];
  const server = createServer(async (request, response) => {
    most = Math.max(most, ++running);
    const { input } = await json(request);
    await new Promise((resolve) => setTimeout(resolve, 100));
    running--;
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ data: input.map((text) => ({ embedding: [...vectorOf(text)] })) }));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');

  const folder = temporaryFolder();
  symlinkSync(fileURLToPath(new URL('node_modules', import.meta.url)), join(folder, 'node_modules'));
  writeFileSync(
    join(folder, 'sample.mjs'),
    /^```javascript\n(.*?)^```/ms.exec(readFileSync(`${ROOT}docs/rag.md`, 'utf8'))[1],
  );
  const { embedderOn } = await import(join(folder, 'sample.mjs'));
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  const provider = createOpenAICompatible({ name: 'local', baseURL: `http://127.0.0.1:${server.address().port}` });
  const texts = Array.from({ length: 500 }, (_, id) => (id === 321 ? 'automobile' : 'kettle'));
  const index = await indexOf(texts, { embedder: embedderOn(provider.embeddingModel('topics'), dimension) });
  expect([most, await found(index, 'car', { mode: 'semantic', limit: 1 })]).toEqual([4, [321]]);
});

it('says that a model with no head for masked words is no sparse encoder', () =>
  expectFailure(() => loadSparseEncoder({ model: MODEL }), 'BACKEND_ERROR', /no output logits/));

it('finds automobile from car by real GloVe vectors', async () => {
  const glove = join(temporaryFolder(), 'glove.txt');
  execFileSync(process.execPath, [fileURLToPath(new URL('glove.mjs', import.meta.url)), glove, '50000']);
  const texts = ['A recipe for lemon cake', 'The automobile needs new brakes', 'A guide to the birds of Peru'];
  const embedder = await loadWordVectors(glove, { weighting: 'tfidf', documents: texts });
  const index = await indexOf(texts, { embedder });
  expect(embedder.dimension).toBe(100);
  for (const [id, query] of ['dessert', 'car', 'parrots'].entries())
    expect(await found(index, query, { mode: 'semantic', limit: 1 })).toEqual([id]);
});
