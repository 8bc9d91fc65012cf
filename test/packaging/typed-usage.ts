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

const shown = await index.search(
  { all: ['lamp', { text: 'bright', fields: ['reviews.text'] }], not: ['broken'] },
  {
    where: {
      id: { in: [1] },
      brand: { startsWith: 'a' },
      reviews: { some: { stars: { gte: 4 }, not: { text: null } } },
    },
    facets: {
      tags: {},
      price: { ranges: { cheap: { lt: 5 } } },
      added: { interval: 'month' },
      'reviews.stars': { interval: 1 },
    },
    distinct: { field: 'brand', limit: 2 },
    prefer: [{ where: { brand: 'acme' }, weight: 1 }],
    highlight: true,
    corrections: true,
    explain: true,
    cursor: true,
  },
);
shown.hits[0].id satisfies number;
shown.hits[0].highlights.title[0].start satisfies number;
shown.hits[0].explanation[0].matches[0].rule satisfies string;
shown.hits[0].group.hits[0].highlights.title satisfies object;
shown.corrections.length satisfies number;
shown.cursor satisfies string | undefined;
shown.facets.tags[0].value satisfies string;
shown.facets.price[0].value satisfies 'cheap';
shown.facets.added[0].value satisfies string;
shown.facets['reviews.stars'][0].value satisfies number;
snippet(shown.hits[0], 'title') satisfies string;
(await index.similar(1, { facets: ['price'] })).facets.price[0].value satisfies number;
// @ts-expect-error: not asked for
hits[0].highlights.title;
// @ts-expect-error: no such field
await index.search({ any: [{ text: 'a', fields: ['titel'] }] });
// @ts-expect-error: an item has no such field
await index.search('', { where: { reviews: { some: { rating: 1 } } } });
// @ts-expect-error: a number has no start
await index.search('', { where: { price: { startsWith: '1' } } });
// @ts-expect-error: its ids are titles
createIndex<Product>({ idField: 'title' }).searchSync('').hits[0].id satisfies number;
createIndex<Product>({ fields: { title: { weight: 2, tolerate: false }, 'reviews.text': { html: true } } });

type Entry =
  | { id: string; kind: 'issue'; votes: number; at: { lat: string; lon: string } }
  | { id: string; kind: 'commit'; sha: string };
const entries = createIndex<Entry>();
await entries.search('', {
  where: { kind: 'commit', sha: 'ab', votes: { gt: 1 }, at: { within: { lat: 1, lon: 1, meters: 1 } } },
});
// @ts-expect-error: votes are a number, in the member that has them
await entries.search('', { where: { votes: 'many' } });
// @ts-expect-error: no such kind
await entries.search('', { where: { kind: 'comit' } });
entries.searchSync('', { facets: ['kind'] }).facets.kind[0].value satisfies 'issue' | 'commit';
for await (const entry of entries.documents({ query: 'crash', sort: { votes: 'desc' } })) entry.id satisfies string;
createIndex<Entry>({ fields: ['sha'], filterable: { votes: 'number' } });
// @ts-expect-error: no member has it
createIndex<Entry>({ fields: ['shah'] });
