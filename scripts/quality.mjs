// Prints ranking quality on the collections under NUMEN_DATA, and fails below a floor: prose beside stemmed BM25,
// and then name lookup and false hits.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { commonWords, falseHitRates } from '../bench/false-hits.mjs';
import { loadCatalogue, numenLookup, successAtOne, toOneDecimal } from '../bench/name-lookup.mjs';
import { evaluate, loadDataset } from '../dist/evaluation.js';
import { createIndex } from '../dist/index.js';

const NDCG_FLOORS = {
  scifact: 71,
  cranfield: 37,
  vaswani: 43.5,
  pubmedqa: 97.7,
  ...Object.fromEntries(['en', 'de', 'ru', 'zh', 'ar', 'hi', 'th'].map((language) => [`xquad-${language}`, 95])),
};
/** The percentage of the clean figure that queries with typos must keep. */
const TYPO_FLOOR = 95;
const LIMIT_RECALL_FLOORS = { 2: 96, 100: 99 };
/** Mean success at 1, without and with a boost by popularity. These are Meilisearch's figures. */
const NAME_FLOORS = {
  'names-cities': { plain: 80.6, popularity: 95.3 },
  'names-debian': { plain: 76.5, popularity: 93.3 },
};
/** For a name typed in full, whether the record is popular (`exact`) or not (`rare`). */
const WHOLE_NAME_FLOOR = 99;

const data = process.env.NUMEN_DATA;
if (!data) {
  console.error('Set NUMEN_DATA to the folder of test collections; docs/benchmark-tables.md lists them.');
  process.exit(2);
}

async function measure(name, queries) {
  const dataset = await loadDataset(join(data, name), { queries });
  return [(await evaluate(dataset)).metrics, (await evaluate(dataset, { baseline: 'bm25' })).metrics];
}

const rows = {};
function record(label, [numen, bm25], floor) {
  rows[label] = {
    NUMEN: Number(numen.toFixed(2)),
    BM25: Number(bm25.toFixed(2)),
    floor,
    met: floor === undefined || numen >= floor,
  };
}

for (const [name, floor] of Object.entries(NDCG_FLOORS)) {
  const clean = (await measure(name)).map(({ ndcg10 }) => ndcg10 * 100);
  record(`${name} nDCG@10`, clean, floor);
  if (!existsSync(join(data, name, 'queries-typos.jsonl'))) continue;
  const typos = (await measure(name, 'queries-typos.jsonl')).map(({ ndcg10 }) => ndcg10 * 100);
  record(`${name} with typos`, typos, undefined);
  record(
    `${name} % kept`,
    typos.map((figure, at) => (100 * figure) / clean[at]),
    TYPO_FLOOR,
  );
}
const limit = await measure('limit-rebuilt');
for (const [cutoff, floor] of Object.entries(LIMIT_RECALL_FLOORS)) {
  record(
    `LIMIT (rebuilt) Recall@${cutoff}`,
    limit.map(({ recall }) => recall[cutoff] * 100),
    floor,
  );
}
console.table(rows);

const ABSENT_WORDS = {
  English: commonWords(join(data, 'xquad-en'), /^[a-z]{4,8}$/),
  German: commonWords(join(data, 'xquad-de'), /^\p{L}\p{Ll}{3,7}$/u),
};
const [nameRows, falseHitRows] = [{}, {}];
for (const [name, floors] of Object.entries(NAME_FLOORS)) {
  const catalogue = loadCatalogue(join(data, name));
  const lookup = await numenLookup(createIndex, catalogue.records);
  for (const [ranking, floor] of Object.entries(floors)) {
    const figures = await successAtOne(catalogue, lookup[ranking]);
    const met = figures.mean >= floor && Math.min(figures.exact, figures.rare) >= WHOLE_NAME_FLOOR;
    nameRows[`${name}, ${ranking}`] = { ...toOneDecimal(figures), floor, met };
  }
  await lookup.close();
  for (const [language, words] of Object.entries(ABSENT_WORDS)) {
    const rates = await falseHitRates(createIndex, catalogue.records, words);
    const met = language !== 'English' || rates.searchBox <= rates.rule;
    falseHitRows[`${name}, ${language}`] = { ...toOneDecimal(rates), met };
  }
}
console.log(
  `Name lookup, success at 1. The floor is for the mean; exact and rare must each reach ${WHOLE_NAME_FLOOR}.`,
);
console.table(nameRows);
console.log('Per cent of absent words that get hits. For English, the search box must not be above the rule.');
console.table(falseHitRows);
process.exitCode = Object.values({ ...rows, ...nameRows, ...falseHitRows }).every(({ met }) => met) ? 0 : 1;
