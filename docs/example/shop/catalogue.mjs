import { readFileSync } from 'node:fs';
import { createIndex } from 'numen-search';
import { products } from './products.mjs';

/** Indexes a JSON list of products, or with no file the invented ones. */
export async function indexProducts(file) {
  const index = createIndex({
    fields: { title: 3, category: 1, brand: 1, colour: 1, description: 1 },
    filterable: {
      product: 'keyword',
      category: 'keyword',
      brand: 'keyword',
      colour: 'keyword',
      price: 'number',
      inStock: 'boolean',
      popularity: 'number',
    },
  });
  await index.add(file ? JSON.parse(readFileSync(file, 'utf8')) : products);
  return index;
}
