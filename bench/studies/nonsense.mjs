// Random ten-letter strings on a million documents. Each that a scan of the vocabulary says matches nothing must find nothing.
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { createIndex } from '../../dist/index.js';
import { isNear, matchesWord } from '../../test/support/match-rule.ts';
import { streamCorpus } from '../timing.mjs';
import { prepare } from '../workloads.mjs';

const vocabulary = new Set();
async function* noted(documents) {
  for await (const document of documents) {
    for (const word of document.text.toLowerCase().match(/[a-z]+/g)) vocabulary.add(word);
    yield document;
  }
}
const index = createIndex({ store: false });
await index.add(noted(streamCorpus(await prepare('1m'))));

const words = [...vocabulary];
const lettersOf = (word) => [...word].reduce((bits, letter) => bits | (1 << (letter.charCodeAt(0) - 97)), 0);
const letterSets = words.map(lettersOf);
/** Two edits remove two letters at most. This spares most words the full comparison. */
function lacksThree(bits) {
  const rest = bits & (bits - 1);
  return (rest & (rest - 1)) !== 0;
}

const random = xoroshiro128plus(7);
const counts = { vocabulary: words.length, tried: 0, unmatched: 0, falseHits: [] };
while (counts.unmatched < Number(process.argv[2] ?? 1000)) {
  const query = String.fromCharCode(...Array.from({ length: 10 }, () => uniformInt(random, 97, 122)));
  const letters = lettersOf(query);
  counts.tried++;
  const matches = (word, at) =>
    matchesWord(query, word) || (!lacksThree(letters & ~letterSets[at]) && isNear(query, word, 2));
  if (words.some(matches)) continue;
  counts.unmatched++;
  if (index.searchSync(query).hits.length > 0) counts.falseHits.push(query);
}
console.log(counts);
process.exitCode = Number(counts.falseHits.length > 0);
