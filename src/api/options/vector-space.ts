// The options that say what an index's vectors are like.
import { MAX_SPARSE_DIMENSION, mostDimensions } from '../../engine/vectors.js';
import { invalidOption, NumenError } from '../../errors.js';
import type { Settings } from '../../schema/settings.js';
import { checkEmbedder } from '../embedding.js';
import { checkChoice, checkFlag, checkInteger } from './checks.js';

type Vectors = NonNullable<Settings['vectors']>;

function withApproximation({ approximate: _old, ...space }: Vectors, option: unknown, base?: Vectors): Vectors {
  const isApproximate = checkFlag(option ?? base?.approximate, 'approximate');
  if (isApproximate && space.precision === 'sparse')
    throw invalidOption('approximate is for dense vectors: sparse ones are found exactly, through inverted lists');
  const vectors: Vectors = isApproximate ? { ...space, approximate: true } : space;
  if (vectors.dimension <= mostDimensions(vectors)) return vectors;
  const name = space.embedder ? 'embedder.dimension' : 'dimension';
  throw new NumenError(
    'LIMIT_EXCEEDED',
    `${name} is ${space.dimension}, and the limit is ${mostDimensions(vectors)}${isApproximate ? ' with approximate' : ''}`,
  );
}

/** Of an index of text. `base` is what it has already. */
export function checkEmbeddedSpace(
  { embedder, approximate }: Record<string, unknown>,
  base?: Vectors,
): Vectors | undefined {
  if (embedder !== undefined && base?.learntFrom !== undefined)
    throw new NumenError(
      'INDEX_MISMATCH',
      'This index has learnt an embedder of its own: open it without the option embedder',
    );
  const space = embedder === undefined ? base : checkEmbedder(embedder, base?.embedder);
  if (space) return withApproximation(space, approximate, base);
  if (checkFlag(approximate, 'approximate'))
    throw invalidOption('approximate is for vectors, and there is no embedder');
  return undefined;
}

/** Of an index of vectors alone. */
export function checkOwnSpace(options: Record<string, unknown>, base?: Vectors): Vectors {
  const { precision = base?.precision ?? 'float32' } = options;
  const isSparse = precision === 'sparse';
  const {
    dimension = base?.dimension ?? (isSparse ? MAX_SPARSE_DIMENSION : undefined),
    metric = base?.metric ?? (isSparse ? 'dot' : 'cosine'),
  } = options;
  const space = {
    dimension: checkInteger(dimension, 'dimension', 1),
    precision: checkChoice(precision, 'precision', ['float32', 'int8', 'binary', 'sparse'] as const),
    metric: checkChoice(metric, 'metric', ['cosine', 'dot'] as const),
  };
  return withApproximation(space, options.approximate, base);
}
