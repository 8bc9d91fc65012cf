import { expect, it } from 'vitest';
import { importIndex } from '../../src/index.js';
import { found } from '../support/index.js';
import { bundleOf } from './chromium.mjs';
import { pageForTest } from './pages.js';

it('has every part of the main entry but folders', async () => {
  const page = await pageForTest();
  const seen = await page.evaluate(async () => {
    const index = numen.createIndex();
    await index.add([{ id: 1, text: 'brass <lamp>' }]);
    const [hit] = (await index.search('lmap', { highlight: true })).hits;
    const vectors = numen.createVectorIndex({ dimension: 2 });
    await vectors.add([
      { id: 'x', vector: [1, 0] },
      { id: 'y', vector: [0, 1] },
    ]);
    const failures = [numen.openIndex('a'), numen.openVectorIndex('a'), index.backup('a')];
    return {
      engine: numen.engineInfo().engine,
      snippet: numen.snippet(hit, 'text'),
      nearest: (await vectors.search([0.1, 1])).hits[0].id,
      similarity: numen.createEncoder().similarity('lamp', 'lamp'),
      grounding: Object.keys(await numen.checkGrounding('The lamp is brass.', ['The lamp is brass.'])),
      passages: documents.splitMarkdown('# Lamps\n\nBrass.').length,
      failures: await Promise.all(failures.map((failure) => failure.catch(({ message }) => message))),
    };
  });
  expect(seen).toEqual({
    engine: 'fallback',
    snippet: 'brass &lt;<mark>lamp</mark>&gt;',
    nearest: 'y',
    similarity: expect.closeTo(1),
    grounding: expect.arrayContaining(['sentences']),
    passages: 1,
    failures: [/importIndex/, /importIndex/, /export/].map((cure) => expect.stringMatching(cure)),
  });
});

it('lets timers run during a long load, and exports what Node imports', async () => {
  const page = await pageForTest();
  const { ticks, bytes } = await page.evaluate(async () => {
    const index = numen.createIndex();
    const many = Array.from({ length: 30_000 }, (_, id) => ({ id, text: `entry ${id.toString(36)}q of the list` }));
    let ticks = 0;
    setInterval(() => ticks++);
    await index.add([...many, { id: 'last', text: 'brass lamp' }]);
    return { ticks, bytes: Array.from(await index.export()) };
  });
  expect(ticks).toBeGreaterThan(3);
  expect(await found(await importIndex(Uint8Array.from(bytes)), 'brass lmap', { match: 'all' })).toEqual(['last']);
});

it('runs in a worker', async () => {
  const script = await bundleOf(`
    import { createIndex } from 'numen-search';
    const index = createIndex();
    await index.add(Array.from({ length: 5000 }, (_, id) => ({ id, text: id === 7 ? 'brass lamp' : 'oak table' })));
    postMessage((await index.search('lmap')).hits.map(({ id }) => id));`);
  const page = await pageForTest();
  const ids = await page.evaluate((code) => {
    const worker = new Worker(URL.createObjectURL(new Blob([code], { type: 'text/javascript' })), { type: 'module' });
    return new Promise((resolve) => {
      worker.onmessage = worker.onerror = ({ data, message }) => resolve(data ?? message);
    });
  }, script);
  expect(ids).toEqual([7]);
});
