// How well checkGrounding tells supported answers from others, on rows of { sources, answer, supported }.
import { readFileSync } from 'node:fs';
import { checkGrounding } from '../../dist/index.js';
import { sum } from '../timing.mjs';
import { collectionPath } from '../workloads.mjs';

const lines = readFileSync(collectionPath('begin-wow-dev/data.jsonl'), 'utf8').trim().split('\n');
const rows = lines
  .map((line) => JSON.parse(line))
  .map((row) => ({ ...row, score: checkGrounding(row.answer, row.sources).score }));
const [supported, others] = [true, false].map((label) =>
  rows.filter((row) => row.supported === label).map(({ score }) => score),
);
const wins = sum(supported.map((high) => sum(others.map((low) => (Math.sign(high - low) + 1) / 2))));
console.log(`AUC ${(wins / supported.length / others.length).toFixed(3)} on ${rows.length} answers`);
console.table(
  [0.5, 0.6, 0.7, 0.8, 0.9].map((threshold) => {
    const [right, wrong] = [supported, others].map((scores) => scores.filter((score) => score >= threshold).length);
    return {
      threshold,
      precision: (right / (right + wrong)).toFixed(2),
      recall: (right / supported.length).toFixed(2),
    };
  }),
);
