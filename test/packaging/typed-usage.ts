// Compiled by types.test.ts, and never run.
import { createIndex, openIndex, snippet } from 'numen-search';

interface Product {
  id: number;
  title: string;
  price: number;
  brand?: string;
  added: Date;
  tags: string[];
  reviews: { text: string; stars: number }[];
}

const index = await openIndex<Product>('products', {
  fields: { title: 2, 'reviews.text': 1 },
  filterable: { price: 'number', 'reviews.stars': 'number', tags: 'keyword' },
});
const { hits } = await index.search('lamp', {
  where: { price: { lt: 5 }, or: [{ tags: { in: ['a'] } }, { not: { brand: null } }], added: { gte: '2024-01-01' } },
  sort: [{ price: 'asc' }],
  facets: { tags: { limit: 3 } },
});
hits[0].document.title satisfies string;
snippet(hits[0], 'title') satisfies string;

// @ts-expect-error: no such field
createIndex<Product>({ fields: ['titel'] });
// @ts-expect-error: no such nested field
createIndex<Product>({ fields: { 'reviews.txt': 1 } });
// @ts-expect-error: no such field
await index.search('', { where: { prise: 5 } });
// @ts-expect-error: a price is a number
await index.search('', { where: { price: 'cheap' } });
// @ts-expect-error: no such operator
await index.search('', { where: { price: { below: 5 } } });
// @ts-expect-error: not a product
await index.add({ id: 1 });

createIndex<Product>({ store: false }).searchSync('').hits[0].document satisfies undefined;
const listed = createIndex<Product, 'title'>({ store: ['title'] }).searchSync('').hits[0].document;
listed.title satisfies string;
// @ts-expect-error: not stored
listed.price;

const untyped = createIndex({ fields: ['any.path'], filterable: { size: 'number' } });
await untyped.add([{ id: 'a', size: 1 }]);
await untyped.search('', { where: { size: { gt: 0 }, or: [{ size: 1 }] } });
