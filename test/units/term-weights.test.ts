import { expect, it } from 'vitest';
import { termWeightsOf } from '../../src/integrations/models/term-weights.js';

it.each([
  ['max', [2, 0, 1]],
  ['sum', [3, 0, 1]],
])('pools the logarithms of the positive logits by %s', (pooling, expected) => {
  const logits = new Float32Array([Math.E - 1, -5, -1, Math.E ** 2 - 1, 0, Math.E - 1]);
  expect([...termWeightsOf({ data: logits, dims: [1, 2, 3] }, pooling).data]).toEqual(
    expected.map((value) => expect.closeTo(value, 5)),
  );
});
