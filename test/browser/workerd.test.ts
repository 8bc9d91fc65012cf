import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { createSearchClient } from '../../src/integrations/instantsearch/index.js';
import { indexOf, temporaryFolder } from '../support/index.js';
import { bundleOf } from './chromium.mjs';

const { default: workerd } = createRequire(import.meta.url)('workerd');

const WORKER = `
  import { importIndex } from 'numen-search';
  import { createSearchHandler } from 'numen-search/instantsearch';
  import bytes from './products.numen';

  export default { fetch: createSearchHandler({ products: await importIndex(bytes) }, { select: 'all', filterable: 'all' }) };`;

// These dates are before Node compatibility became a default. They differ in how requests may share a promise.
const DATES = ['2024-01-01', '2025-01-01'];
const configFor = (date) => `
  using Workerd = import "/workerd/workerd.capnp";
  const config :Workerd.Config = (
    services = [(name = "search", worker = (
      compatibilityDate = "${date}",
      modules = [(name = "worker.js", esModule = embed "worker.js"), (name = "products.numen", data = embed "products.numen")]
    ))],
    sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "search")]
  );`;

it.each(DATES)('answers in workerd of %s as in Node, to many requests at once', async (date) => {
  const documents = Array.from({ length: 20_000 }, (_, id) => ({
    id,
    title: `${['brass lamp', 'oak table'][id % 2]} ${id}`,
    price: id % 90,
  }));
  const products = await indexOf(documents, { filterable: { price: 'number' } });
  const cwd = temporaryFolder();
  const options = {
    platform: 'neutral',
    mainFields: ['module', 'main'],
    conditions: ['workerd', 'worker'],
    external: ['*.numen'],
  };
  writeFileSync(join(cwd, 'worker.js'), await bundleOf(WORKER, options));
  writeFileSync(join(cwd, 'products.numen'), await products.export());
  writeFileSync(join(cwd, 'config.capnp'), configFor(date));
  const server = spawn(workerd, ['serve', 'config.capnp', '--control-fd=3'], {
    cwd,
    stdio: ['ignore', 'inherit', 'inherit', 'pipe'],
  });
  onTestFinished(() => void server.kill('SIGKILL'));
  const { port } = JSON.parse((await once(server.stdio[3], 'data'))[0]);

  const resultsOf = (client) =>
    Promise.all(
      ['lmap 12', 'oak t', '', '1', 'zzz'].map(async (query) => {
        const params = { query, facets: ['price'], numericFilters: ['price>3'] };
        const { results } = await client.search([{ indexName: 'products', params }]);
        return { ...results[0], processingTimeMS: 0 };
      }),
    );
  const expected = await resultsOf(createSearchClient({ products }));
  expect(expected[0].hits[0].title).toBe('brass lamp 12');
  for (let round = 0; round < 2; round++)
    expect(await resultsOf(createSearchClient(`http://127.0.0.1:${port}/`))).toEqual(expected);
});
