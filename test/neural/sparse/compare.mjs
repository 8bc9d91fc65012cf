// Compares loadSparseEncoder with PyTorch, on the folder that reference.py has written. See docs/architecture.md.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadSparseEncoder } from '../../../dist/neural.js';

const TOLERANCE = 1e-3;
const [model] = process.argv.slice(2);
const cases = JSON.parse(readFileSync(join(model, 'reference.json'), 'utf8'));

for (const pooling of ['max', 'sum']) {
  const encoder = await loadSparseEncoder({ model, pooling });
  for (const [at, { indices, values }] of (await encoder.embed(cases.map(({ text }) => text))).entries()) {
    const differences = [...cases[at][pooling]];
    for (const [place, index] of indices.entries()) differences[index] -= values[place];
    const greatest = Math.max(...differences.map(Math.abs));
    console.log(
      `${pooling}, text ${at}: ${indices.length} of ${encoder.dimension} terms, off by at most ${greatest.toExponential(1)}`,
    );
    if (!(greatest < TOLERANCE)) process.exitCode = 1;
  }
}
