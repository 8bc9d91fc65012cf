// The address holds the whole search, so a reload, a link and Back all bring it back.
import { history } from 'instantsearch.js/es/lib/routers/index.js';

const textOf = (value) => (typeof value === 'string' ? value.slice(0, 200) : undefined);
const listOf = (values) => Object.values(typeof values === 'string' ? [values] : (values ?? [])).filter(textOf);

/** Anyone may edit an address, so only what makes sense is read. */
const routeToState = ({ query, page, sortBy, menu, refinementList, range, toggle }) => ({
  products: {
    query: textOf(query),
    page: /^[1-9]\d{0,5}$/.test(page) ? Number(page) : undefined,
    sortBy: textOf(sortBy),
    menu: { category: textOf(menu?.category) },
    refinementList: { brand: listOf(refinementList?.brand), colour: listOf(refinementList?.colour) },
    range: { price: textOf(range?.price) },
    toggle: { inStock: String(toggle?.inStock) === 'true' },
  },
});

export const routing = {
  router: history({ cleanUrlOnDispose: false }),
  stateMapping: { routeToState, stateToRoute: ({ products: { configure, ...state } }) => state },
};
