// Compares `loadStaticEmbedder` with the vectors that reference.py has left in the folder of the argument.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadStaticEmbedder } from '../../../dist/neural.js';

const dot = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);

for (const name of readdirSync(process.argv[2])) {
  const model = join(process.argv[2], name);
  const { texts, vectors } = JSON.parse(readFileSync(join(model, 'expected.json'), 'utf8'));
  const own = await (await loadStaticEmbedder({ model })).embed(texts, { as: 'document' });
  const cosines = own.map(
    (vector, at) => dot(vector, vectors[at]) / Math.sqrt(dot(vector, vector) * dot(vectors[at], vectors[at])),
  );
  console.log(name, cosines.map((cosine) => cosine.toFixed(6)).join(' '));
  assert(cosines.every((cosine) => cosine > 0.9999));
}
