// Algolia's own packages, on the client.
import { expect, it, onTestFinished } from 'vitest';
import { bundleOf, serve } from './chromium.mjs';
import { pageForTest } from './pages.js';

const SETUP = `
  import { createIndex } from 'numen-search';
  import { createSearchClient } from 'numen-search/instantsearch';
  const filterable = { brand: 'keyword', 'kind.lvl0': 'keyword', 'kind.lvl1': 'keyword' };
  const products = createIndex({ fields: ['title'], filterable });
  await products.add([
    { id: 1, title: 'Tom & Jerry <b>lamp</b>', brand: 'Lampwick', kind: { lvl0: 'Home', lvl1: 'Home > Lights' } },
    { id: 2, title: 'Kettle', brand: 'Acme', kind: { lvl0: 'Home', lvl1: 'Home > Kitchen' } },
  ]);
  const searchClient = createSearchClient({ products });
  const place = () => document.body.appendChild(document.createElement('div'));`;

async function pageWith(program) {
  const server = await serve(new Map([['app.js', await bundleOf(SETUP + program)]]));
  onTestFinished(server.close);
  const page = await pageForTest(server.url);
  const textsOf = (selector) => page.$$eval(selector, (nodes) => nodes.map((node) => node.textContent));
  return { page, expectTexts: (selector, texts) => expect.poll(() => textsOf(selector)).toEqual(texts) };
}

it('answers Autocomplete with hits and facet values, as text', async () => {
  const { page, expectTexts } = await pageWith(`
    import { autocomplete, getAlgoliaFacets, getAlgoliaResults } from '@algolia/autocomplete-js';
    const source = (attribute, getItems) => ({
      sourceId: attribute,
      getItems,
      templates: { item: ({ item, components }) => components.Highlight({ hit: item, attribute }) },
    });
    const indexName = 'products';
    autocomplete({
      container: place(),
      detachedMediaQuery: 'none',
      getSources: ({ query }) => [
        source('title', () => getAlgoliaResults({ searchClient, queries: [{ indexName, query }] })),
        source('label', () => getAlgoliaFacets({ searchClient, queries: [{ indexName, facet: 'brand', params: { facetQuery: query } }] })),
      ],
    });`);
  await (await page.waitForSelector('input')).type('lamp');
  await expectTexts('.aa-Item', ['Tom & Jerry <b>lamp</b>', 'Lampwick']);
  await expectTexts('.aa-Item mark', ['lamp', 'Lamp']);
});

it('mounts dynamic widgets, and a hierarchical menu that has a level too many', async () => {
  const { page, expectTexts } = await pageWith(`
    import instantsearch from 'instantsearch.js/es/index.js';
    import { dynamicWidgets, hierarchicalMenu, hits, refinementList } from 'instantsearch.js/es/widgets/index.js';
    const start = (widget, options) => instantsearch({ indexName: 'products', searchClient, ...options }).addWidgets(widget).start();
    start([dynamicWidgets({ container: place(), widgets: [(container) => refinementList({ container, attribute: 'brand' })] })]);
    start([
      hierarchicalMenu({ container: place(), attributes: ['kind.lvl0', 'kind.lvl1', 'kind.lvl2'] }),
      hits({ container: place(), templates: { item: ({ objectID }) => objectID } }),
    ]);`);
  await expectTexts('.ais-RefinementList-labelText', ['Acme', 'Lampwick']);
  for (const label of ['Home', 'Kitchen']) await page.locator(`.ais-HierarchicalMenu-label::-p-text(${label})`).click();
  await expectTexts('.ais-Hits-item', ['2']);
});
