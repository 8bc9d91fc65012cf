// Models that run on this CPU, through the optional @huggingface/transformers.
import { basename } from 'node:path';
import { embedderId } from '../api/embedding.js';
import { checkChoice, checkOptions, wrongOption } from '../api/options/checks.js';
import { createVectorIndex, type Embedder, type Reranker, type SparseVector } from '../index.js';
import { loadTransformer, MODEL_OPTIONS, type ModelOptions, type Transformer } from './models/transformer.js';

export { loadWordVectors, type WordVectorOptions } from './word-vectors.js';
export type { ModelOptions };

/** Options of a model that reads queries and documents apart. */
export interface TokenModelOptions extends ModelOptions {
  /** Put in front of each query, for models such as E5 that were trained so. */
  queryPrefix?: string;
  /** Put in front of each document. */
  documentPrefix?: string;
}

/** Options of `loadEmbedder`. */
export interface EmbedderOptions extends TokenModelOptions {
  /** `'mean'` (the default) averages the tokens' vectors, and `'cls'` takes the first. */
  pooling?: 'mean' | 'cls';
}

/** An embedder that can say whether a text fits. */
export interface ModelEmbedder extends Embedder {
  /** Where it cuts a text. */
  readonly maxTokens: number;
  /** How many tokens a document's text has, with its prefix and the special ones. */
  countTokens(text: string): Promise<number>;
}

/** Options of `loadSparseEncoder`. */
export interface SparseEncoderOptions extends TokenModelOptions {
  /** A term has its greatest weight over the tokens under `'max'` (the default), and their sum under `'sum'`. */
  pooling?: 'max' | 'sum';
}

/** Turns texts into weights for the terms of a model's vocabulary. */
export interface SparseEncoder {
  /** The size of the vocabulary. */
  readonly dimension: number;
  /** One vector for each text, in order, for an index with `precision: 'sparse'`. */
  embed(texts: string[], options?: { as?: 'document' | 'query'; signal?: AbortSignal }): Promise<SparseVector[]>;
}

const TOKEN_OPTIONS = [...MODEL_OPTIONS, 'queryPrefix', 'documentPrefix'];

type TokenVectors = (text: string, as: 'query' | 'document', signal?: AbortSignal) => Promise<Float32Array[]>;

function prefixesOf(options: TokenModelOptions): Record<'query' | 'document', string> {
  const prefixes = { query: options?.queryPrefix ?? '', document: options?.documentPrefix ?? '' };
  for (const [as, prefix] of Object.entries(prefixes))
    if (typeof prefix !== 'string') throw wrongOption(`${as}Prefix`, 'a string', prefix);
  return prefixes;
}

async function loadTokenVectors(
  options: TokenModelOptions,
): Promise<{ transformer: Transformer; tokenVectors: TokenVectors }> {
  const prefixes = prefixesOf(options);
  const transformer = await loadTransformer('AutoModel', { ...options });
  const tokenVectors: TokenVectors = async (text, as, signal) => {
    const { data, dims } = await transformer.run('last_hidden_state', prefixes[as] + text, undefined, signal);
    return Array.from({ length: dims[1] }, (_, token) => data.subarray(token * dims[2], (token + 1) * dims[2]));
  };
  return { transformer, tokenVectors };
}

function unitMean(vectors: readonly Float32Array[]): Float32Array {
  const sum = new Float32Array(vectors[0].length);
  for (const vector of vectors) for (let at = 0; at < sum.length; at++) sum[at] += vector[at];
  const length = Math.hypot(...sum) || 1;
  return sum.map((value) => value / length);
}

function idOf(
  { model, queryPrefix, documentPrefix }: EmbedderOptions,
  pooling: string,
  transformer: Transformer,
): string {
  const name = [basename(model), pooling, queryPrefix, documentPrefix].filter(Boolean).join('|');
  // The name does not say whose a lone prefix is.
  const prefixed = [queryPrefix && 'query', documentPrefix && 'document'].filter(Boolean).join('+') || 'none';
  return embedderId(name, transformer.dtype, transformer.maxTokens, prefixed);
}

/** Loads a bi-encoder, for the option `embedder`. Its id is the model's last name, with whatever changes its vectors. */
export async function loadEmbedder(options: EmbedderOptions): Promise<ModelEmbedder> {
  const given = checkOptions(options, [...TOKEN_OPTIONS, 'pooling'], 'loadEmbedder');
  const pooling = checkChoice(given.pooling ?? 'mean', 'pooling', ['mean', 'cls']);
  const { transformer, tokenVectors } = await loadTokenVectors(options);
  return {
    id: idOf(options, pooling, transformer),
    dimension: (await tokenVectors('a', 'query'))[0].length,
    maxTokens: transformer.maxTokens,
    countTokens: (text) => transformer.countTokens(prefixesOf(options).document + text),
    async embed(texts, { as, signal }) {
      const vectors: Float32Array[] = [];
      for (const text of texts)
        vectors.push(unitMean((await tokenVectors(text, as, signal)).slice(0, pooling === 'cls' ? 1 : undefined)));
      return vectors;
    },
  };
}

/** Loads a masked language model, whose predictions for a text's tokens weigh the terms of a sparse vector, as in SPLADE. */
export async function loadSparseEncoder(options: SparseEncoderOptions): Promise<SparseEncoder> {
  const given = checkOptions(options, [...TOKEN_OPTIONS, 'pooling'], 'loadSparseEncoder');
  const output = { termWeights: checkChoice(given.pooling ?? 'max', 'pooling', ['max', 'sum'] as const) };
  const prefixes = prefixesOf(options);
  const transformer = await loadTransformer('AutoModelForMaskedLM', { ...options });
  return {
    dimension: (await transformer.run(output, 'a', undefined, undefined)).data.length,
    async embed(texts, { as = 'document', signal } = {}) {
      if (!Array.isArray(texts) || texts.some((text) => typeof text !== 'string'))
        throw wrongOption('The texts of embed', 'an array of strings', texts);
      const prefix = prefixes[checkChoice(as, 'as', ['document', 'query'] as const)];
      const vectors: SparseVector[] = [];
      for (const text of texts) {
        const { data } = await transformer.run(output, prefix + text, undefined, signal);
        const indices = new Uint32Array(data.length).map((_, term) => term).filter((term) => data[term] !== 0);
        vectors.push({ indices, values: Float32Array.from(indices, (term) => data[term]) });
      }
      return vectors;
    },
  };
}

/** Loads a cross-encoder, for the option `rerank`. It reads the query and a text together, and gives its logit. */
export async function loadCrossEncoder(options: ModelOptions): Promise<Reranker> {
  checkOptions(options, MODEL_OPTIONS, 'loadCrossEncoder');
  const transformer = await loadTransformer('AutoModelForSequenceClassification', { ...options });
  return {
    async score(query, texts, { signal } = {}) {
      const scores: number[] = [];
      for (const text of texts) {
        const { data } = await transformer.run('logits', query, text, signal);
        // With two classes, the second means relevant.
        scores.push(data.length === 2 ? data[1] - data[0] : data[0]);
      }
      return scores;
    },
  };
}

/** Loads a late-interaction reranker (MaxSim): the mean, over the query's tokens, of each one's best cosine in a text. */
export async function loadLateInteraction(options: TokenModelOptions): Promise<Reranker> {
  checkOptions(options, TOKEN_OPTIONS, 'loadLateInteraction');
  const { tokenVectors } = await loadTokenVectors(options);
  return {
    async score(query, texts, { signal } = {}) {
      const asked = await tokenVectors(query, 'query', signal);
      const scores: number[] = [];
      for (const text of texts) {
        await using tokens = createVectorIndex({ dimension: asked[0].length, threads: 1 });
        await tokens.add((await tokenVectors(text, 'document', signal)).map((vector, id) => ({ id, vector })));
        const best = await tokens.searchMany(asked, { limit: 1, signal });
        scores.push(best.reduce((sum, { hits }) => sum + hits[0].score, 0) / asked.length);
      }
      return scores;
    },
  };
}
