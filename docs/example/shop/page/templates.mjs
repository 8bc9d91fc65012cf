// The `html` tag shows every value as text.
import { euros } from './elements.mjs';

/** A radio button for each matching colour. The style sheet shows the price of the chosen one. */
export function product(hit, { html, components: { Highlight, Snippet } }) {
  const variants = hit._group?.hits ?? [hit];
  const first = variants.find(({ inStock }) => inStock) ?? variants[0];
  const variant = (one) => html`
    <label key=${one.objectID} class=${one.inStock ? 'variant' : 'variant sold-out'}>
      <input type="radio" name=${hit.objectID} defaultChecked=${one === first} />${one.colour}
    </label>
    <p class="price">${euros(one.price)} ${!one.inStock && html`<small>Sold out in ${one.colour}</small>`}</p>
  `;
  return html`
    <h2><${Highlight} hit=${hit} attribute="title" /></h2>
    <p class="category"><${Highlight} hit=${hit} attribute="category" /></p>
    <p class="description"><${Snippet} hit=${hit} attribute="description" /></p>
    <div key=${variants.map(({ objectID }) => objectID).join()} class="variants" role="radiogroup" aria-label="Colour">
      ${variants.map(variant)}
    </div>
  `;
}

export const checkbox = ({ label, value, count, isRefined }, { html }) => html`
  <label><input type="checkbox" checked=${isRefined} data-value=${value} /> <span>${label}</span> <small>${count}</small></label>
`;

export const link = ({ label, value, count, isRefined, url }, { html }) => html`
  <a href=${url} aria-current=${isRefined} data-value=${value}><span>${label}</span> <small>${count}</small></a>
`;

export function summaryOf({ nbHits, corrections = [] }) {
  const corrected = corrections.map(({ word, searched }) => `Showing “${searched}” for “${word}”`);
  return [nbHits === 1 ? '1 product' : `${nbHits} products`, ...(nbHits > 0 ? corrected : [])].join('. ');
}

export const noHits = ({ nbHits }) =>
  nbHits > 0 ? 'There is no such page.' : 'Nothing matches. Try fewer words or filters.';
