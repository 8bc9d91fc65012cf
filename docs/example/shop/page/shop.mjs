import instantsearch from 'instantsearch.js/es/index.js';
import { history } from 'instantsearch.js/es/lib/routers/index.js';
import { singleIndex } from 'instantsearch.js/es/lib/stateMappings/index.js';
import * as widgets from 'instantsearch.js/es/widgets/index.js';
import { keepFocus } from './keep-focus.mjs';

const byId = (id) => document.getElementById(id);

const SORTS = [
  { label: 'Best match', value: 'products' },
  { label: 'Most popular', value: 'products:popularity:desc' },
  { label: 'Lowest price', value: 'products:price:asc' },
  { label: 'Highest price', value: 'products:price:desc' },
];

// The `html` tag shows every value as text.
const product = (hit, { html, components: { Highlight, Snippet } }) => html`
  <h2><${Highlight} hit=${hit} attribute="title" /></h2>
  <p class="description"><${Snippet} hit=${hit} attribute="description" /></p>
  <p class="colours"><${Highlight} hit=${hit} attribute="colour" />${hit.colours && `, one of ${hit.colours.length} colours`}</p>
  <p class="price">€${hit.price} ${!hit.inStock && html`<small>Sold out</small>`}</p>
`;

const checkbox = ({ label, value, count, isRefined }, { html }) => html`
  <label><input type="checkbox" checked=${isRefined} data-value=${value} /> <span>${label}</span> <small>${count}</small></label>
`;

const link = ({ label, value, count, isRefined, url }, { html }) => html`
  <a href=${url} aria-current=${isRefined} data-value=${value}><span>${label}</span> <small>${count}</small></a>
`;

const summary = ({ nbHits }) => (nbHits === 1 ? '1 product' : `${nbHits} products`);

const noHits = ({ nbHits }) => (nbHits > 0 ? 'There is no such page.' : 'Nothing matches. Try fewer words or filters.');

/** The hits of an earlier search are hidden, since they do not answer this one. */
export function showFailure(retry) {
  byId('failure').hidden = false;
  byId('results').hidden = true;
  byId('retry').onclick = retry;
}

export function startShop(searchClient) {
  const search = instantsearch({
    indexName: 'products',
    searchClient,
    // The address holds the whole search, so a reload, a link and Back all bring it back.
    routing: { router: history({ cleanUrlOnDispose: false }), stateMapping: singleIndex('products') },
    future: { preserveSharedStateOnUnmount: true },
  });
  const list = (attribute, more) =>
    widgets.refinementList({
      container: `#${attribute}`,
      attribute,
      sortBy: ['name'],
      templates: { item: checkbox },
      ...more,
    });
  search.addWidgets([
    widgets.configure({ hitsPerPage: 12, attributesToSnippet: ['description:14'] }),
    widgets.searchBox({
      container: '#query',
      placeholder: 'Search products',
      showSubmit: false,
      showReset: false,
      showLoadingIndicator: false,
    }),
    widgets.menu({ container: '#category', attribute: 'category', sortBy: ['name'], templates: { item: link } }),
    list('brand', {
      searchable: true,
      searchablePlaceholder: 'Find a brand',
      limit: 5,
      sortBy: ['isRefined', 'count:desc', 'name'],
    }),
    list('colour'),
    widgets.rangeInput({ container: '#price', attribute: 'price' }),
    widgets.toggleRefinement({
      container: '#in-stock',
      attribute: 'inStock',
      templates: { labelText: () => 'In stock only' },
    }),
    widgets.clearRefinements({ container: '#clear', templates: { resetLabel: () => 'Clear filters' } }),
    widgets.sortBy({ container: '#sort', items: SORTS }),
    widgets.stats({ container: '#stats', templates: { text: summary } }),
    widgets.hits({
      container: '#hits',
      templates: { item: product, empty: noHits },
    }),
    widgets.pagination({ container: '#pages', padding: 2, showFirst: false, showLast: false }),
  ]);
  search.on('error', () => {
    // InstantSearch.js is about to go back to the last search that worked.
    const failed = search.getUiState();
    showFailure(() => search.setUiState(failed));
  });
  search.start();
  search.mainHelper.derivedHelpers[0].on('result', () => {
    byId('failure').hidden = true;
    byId('results').hidden = false;
  });
  for (const id of ['category', 'brand', 'colour', 'pages']) keepFocus(byId(id));
  // On a phone the filters start folded.
  byId('filters').open = matchMedia('(min-width: 48rem)').matches;
}
