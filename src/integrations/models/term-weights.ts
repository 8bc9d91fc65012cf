import type { Tensor } from './runtime.js';

/** Whether a term takes its greatest weight over a text's tokens, or their sum. */
export type TermPooling = 'max' | 'sum';

/** A weight for each term of the vocabulary, from each token's logits: log(1 + max(0, logit)), pooled over the tokens. */
export function termWeightsOf({ data, dims: [, tokens, terms] }: Tensor, pooling: TermPooling): Tensor {
  const weights = new Float32Array(terms);
  for (let token = 0; token < tokens; token++) {
    const logits = data.subarray(token * terms, (token + 1) * terms);
    for (let term = 0; term < terms; term++) {
      if (logits[term] <= 0) continue;
      weights[term] =
        pooling === 'max' ? Math.max(weights[term], logits[term]) : weights[term] + Math.log1p(logits[term]);
    }
  }
  return { data: pooling === 'max' ? weights.map(Math.log1p) : weights, dims: [terms] };
}
