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
await untyped.search('', { where: { place: { within: { lat: 0, lon: 0, meters: 1 } } }, sort: { _score: 'desc' } });

const asked = await index.search('', { count: true, facets: ['tags'], stats: ['price'], select: ['title'] });
asked.total satisfies number;
asked.facets.tags[0].count satisfies number;
asked.stats.price.min satisfies number | string | null;
asked.hits[0].document.title satisfies string;
// @ts-expect-error: not selected
asked.hits[0].document.price;
// @ts-expect-error: not asked for
(await index.search('', { limit: 1 })).total satisfies number;
// @ts-expect-error: it may not have been asked for
index.searchSync('', { count: Math.random() > 0.5 }).total satisfies number;
(await index.searchMany([''], { count: true }))[0].total satisfies number;
// @ts-expect-error: no such option
await index.search('', { count: true, limt: 1 });
// @ts-expect-error: no such field
await index.search('', { distinct: 'prodcut' });

(await index.update({ id: 1, price: 5, brand: null })).missing satisfies (string | number)[];
// @ts-expect-error: a price is a number
await index.update({ id: 1, price: 'cheap' });
await index.alter({
  filterable: { brand: 'keyword' },
  synonyms: [['tv', 'television'], { from: 'k8s', to: ['kubernetes'] }],
});
// @ts-expect-error: that cannot change
await index.alter({ store: false });

const scope = index.scope({ brand: 'acme' }).scope({ price: { lt: 5 } });
(await scope.search('', { count: true, select: ['title'] })).total satisfies number;
(await scope.get(1))?.title satisfies string | undefined;
// @ts-expect-error: no such field
scope.scope({ prise: 5 });
// @ts-expect-error: only the index commits
await scope.commit();
