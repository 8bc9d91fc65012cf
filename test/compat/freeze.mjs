// Writes the frozen indexes of a new format version, with every feature of the format in them, their exports, and what
// they must answer.
import { cpSync, existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Client } from '@opensearch-project/opensearch';
import { openIndex, openVectorIndex } from '../../dist/index.js';
import { openOpenSearchIndex } from '../../dist/opensearch.js';
import { startCluster } from '../../scripts/opensearch-cluster.mjs';
import { NEWEST_FORMAT } from '../../src/storage/commit/manifest.ts';

const folder = fileURLToPath(new URL(`format-${NEWEST_FORMAT}/`, import.meta.url));
if (existsSync(folder)) throw new Error(`${folder} is frozen. A change to the format needs a new version`);

const filterable = { brand: 'keyword', price: 'number', sold: 'boolean', added: 'date' };
const SHOP = [
  {
    id: 1,
    title: 'Wireless headphones',
    notes: [{ text: 'noise cancelling' }, { text: 'a long battery life' }],
    brand: ['Acme', 'Bolt'],
    price: 80.5,
    sold: true,
    added: new Date(0),
    shop: { lat: 52.52, lon: 13.4 },
  },
  { id: 'two', title: 'Bracket KT-2019-B', notes: [{ text: 'call parseConfigFile in C++' }], brand: 'Bolt', price: 12 },
  { id: 3, title: 'Removed later' },
  { id: 4, title: 'Replaced later' },
  { id: -1, title: 'Echo', notes: [{ text: `${'echo '.repeat(300)}lamp` }] },
  ...[5, 6, 7, 8, 9, 10, 11, 12].map((id) => ({ id, title: `Café lamp ${id}`, sold: false, price: id })),
];
const LATER = {
  id: 4,
  title: '便携式蓝牙音箱 ฉันกินข้าว 🍕',
  notes: [{ text: 'Беспроводная клавиатура, physics' }],
  added: '2026-01-02',
  shop: [
    { lat: -33.87, lon: 151.21 },
    { lat: 64.15, lon: -21.94 },
  ],
};
const FILTERING = [
  ['lamp', { where: { price: { gte: 6 }, sold: false }, sort: { price: 'desc' }, limit: 3, count: true }],
  ['', { facets: Object.keys(filterable), where: { not: { brand: null } } }],
];
const ANY_PROFILE = [
  ...['wireless headphones', 'removed later', 'echo', 'клавиатура'].map((query) => [query, {}]),
  ...FILTERING,
];
const WORDS = [
  ...['hedphones', 'kanselling', 'fizzix', 'phone', 'kt2019b', 'c++', '蓝牙', 'ข้าว', '🍕', 'cafe'].map((query) => [
    query,
    { limit: 3 },
  ]),
  ['"battery life" -lamp', { syntax: true }],
  ['noise canc', { prefix: true, match: 'all' }],
];

const vectorOf = (text) => [text.length % 7, text.length % 3, 1];
const embedder = { id: 'lengths', dimension: 3, embed: async (texts) => texts.map(vectorOf) };
const bitsOf = (text) => Uint8Array.of(text.length * 37, text.charCodeAt(1));
const waveOf = (text) => {
  const phase = [...text].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 100_003, 0);
  return Array.from({ length: 16 }, (_, at) => Math.sin(phase * (at + 1) ** 2));
};
const lettersOf = (text) => {
  const indices = [...new Set([...text].map((letter) => letter.codePointAt(0)))].sort((a, b) => a - b);
  return { indices, values: indices.map((_, at) => 1 + at / 4) };
};
/** Enough vectors for several clusters. */
const CROWD = Array.from({ length: 800 }, (_, id) => ({ id: 100 + id, title: `Vector ${id}`, price: 1 }));
/** More words than 16-bit tokens can number: each pair of neighbouring characters is one. */
const han = (at) => String.fromCodePoint(0x4e00 + at);
const WIDE = Array.from({ length: 225 }, (_, id) => ({
  id: 100 + id,
  title: Array.from({ length: 225 }, (_, at) => (at > id ? han(id) + han(at) : '')).join(''),
}));

function vectorFixture(options, make, searchOptions = {}) {
  const query = make('a query');
  return {
    options: { ...options, filterable: { price: 'number' } },
    shape: ({ id, title, price }) => ({ id, price, vector: make(title) }),
    searches: [{}, { where: { price: { gt: 9 } } }].map((filter) => [
      query instanceof Uint8Array ? [...query] : query,
      { ...filter, ...searchOptions, limit: 20 },
    ]),
  };
}

const FIXTURES = {
  text: {
    options: { fields: { title: 2, 'notes.text': 1 }, filterable },
    searches: [...ANY_PROFILE, ...WORDS, ['battery', { highlight: true }]],
  },
  paper: { options: { profile: 'paper', dimension: 4096, filterable }, searches: ANY_PROFILE },
  embedded: {
    options: { embedder, hash: 'crc32', ngrams: { 3: 1, 4: 2 }, store: ['title', 'added'], filterable },
    searches: [
      ['lamp', {}],
      ...WORDS,
      ...['semantic', 'hybrid'].map((mode) => ['wireless', { mode, vector: [1, 2, 3], limit: 2 }]),
    ],
  },
  wide: {
    options: { store: false },
    extra: WIDE,
    searches: [
      [han(223) + han(224), { limit: 2 }],
      [`"${han(222) + han(223)}"`, { syntax: true, count: true }],
    ],
  },
  catalogue: {
    options: {
      fields: { title: 2, 'notes.text': 1 },
      filterable: { ...filterable, shop: 'point' },
      synonyms: [['cans', 'wireless headphones'], { from: 'mount', to: ['bracket'] }],
    },
    searches: [
      ...ANY_PROFILE,
      ...WORDS,
      ['cans', {}],
      ['mount', {}],
      ['', { where: { not: { shop: null } }, sort: { shop: { near: { lat: 60, lon: -20 } } } }],
    ],
  },
  logged: {
    options: { fields: { title: { weight: 2, tolerate: false }, 'notes.text': { html: true } }, filterable },
    searches: [...ANY_PROFILE, ...WORDS],
    keepsLog: true,
  },
  learnt: {
    options: {},
    extra: CROWD.slice(0, 30).map(({ id }) => ({ id, title: `Spare ${['lamp shade', 'battery pack'][id % 2]}` })),
    learns: true,
    searches: [
      ['lamp', {}],
      ['', { mode: 'semantic', vector: waveOf('a query'), limit: 50 }],
    ],
  },
  float32: vectorFixture({ dimension: 3, precision: 'float32', metric: 'cosine' }, vectorOf),
  int8: vectorFixture({ dimension: 3, precision: 'int8', metric: 'dot' }, vectorOf),
  binary: vectorFixture({ dimension: 16, precision: 'binary', metric: 'cosine' }, bitsOf),
  sparse: vectorFixture({ precision: 'sparse' }, lettersOf),
  approximate: { ...vectorFixture({ dimension: 16, approximate: true }, waveOf, { exact: true }), extra: CROWD },
};

for (const [name, { options, searches, shape, extra = [], learns, keepsLog }] of Object.entries(FIXTURES)) {
  const index = await (shape ? openVectorIndex : openIndex)(folder + name, options);
  await index.add([...SHOP, ...extra].map(shape ?? ((document) => document)));
  await index.commit();
  if (learns) await index.learn({ dimension: 16 });
  await index.add(shape?.(LATER) ?? LATER);
  await index.remove(3);
  await index.commit({ metadata: { cursor: 42 } });
  const expected = { metadata: index.metadata, size: index.size, options: index.info().options, searches: [] };
  if (!shape) expected.documents = [];
  for await (const document of shape ? [] : index.documents()) expected.documents.push(document);
  for (const [query, options] of searches)
    expected.searches.push({
      query,
      options,
      result: await index.search(name === 'binary' ? Uint8Array.from(query) : query, options),
    });
  console.log(name, index.info().segments);
  if (keepsLog)
    cpSync(folder + name, `${folder}unclosed`, { recursive: true, filter: (path) => !path.endsWith('.lock') });
  else if (name !== 'wide') writeFileSync(`${folder}${name}.exported`, await index.export());
  await index.close();
  if (keepsLog) {
    rmSync(folder + name, { recursive: true });
    renameSync(`${folder}unclosed`, folder + name);
  }
  writeFileSync(`${folder}${name}.json`, `${JSON.stringify(expected)}\n`);
}

const cluster = await startCluster(1);
const client = new Client({ node: cluster.nodes[0].url });
const requests = [];
client.on('request', (_, { meta }) => {
  const { method, path, body } = meta.request.params;
  if (method === 'PUT' || path.endsWith('_bulk')) requests.push({ method, path, body });
});
const index = await openOpenSearchIndex({ client, index: 'frozen-index', replicas: 0, ...FIXTURES.catalogue.options });
await index.add([...SHOP.filter(({ id }) => id !== LATER.id), LATER]);
await index.commit();
const recorded = { options: FIXTURES.catalogue.options, requests, documents: [], searches: [] };
for await (const document of index.documents()) recorded.documents.push(document);
for (const [query, options] of FIXTURES.catalogue.searches)
  recorded.searches.push({ query, options, result: await index.search(query, options) });
writeFileSync(`${folder}opensearch.requests`, `${JSON.stringify(recorded)}\n`);
await cluster.stop();
