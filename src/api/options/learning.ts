import { invalidOption } from '../../errors.js';
import type { LearnRequest } from '../../indexing/rewrite/learn.js';
import type { Lesson } from '../../learning/learn.js';
import type { Pair } from '../../learning/public-types.js';
import type { Reranker } from '../../query/results.js';
import { hasLearnt, isId, type Settings } from '../../schema/settings.js';
import { describe } from '../../schema/values.js';
import { checkFlag, checkInteger, checkOptions, wrongOption } from './checks.js';
import { requireWords } from './profile.js';
import { checkFeed } from './write-arguments.js';

const [DIMENSION, MOST_DIMENSIONS] = [256, 1024];
/** In UTF-16 units. */
const LONGEST_QUERY = 4096;

function checkPairs(given: unknown): Pair[] {
  if (typeof given !== 'object' || given === null || !(Symbol.iterator in given))
    throw wrongOption('pairs', 'a list of { query, id }', given);
  return Array.from(given as Iterable<Pair | undefined>, (pair, at) => {
    if (typeof pair?.query !== 'string' || !isId(pair.id)) throw wrongOption(`pairs[${at}]`, '{ query, id }', pair);
    return { query: pair.query.slice(0, LONGEST_QUERY), id: pair.id };
  });
}

export function checkLearn(given: unknown, settings: Settings): Lesson & Omit<LearnRequest, 'train'> {
  const known = ['pairs', 'teacher', 'dimension', 'seed', 'approximate', 'signal', 'onProgress'];
  const {
    pairs = [],
    teacher,
    dimension = settings.vectors?.dimension ?? DIMENSION,
    seed = 1,
    approximate,
    ...rest
  } = checkOptions(given, known, 'learn');
  const { signal, onProgress } = checkFeed(rest, 'learn');
  requireWords(settings, 'learn');
  if (settings.vectors && !hasLearnt(settings))
    throw invalidOption(
      `learn would replace the vectors of another embedder, ${describe(settings.vectors.embedder)}. Use an index without one`,
    );
  if (teacher !== undefined && typeof (teacher as Reranker | null)?.score !== 'function')
    throw wrongOption('teacher', 'a reranker: an object with a function score', teacher);
  return {
    pairs: checkPairs(pairs),
    teacher: teacher as Reranker | undefined,
    dimension: checkInteger(dimension, 'dimension', 2, MOST_DIMENSIONS),
    seed: checkInteger(seed, 'seed', 0, 2 ** 32 - 1),
    approximate: checkFlag(approximate ?? settings.vectors?.approximate, 'approximate'),
    signal,
    onProgress: onProgress as LearnRequest['onProgress'],
  };
}
