import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { mersenne } from 'pure-rand/generator/mersenne';
import { checkChoice, checkInteger, checkOptions, wrongOption } from '../api/options/checks.js';
import {
  createIndex,
  type EncoderOptions,
  type IndexOptions,
  type LearnOptions,
  type Progress,
  type SearchOptions,
} from '../index.js';
import { BASELINES, type Baseline, BaselineIndex } from './baselines.js';
import type { Dataset, DatasetItem } from './dataset.js';
import { type Metrics, type Run, scoreRun, successAt } from './metrics.js';

/** Options of `evaluate`. */
export interface EvaluateOptions
  extends EncoderOptions,
    Pick<IndexOptions, 'embedder'>,
    Pick<SearchOptions, 'mode' | 'rerank'> {
  /** Ranks with a reference method, in place of NUMEN. */
  baseline?: Baseline;
  /** Has the index learn an embedder from the documents, with these options if any. The mode is then `'hybrid'` by default. */
  learn?: boolean | LearnOptions;
  /** Hits for each query, 100 by default. */
  depth?: number;
  /** Drops a hit whose id is the query's own, as BEIR does. For collections whose queries are also documents. */
  ignoreIdenticalIds?: boolean;
  /** Of the shuffle, and of learning. */
  seed?: number;
  /** Called while the documents are indexed. */
  onProgress?: (progress: Progress) => void;
}

/** The figures of one system on one dataset, and the hits behind them. */
export interface Evaluation {
  /** The means over the queries. */
  metrics: Metrics;
  /** The hits of each query. */
  run: Run;
  /** The time of all the queries, as one batch, over their number. */
  millisecondsPerQuery: number;
}

/** Ties go to the earlier document, which would flatter a corpus that lists its relevant ones first. */
function shuffled(documents: readonly DatasetItem[], seed: number): DatasetItem[] {
  const random = mersenne(seed);
  const result = [...documents];
  for (let last = result.length - 1; last > 0; last--) {
    const other = uniformInt(random, 0, last);
    [result[last], result[other]] = [result[other], result[last]];
  }
  return result;
}

/** Indexes a dataset's documents in a seeded random order, runs its queries, and scores the hits. */
export async function evaluate(dataset: Dataset, options?: EvaluateOptions): Promise<Evaluation> {
  const known = [
    'profile',
    'dimension',
    'hash',
    'ngrams',
    'engine',
    'baseline',
    'depth',
    'ignoreIdenticalIds',
    'seed',
    'onProgress',
    'embedder',
    'learn',
    'mode',
    'rerank',
  ];
  const {
    baseline,
    depth = 100,
    ignoreIdenticalIds = false,
    seed = 1,
    onProgress,
    learn,
    mode = learn ? 'hybrid' : undefined,
    rerank,
    ...encoding
  }: EvaluateOptions = checkOptions(options, known, 'evaluate');
  const limit = checkInteger(depth, 'depth', 1);
  if (typeof ignoreIdenticalIds !== 'boolean')
    throw wrongOption('ignoreIdenticalIds', 'true or false', ignoreIdenticalIds);
  // One more hit fills the place of the one that is dropped.
  const asked = ignoreIdenticalIds ? limit + 1 : limit;
  const documents = shuffled(dataset.documents, checkInteger(seed, 'seed', 0, 2 ** 31 - 1));
  const texts = dataset.queries.map(({ text }) => text);
  let start: number;
  let hits: { id: string; score: number }[][];
  if (baseline !== undefined) {
    const index = new BaselineIndex(checkChoice(baseline, 'baseline', BASELINES), documents);
    start = performance.now();
    hits = texts.map((text) => index.search(text, asked));
  } else {
    await using index = createIndex<DatasetItem>({ ...encoding, fields: ['text'], store: rerank !== undefined });
    await index.add(documents, { onProgress });
    if (learn) await index.learn(learn === true ? { seed } : { seed, ...learn });
    start = performance.now();
    const results = await index.searchMany(texts, { limit: asked, mode, rerank });
    // A blank query lists documents, with no score. That is no answer to it.
    hits = results.map((result, at) =>
      texts[at].trim() === '' ? [] : result.hits.map(({ id, score }) => ({ id: id as string, score })),
    );
  }
  const millisecondsPerQuery = (performance.now() - start) / texts.length;
  const run: Run = new Map(
    dataset.queries.map(({ id }, at) => [
      id,
      hits[at].filter((hit) => !ignoreIdenticalIds || hit.id !== id).slice(0, limit),
    ]),
  );
  const metrics = scoreRun(
    run,
    dataset.judgements,
    [2, 10, 100].filter((cutoff) => cutoff <= limit),
  );
  if (dataset.layout === 'lotte') metrics.success5 = successAt(5, run, dataset.judgements);
  return { metrics, run, millisecondsPerQuery };
}
