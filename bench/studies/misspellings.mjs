// Ranking when queries hold real misspellings. Give it codespell's dictionary.txt, whose lines read `wrong->right`.
import { readFileSync } from 'node:fs';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { evaluate, loadDataset } from '../../dist/evaluation.js';
import { collectionPath } from '../workloads.mjs';

const SEEDS = [1, 2, 3];
const misspellings = new Map();
for (const [, wrong, right] of readFileSync(process.argv[2], 'utf8').matchAll(/^([a-z]+)->([a-z]+)\b[,\r\n]/gm)) {
  misspellings.set(right, [...(misspellings.get(right) ?? []), wrong]);
}

/** As in the synthetic sets, each word of five letters or more has an even chance, here if the list has it. */
function misspell(dataset, seed) {
  const random = xoroshiro128plus(seed);
  const replace = (word) => {
    const choices = misspellings.get(word.toLowerCase());
    return choices && uniformInt(random, 0, 1) ? choices[uniformInt(random, 0, choices.length - 1)] : word;
  };
  return {
    ...dataset,
    queries: dataset.queries.map(({ id, text }) => ({ id, text: text.replace(/[a-z]{5,}/gi, replace) })),
  };
}

const table = {};
for (const name of ['scifact', 'cranfield', 'vaswani', 'pubmedqa']) {
  const dataset = await loadDataset(collectionPath(name));
  table[name] = {};
  for (const baseline of [undefined, 'bm25']) {
    const score = async (asked) => (await evaluate(asked, { baseline, depth: 10 })).metrics.ndcg10;
    let total = 0;
    for (const seed of SEEDS) total += await score(misspell(dataset, seed));
    table[name][`${baseline ?? 'NUMEN'}, % kept`] = Number(
      ((100 * total) / SEEDS.length / (await score(dataset))).toFixed(1),
    );
  }
}
console.table(table);
