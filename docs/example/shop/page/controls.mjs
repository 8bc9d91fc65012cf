// The library's own search box ignores Back while it has the focus, and its price boxes refuse a price that no hit has.
import { connectCurrentRefinements, connectRange, connectSearchBox } from 'instantsearch.js/es/connectors/index.js';
import { byId, euros, goToResults } from './elements.mjs';

export const searchBox = connectSearchBox(({ refine, instantSearchInstance: search }, isFirst) => {
  if (!isFirst) return;
  const input = byId('query').querySelector('input');
  const helper = search.mainIndex.getHelper();
  input.addEventListener('input', () => refine(input.value));
  helper.on('change', ({ state: { query = '' } }) => {
    if (input.value !== query) input.value = query;
  });
  // Someone may have typed while the script was loading.
  if (input.value) refine(input.value);
  else input.value = helper.state.query ?? '';
});

export const priceBoxes = connectRange(({ start, range, instantSearchInstance: search }, isFirst) => {
  const form = byId('price');
  const boxes = [form.elements.min, form.elements.max];
  for (const [at, box] of boxes.entries()) {
    const bound = Number.isFinite(start[at]) ? String(start[at]) : '';
    // What is being typed stays, unless the bound itself has changed.
    if (box.defaultValue !== bound) box.value = box.defaultValue = bound;
    box.placeholder = range.max > 0 ? range[box.name] : '';
  }
  if (!isFirst) return;
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    const bounds = boxes.map(({ value }) => value.replace(',', '.'));
    if (bounds.every(Boolean)) bounds.sort((a, b) => a - b);
    form.reset();
    search.setUiState(({ products }) => ({ products: { ...products, page: 1, range: { price: bounds.join(':') } } }));
  });
});

function labelOf({ attribute, operator, value }) {
  if (attribute === 'price') return `${operator === '>=' ? 'From' : 'Up to'} ${euros(value)}`;
  return attribute === 'inStock' ? 'In stock' : String(value).replace(/^\\-/, '-');
}

function buttonOf(textContent, ariaLabel, act) {
  const onclick = () => {
    act();
    goToResults();
  };
  return Object.assign(document.createElement('button'), { type: 'button', textContent, ariaLabel, onclick });
}

/** They stand above the results, so they show when the panel is folded or nothing matches. */
export const chosenFilters = connectCurrentRefinements(({ items, refine, instantSearchInstance: search }) => {
  const buttons = items
    .flatMap(({ refinements }) => refinements)
    .map((one) => buttonOf(`${labelOf(one)} ×`, `Remove the filter ${labelOf(one)}`, () => refine(one)));
  const clear = () => {
    byId('price').reset();
    search.setUiState(({ products: { query, sortBy } }) => ({ products: { query, sortBy } }));
  };
  if (buttons.length > 0) buttons.push(Object.assign(buttonOf('Clear filters', null, clear), { id: 'clear' }));
  byId('chosen').replaceChildren(...buttons);
});
