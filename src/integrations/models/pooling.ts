// The ways to make one vector of a text from those of its tokens.

export const POOLINGS = ['mean', 'cls', 'max', 'last'] as const;
export type Pooling = (typeof POOLINGS)[number];

function fold([first, ...rest]: readonly Float32Array[], join: (a: number, b: number) => number): Float32Array {
  const result = first.slice();
  for (const vector of rest) for (let at = 0; at < result.length; at++) result[at] = join(result[at], vector[at]);
  return result;
}

/** Each gives only a direction, so the sum serves for the mean. */
export const POOL: Record<Pooling, (tokens: readonly Float32Array[]) => Float32Array> = {
  mean: (tokens) => fold(tokens, (a, b) => a + b),
  cls: (tokens) => tokens[0],
  max: (tokens) => fold(tokens, Math.max),
  last: (tokens) => tokens[tokens.length - 1],
};
