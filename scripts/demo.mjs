// What `npm start` shows: a few searches over a small catalogue, and this machine's indexing speed.
import { createIndex, engineInfo, snippet } from '../dist/index.js';

const CATALOGUE = [
  'Wireless headphones with noise cancelling and a thirty-hour battery',
  'Wired studio headphones, closed back, with a coiled cable',
  'Rechargeable batteries, pack of eight, with a USB charger',
  'Brass desk lamp with a linen shade',
  'Wall bracket KT-2019-B for screens up to 40 kg',
  'Wi-Fi router with four ports',
  'Edelstahl-Wasserkocher mit Temperaturanzeige für Tee und Kaffee',
  'Беспроводная клавиатура с подсветкой',
  '便携式蓝牙音箱，防水设计',
  'Cafetière à piston en verre, huit tasses',
];
const SEARCHES = [
  ['Typos', 'wirless hedphones'],
  ['A word form', 'battery'],
  ['A code', 'kt2019b'],
  ['Inside a German word', 'kocher'],
  ['A Russian word form', 'клавиатуры'],
  ['Chinese', '蓝牙'],
];

const index = createIndex();
await index.add(CATALOGUE.map((text, id) => ({ id, text })));
for (const [what, query] of SEARCHES) {
  console.log(`\n${what}: ${query}`);
  for (const hit of (await index.search(query, { highlight: true })).hits) {
    console.log(
      `  ${hit.score.toFixed(2).padStart(5)}  ${snippet(hit, 'text', { before: '[', after: ']', escape: String })}`,
    );
  }
}

const documents = Array.from({ length: 200_000 }, (_, id) => ({ id, text: `${CATALOGUE[id % 10]} no. ${id % 5000}` }));
const start = performance.now();
await createIndex({ store: false }).add(documents);
const rate = Math.round((documents.length * 1000) / (performance.now() - start));
const { engine, kernel, reason } = engineInfo();
console.log(`\nEngine ${engine}, kernel ${kernel}.${reason ? ` ${reason}.` : ''}`);
console.log(
  `${rate.toLocaleString('en-US')} docs/s on copies of these one-line documents. \`node dist/cli.cjs bench\` measures with care.`,
);
