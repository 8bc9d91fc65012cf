import { connectHits } from 'instantsearch.js/es/connectors/index.js';
import instantsearch from 'instantsearch.js/es/index.js';
import * as widgets from 'instantsearch.js/es/widgets/index.js';
import { routing } from './address.mjs';
import { chosenFilters, priceBoxes, searchBox } from './controls.mjs';
import { byId, goToResults } from './elements.mjs';
import { keepFocus } from './keep-focus.mjs';
import { checkbox, link, noHits, product, summaryOf } from './templates.mjs';
import { waitingClient } from './waiting.mjs';

const SORTS = [
  { label: 'Best match', value: 'products' },
  { label: 'Most popular', value: 'products:popularity:desc' },
  { label: 'Lowest price', value: 'products:price:asc' },
  { label: 'Highest price', value: 'products:price:desc' },
];

const summary = connectHits(({ results }) => {
  if (results) byId('stats').textContent = summaryOf(results);
});

const list = (attribute, { templates, ...more } = {}) =>
  widgets.refinementList({
    container: `#${attribute}`,
    attribute,
    sortBy: ['name'],
    limit: 1000,
    templates: { item: checkbox, ...templates },
    ...more,
  });

/** `connect` gives a promise of the search client. */
export function startShop(connect) {
  const search = instantsearch({
    indexName: 'products',
    searchClient: waitingClient(connect),
    routing,
    future: { preserveSharedStateOnUnmount: true },
  });
  search.addWidgets([
    widgets.configure({ hitsPerPage: 12, attributesToSnippet: ['description:14'] }),
    searchBox({}),
    widgets.menu({
      container: '#category',
      attribute: 'category',
      sortBy: ['name'],
      limit: 1000,
      templates: { item: link },
    }),
    list('brand', {
      searchable: true,
      searchablePlaceholder: 'Find a brand',
      limit: 5,
      showMore: true,
      showMoreLimit: 1000,
      sortBy: ['isRefined', 'count:desc', 'name'],
      templates: { showMoreText: ({ isShowingMore }) => (isShowingMore ? 'Fewer brands' : 'All brands') },
    }),
    list('colour'),
    priceBoxes({ attribute: 'price' }),
    widgets.toggleRefinement({
      container: '#in-stock',
      attribute: 'inStock',
      templates: { labelText: () => 'In stock only' },
    }),
    chosenFilters({}),
    widgets.sortBy({ container: '#sort', items: SORTS }),
    summary({}),
    widgets.hits({ container: '#hits', templates: { item: product, empty: noHits } }),
    widgets.pagination({ container: '#pages', padding: 2, showFirst: false, showLast: false, scrollTo: false }),
  ]);
  search.start();
  byId('pages').addEventListener('click', ({ target }) => target.closest('a') && goToResults());
  for (const id of ['category', 'brand', 'colour']) keepFocus(byId(id));
  // On a phone the filters start folded.
  byId('filters').open = matchMedia('(min-width: 48rem)').matches;
}
