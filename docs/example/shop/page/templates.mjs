// The `html` tag shows every value as text.
import { euros } from './elements.mjs';

const isSoldOut = ({ inStock }) => inStock === false;

/** A radio button for each matching colour. The style sheet shows the price of the chosen one. */
export function product(hit, { html, components: { Highlight, Snippet } }) {
  const variants = hit._group?.hits ?? [hit];
  // A dearer colour would look out of order under a sort by price.
  const first = variants.find((one) => !isSoldOut(one) && one.price === hit.price) ?? variants[0];
  const others = (hit._group?.total ?? 1) - variants.length;
  const variant = (one) => html`
    <label key=${one.objectID} class=${isSoldOut(one) ? 'variant sold-out' : 'variant'}>
      <input type="radio" name=${hit.objectID} defaultChecked=${one === first} />${one.colour}
    </label>
    <p class="price">${one.price >= 0 && euros(one.price)} ${isSoldOut(one) && html`<small>Sold out in ${one.colour}</small>`}</p>
  `;
  return html`
    <h2><${Highlight} hit=${hit} attribute="title" /></h2>
    <p class="category"><${Highlight} hit=${hit} attribute="category" /></p>
    <p class="description"><${Snippet} hit=${hit} attribute="description" /></p>
    <div key=${variants.map(({ objectID }) => objectID).join()} class="variants" role="radiogroup" aria-label="Colour">
      ${variants.map(variant)} ${others > 0 && `and ${others} more`}
    </div>
  `;
}

export const checkbox = ({ label, value, count, isRefined }, { html }) => html`
  <label><input type="checkbox" checked=${isRefined} data-value=${value} /> <span>${label}</span> <small>${count}</small></label>
`;

export const link = ({ label, value, count, isRefined, url }, { html }) => html`
  <a href=${url} aria-current=${isRefined} data-value=${value}><span>${label}</span> <small>${count}</small></a>
`;

export function summaryOf({ nbHits, page, nbPages, hitsPerPage, corrections = [] }) {
  const isCut = page === nbPages - 1 && nbHits > nbPages * hitsPerPage;
  const corrected = corrections.map(({ word, searched }) => `Showing “${searched}” for “${word}”`);
  return [
    nbHits === 1 ? '1 product' : `${nbHits} products`,
    ...(nbHits > 0 ? corrected : []),
    ...(isCut ? ['Narrow the search to see the rest'] : []),
  ].join('. ');
}

export const noHits = ({ nbHits }) =>
  nbHits > 0 ? 'There is no such page.' : 'Nothing matches. Try fewer words or filters.';
