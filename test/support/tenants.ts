// Documents of three tenants, in words that are each other's forms, typos, parts and joins, and searches of them.
import fc from 'fast-check';

const WORDS = [
  'invoice invoices invoce invoicing zyntrexa zyntrexas stainless steel steal pan pans light lights lighting flight',
  'house mouse lighthouse ice cream icecream back pack backpack wi-fi wifi café cafe cafés müller mueller m8 m8x40',
  'the of and with el los del y e salt pepper & vitamin oil 10,000 10000 tv television 数据库 数据 電腦 电脑 ケーブル',
].flatMap((line) => line.split(' '));
const TYPED =
  'zintreksa zyntrex ligth huose peper vitamn steell invoise invo inv i lihgt lighthuose stainles hous ligh ice-cream m 数 telly'.split(
    ' ',
  );

const words = (choices, minLength, maxLength) =>
  fc.array(fc.constantFrom(...choices), { minLength, maxLength, size: 'max' }).map((list) => list.join(' '));

export const OPTIONS = {
  filterable: { tenant: 'keyword', tag: 'keyword', price: 'number' },
  synonyms: [['tv', 'telly', 'television']],
};

export const documents = fc
  .array(
    fc.record({
      tenant: fc.constantFrom('a', 'b', 'c'),
      tag: fc.constantFrom('red', 'rose', 'blue', null),
      price: fc.nat(9),
      title: words(WORDS, 0, 3),
      text: words(WORDS, 0, 7),
    }),
    { minLength: 3, maxLength: 24, size: 'max' },
  )
  .map((list) => list.map((document, id) => ({ id, ...document })));

/** Each is a chain of filters, and the same in plain JavaScript. */
export const scopes = fc.constantFrom(
  [[{ tenant: 'a' }], ({ tenant }) => tenant === 'a'],
  [[{ not: { tenant: 'b' } }, { price: { lt: 6 } }], ({ tenant, price }) => tenant !== 'b' && price < 6],
  [[{ or: [{ tag: 'red' }, { tag: null }] }], ({ tag }) => tag === 'red' || tag === null],
);

export const queries = fc.oneof(
  { arbitrary: words([...WORDS, ...TYPED], 0, 3), weight: 6 },
  { arbitrary: words(TYPED, 1, 2), weight: 3 },
  fc.constantFrom(
    'stainless steal pan',
    'salt y pepper',
    'vitamin e oil',
    'back pack',
    '"ice cream" -pan',
    'light -house',
  ),
);

const flag = fc.boolean();
const own = fc.record({ excludeOwnFilter: flag });
export const where = fc.constantFrom(
  undefined,
  undefined,
  { tenant: 'b' },
  { tag: 'red' },
  { price: { gte: 3 }, tenant: 'a' },
);

export const searchOptions = fc.record(
  {
    match: fc.constantFrom('any', 'all'),
    prefix: flag,
    syntax: flag,
    tolerate: fc.record({ typos: flag, forms: flag, inside: flag }, { requiredKeys: [] }),
    fields: fc.constantFrom(['title'], { title: 3, text: 1 }),
    where,
    sort: fc.constant({ price: 'desc' }),
    distinct: fc.constant('tag'),
    boost: fc.constant({ price: 1 }),
    facets: fc.record({ tenant: own, tag: fc.oneof(own, fc.constant({ startsWith: 'r', excludeOwnFilter: true })) }),
    stats: fc.record({ price: own }),
  },
  { requiredKeys: [] },
);

/**
 * A result, less all that weights decide: the scores, the order of hits that tie on the sort keys, and which document
 * stands for a group.
 */
export function unweighted({ hits, ...rest }, { distinct, sort }) {
  const shown = hits.map(({ id, document, highlights, explanation }) =>
    distinct && document[distinct] !== null
      ? { id: document[distinct] }
      : { id, document, highlights, explanation: explanation?.map(({ word, matched }) => [word, matched]) },
  );
  const order = sort && hits.map(({ document }) => document.price);
  return { ...rest, order, hits: shown.sort((a, b) => String(a.id).localeCompare(String(b.id))) };
}
