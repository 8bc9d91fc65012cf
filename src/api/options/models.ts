// The search options that involve an embedder or a reranker.
import { invalidOption, NumenError } from '../../errors.js';
import type { Reranking, SearchRequest } from '../../query/request.js';
import type { Reranker } from '../../query/results.js';
import type { Settings } from '../../schema/settings.js';
import { checkVector } from '../../schema/vector-values.js';
import { checkChoice, checkInteger, checkNumber, checkOptions, wrongOption } from './checks.js';
import { checkDiversity, checkNearness, NEARNESS_OPTIONS } from './nearness.js';

export const MODEL_OPTIONS = ['mode', 'vector', 'rerank', 'semanticWeight', 'diversity', ...NEARNESS_OPTIONS];
/** docs/architecture.md says how it was chosen. */
const SEMANTIC_WEIGHT = 1 / 3;
/** A learnt model's share nears the first number as its texts grow, and is half of it with the second. */
const [LEARNT_WEIGHT, HALVING_TEXTS] = [0.4, 400];

const defaultWeight = (texts: number | undefined): number =>
  texts === undefined ? SEMANTIC_WEIGHT : (LEARNT_WEIGHT * texts) / (texts + HALVING_TEXTS);

type ModelRequest = Pick<SearchRequest, 'mode' | 'vector' | 'nearness' | 'semanticWeight' | 'diversity' | 'rerank'>;

function checkRerank(option: unknown): Reranking {
  const { reranker, depth } = checkOptions(option, ['reranker', 'depth'], 'rerank');
  if (typeof (reranker as Reranker | undefined)?.score !== 'function')
    throw wrongOption('rerank.reranker', 'an object with a function score', reranker);
  return {
    reranker: reranker as Reranker,
    depth: depth === undefined ? undefined : checkInteger(depth, 'rerank.depth', 1),
  };
}

export function checkModels(options: Record<string, unknown>, { vectors }: Settings): ModelRequest {
  const { mode: givenMode = 'lexical', semanticWeight = defaultWeight(vectors?.learntFrom) } = options;
  const mode = checkChoice(givenMode, 'mode', ['lexical', 'semantic', 'hybrid'] as const);
  const isGiven = (name: string): boolean => options[name] !== undefined;
  if ((mode !== 'lexical' || isGiven('diversity')) && !vectors)
    throw invalidOption(
      `${mode === 'lexical' ? 'diversity' : `mode '${mode}'`} needs vectors: call learn() or run numen learn, or create the index with an embedder`,
    );
  const misplaced = mode === 'lexical' ? ['vector', ...NEARNESS_OPTIONS].find(isGiven) : undefined;
  if (misplaced) throw invalidOption(`${misplaced} needs the mode 'semantic' or 'hybrid'`);
  if (mode !== 'hybrid' && isGiven('semanticWeight')) throw invalidOption("semanticWeight needs the mode 'hybrid'");
  if (options.explain && (mode !== 'lexical' || options.rerank))
    throw invalidOption('explain is for a lexical search with no rerank');
  const rerank = isGiven('rerank') ? checkRerank(options.rerank) : undefined;
  const diversity = checkDiversity(options);
  if ((rerank || diversity > 0) && isGiven('sort'))
    throw invalidOption(`${rerank ? 'rerank' : 'diversity'} and sort each set the order: give one of them`);
  const refuse = (problem: string): NumenError => new NumenError('INVALID_QUERY', `vector ${problem}`);
  return {
    mode,
    vector: vectors && isGiven('vector') ? checkVector(vectors, options.vector, refuse) : undefined,
    nearness: checkNearness(options),
    semanticWeight: checkNumber(semanticWeight, 'semanticWeight', 0, 1),
    diversity,
    rerank,
  };
}
