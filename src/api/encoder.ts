import type { Profile } from '../analysis/profile.js';
import { maxTextLength } from '../analysis/profile.js';
import { createEngine } from '../engine/selection.js';
import { type SparseVector, sparseDot } from '../engine/vectors.js';
import { NumenError } from '../errors.js';
import { paperVector } from '../query/plan/paper-plan.js';
import { textVector } from '../query/text-vector.js';
import { describe } from '../schema/values.js';
import { checkChoice, checkOptions } from './options/checks.js';
import { checkEngine, checkProfile, DEFAULT_DIMENSION, ENCODER_OPTIONS } from './options/profile.js';
import type { EncoderOptions } from './options/types.js';

/** A dense vector of this many dimensions takes 256 MiB. */
const MAX_DENSE_DIMENSION = 2 ** 26;

/** Under `text`, a query and a document have different values. Under `paper` they have the same. */
interface TextRole {
  /** `'document'` by default. It matters under `text` only. */
  as?: 'document' | 'query';
}

/** Turns text into vectors, for use outside an index. */
export interface Encoder {
  /** The length of a dense vector. */
  readonly dimension: number;
  /** The values that are not zero, and where they lie. */
  sparse(text: string, options?: TextRole): SparseVector;
  /** The vector with all of its `dimension` values. */
  dense(text: string, options?: TextRole): Float32Array;
  /** A bit for each dimension that is not zero, lowest bit first. */
  binary(text: string, options?: TextRole): Uint8Array;
  /** The cosine of two texts, from 0 to 1. It is 0 if either has no words. */
  similarity(a: string, b: string): number;
}

/** Creates an encoder. It holds no state, and needs no closing. */
export function createEncoder(given?: EncoderOptions): Encoder {
  const options = checkOptions(given, ENCODER_OPTIONS, 'createEncoder');
  // Programs keep the vectors that an encoder gave them, so it stays on the first analyser.
  const profile = { ...checkProfile(options), analyser: 1 };
  const engine = createEngine({ choice: checkEngine(options), threads: 1 }, profile);
  const dimension = (options.dimension as number | undefined) ?? DEFAULT_DIMENSION;

  function encode(text: unknown, how: unknown, folding: Profile): SparseVector {
    const { as = 'document' } = checkOptions(how, ['as'], 'an encoder');
    const asQuery = checkChoice(as, 'as', ['document', 'query']) === 'query';
    if (typeof text !== 'string')
      throw new NumenError('INVALID_DOCUMENT', `An encoder takes a string, not ${describe(text)}`);
    if (text.length > maxTextLength(profile)) {
      throw new NumenError(
        'LIMIT_EXCEEDED',
        `The text has ${text.length} characters, and the limit is ${maxTextLength(profile)}`,
      );
    }
    if (profile.name === 'paper') {
      const { features, weights } = paperVector(engine.countFeatures(text));
      return { indices: features.slice(), values: weights };
    }
    const values = textVector(folding, text, asQuery);
    const indices = new Uint32Array(values.keys()).sort();
    return { indices, values: Float32Array.from(indices, (index) => values.get(index) as number) };
  }

  function encodeFolded(text: unknown, how: unknown): SparseVector {
    if (dimension > MAX_DENSE_DIMENSION) {
      throw new NumenError(
        'LIMIT_EXCEEDED',
        `A dense or binary vector has ${MAX_DENSE_DIMENSION} dimensions at most, not ${dimension}`,
      );
    }
    return encode(text, how, { ...profile, dimension });
  }

  return {
    dimension,
    sparse: (text, how) => encode(text, how, profile),
    dense(text, how) {
      const { indices, values } = encodeFolded(text, how);
      const vector = new Float32Array(dimension);
      for (let at = 0; at < indices.length; at++) vector[indices[at]] = values[at];
      return vector;
    },
    binary(text, how) {
      const { indices } = encodeFolded(text, how);
      const bits = new Uint8Array(Math.ceil(dimension / 8));
      for (const index of indices) bits[index >>> 3] |= 1 << (index & 7);
      return bits;
    },
    similarity(first, second) {
      const [a, b] = [encode(first, undefined, profile), encode(second, undefined, profile)];
      const product = sparseDot(a, b);
      return product === 0 ? 0 : Math.min(1, product / Math.sqrt(sparseDot(a, a) * sparseDot(b, b)));
    },
  };
}
