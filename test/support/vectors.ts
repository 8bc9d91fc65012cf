import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { mersenne } from 'pure-rand/generator/mersenne';

export const dot = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);
export const cosine = (a, b) => dot(a, b) / (Math.sqrt(dot(a, a) * dot(b, b)) || 1);

/** Each is one of some centres, plus noise as large, plus `offset` in every value. With no centres, they are only noise. */
export function clusteredVectors(count, dimension, { centres = 40, offset = 0, seed = 1 } = {}) {
  const random = mersenne(seed);
  const noise = () => Array.from({ length: dimension }, () => uniformInt(random, -1000, 1000) / 1000);
  const around = Array.from({ length: centres }, noise);
  return Array.from({ length: count }, () => {
    const centre = around[uniformInt(random, 0, Math.max(0, centres - 1))];
    return noise().map((value, at) => value + (centre?.[at] ?? 0) + offset);
  });
}

/** The ids of the ten best, by a plain loop over a Map of vectors. */
export function plainNearest(vectors, query, similarity = cosine) {
  const scored = Array.from(vectors, ([id, vector]) => ({ id, score: similarity(vector, query) }));
  return scored.sort((a, b) => b.score - a.score).slice(0, 10);
}
