// Models that run on this CPU, through the optional @huggingface/transformers.
import { basename } from 'node:path';
import { embedderId } from '../api/embedder-id.js';
import { withVariants } from '../api/embedding.js';
import { checkChoice, checkOptions, wrongOption } from '../api/options/checks.js';
import { messageOf, NumenError } from '../errors.js';
import { createVectorIndex, type Embedder, type Reranker, type SparseVector } from '../index.js';
import { type EncoderPooling, encoderOn, SENTENCE_OUTPUT } from './models/encoder.js';
import { ownPooling } from './models/own-pooling.js';
import { POOLINGS } from './models/pooling.js';
import { loadTransformer, MODEL_OPTIONS, type ModelOptions, type Transformer } from './models/transformer.js';

export { loadStaticEmbedder, type StaticEmbedderOptions } from './static/static-embedder.js';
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
  /**
   * `'mean'` averages the tokens' vectors, `'max'` takes their greatest values, `'cls'` the first and `'last'` the last.
   * By default, an existing index keeps the pooling that it has, and a new one gets the model's own.
   */
  pooling?: 'mean' | 'cls' | 'max' | 'last';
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

function prefixesOf(options: TokenModelOptions): Record<'query' | 'document', string> {
  const prefixes = { query: options?.queryPrefix ?? '', document: options?.documentPrefix ?? '' };
  for (const [as, prefix] of Object.entries(prefixes))
    if (typeof prefix !== 'string') throw wrongOption(`${as}Prefix`, 'a string', prefix);
  return prefixes;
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

/** It fails only when it is used by itself or for a new index, since an existing index needs no more than a variant. */
function withoutPooling(model: string, cause: unknown): Embedder {
  const refuse = (): never => {
    throw new NumenError(
      'BACKEND_ERROR',
      `Could not use the own pooling of the model ${model}: ${messageOf(cause)}. Name one with the option pooling`,
      { cause },
    );
  };
  return {
    get id(): string {
      return refuse();
    },
    get dimension(): number {
      return refuse();
    },
    embed: async () => refuse(),
  };
}

/** Loads a bi-encoder, for the option `embedder`. Its id is the model's last name, with whatever changes its vectors. */
export async function loadEmbedder(options: EmbedderOptions): Promise<ModelEmbedder> {
  const given = checkOptions(options, [...TOKEN_OPTIONS, 'pooling'], 'loadEmbedder');
  const named = given.pooling === undefined ? undefined : checkChoice(given.pooling, 'pooling', POOLINGS);
  const prefixes = prefixesOf(options);
  const transformer = await loadTransformer('AutoModel', { ...options });
  const encoder = await encoderOn(transformer, options.model);
  const embedderWith = (pooling: EncoderPooling): Embedder => ({
    id: idOf(options, pooling, transformer),
    dimension: encoder.dimension(pooling),
    async embed(texts, { as, signal }) {
      const vectors: Float32Array[] = [];
      for (const text of texts) vectors.push(await encoder.vector(prefixes[as] + text, pooling, signal));
      return vectors;
    },
  });
  const limits = {
    maxTokens: transformer.maxTokens,
    countTokens: (text: string) => transformer.countTokens(prefixes.document + text),
  };
  if (named) return { ...embedderWith(named), ...limits };

  const variants = encoder.poolings.map(embedderWith);
  const own = encoder.poolings.includes(SENTENCE_OUTPUT)
    ? Promise.resolve<EncoderPooling>(SENTENCE_OUTPUT)
    : ownPooling(transformer.files, prefixes.query + prefixes.document !== '');
  const embedder = await own.then(embedderWith, (cause) => withoutPooling(options.model, cause));
  return Object.assign(embedder, limits, { embed: withVariants(embedder.embed, variants) });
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
  const prefixes = prefixesOf(options);
  const { tokenVectors } = await encoderOn(await loadTransformer('AutoModel', { ...options }), options.model);
  return {
    async score(query, texts, { signal } = {}) {
      const asked = await tokenVectors(prefixes.query + query, signal);
      const scores: number[] = [];
      for (const text of texts) {
        await using tokens = createVectorIndex({ dimension: asked[0].length, threads: 1 });
        await tokens.add((await tokenVectors(prefixes.document + text, signal)).map((vector, id) => ({ id, vector })));
        const best = await tokens.searchMany(asked, { limit: 1, signal });
        scores.push(best.reduce((sum, { hits }) => sum + hits[0].score, 0) / asked.length);
      }
      return scores;
    },
  };
}
