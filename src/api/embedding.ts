import { rowBytes } from '../engine/vectors.js';
import { invalidOption, NumenError } from '../errors.js';
import { mapConcurrently } from '../scheduling/map-concurrently.js';
import type { Settings } from '../schema/settings.js';
import { describe } from '../schema/values.js';
import { checkVector } from '../schema/vector-values.js';
import { isRecordedAs } from './embedder-id.js';
import { checkInteger, wrongOption } from './options/checks.js';

const TEXTS_PER_CALL = 64;
const MOST_CONCURRENT_CALLS = 64;

/** Numbers, or under `binary` a Uint8Array with a bit for each dimension, lowest bit first. */
export type Vector = ArrayLike<number>;

/** Turns texts into vectors whose cosine says how alike they are in meaning. */
export interface Embedder {
  /** Names the model. An index stores it, and refuses any other. */
  readonly id: string;
  /** The length of each vector. */
  readonly dimension: number;
  /** How many calls of `embed` may be under way at once, for one write or batch of queries: from 1 (the default) to 64. */
  readonly concurrency?: number;
  /** One vector for each text, in order. */
  embed(texts: string[], options: { as: 'document' | 'query'; signal?: AbortSignal }): Promise<Vector[]>;
}

/**
 * The key of the embedders that may stand in for one, because they differ only in what its options left open. It is
 * on `embed`, so that a wrapper with an `embed` of its own is never bypassed, and registered, so that every entry knows it.
 */
const VARIANTS: unique symbol = Symbol.for('numen-search.variants');

export function withVariants(embed: Embedder['embed'], variants: readonly Embedder[]): Embedder['embed'] {
  return Object.assign(embed, { [VARIANTS]: variants });
}

/** The variant that made an index's vectors, or else the embedder itself. `recorded` is the id that the index holds. */
export function embedderFor(embedder: Embedder, recorded: string | undefined): Embedder {
  const variants = (embedder.embed as { [VARIANTS]?: readonly Embedder[] } | undefined)?.[VARIANTS];
  return variants?.find(({ id }) => isRecordedAs(id, recorded)) ?? embedder;
}

/** `recorded` is the id that an existing index holds. */
export function checkEmbedder(given: unknown, recorded?: string): NonNullable<Settings['vectors']> {
  const embedder: Embedder = Object(given);
  const { id, dimension, embed } = embedderFor(embedder, recorded);
  if (typeof id !== 'string' || id === '' || typeof embed !== 'function') {
    throw wrongOption('embedder', 'an object with an id, a dimension and a function embed', given);
  }
  if (embedder.concurrency !== undefined)
    checkInteger(embedder.concurrency, 'embedder.concurrency', 1, MOST_CONCURRENT_CALLS);
  return {
    dimension: checkInteger(dimension, 'embedder.dimension', 1),
    precision: 'float32',
    metric: 'cosine',
    embedder: id,
  };
}

/** An index's embedder. One that was created with it may be opened without, for whatever needs no new vectors. */
export class Embedding {
  readonly concurrency: number;

  constructor(private readonly embedder: Embedder | undefined) {
    this.concurrency = embedder?.concurrency ?? 1;
  }

  /** A row for each text. A blank one gets zeros, and the model never sees it. */
  async rowsOf(
    settings: Settings,
    texts: readonly string[],
    as: 'document' | 'query',
    signal: AbortSignal | undefined,
    onAnswer?: () => void,
  ): Promise<Uint8Array[]> {
    const space = settings.vectors as NonNullable<Settings['vectors']>;
    const blank = new Uint8Array(rowBytes(space));
    const rows: Uint8Array[] = texts.map(() => blank);
    const wanted = [...texts.keys()].filter((at) => texts[at].trim() !== '');
    const refuse = (problem: string): NumenError =>
      new NumenError(
        as === 'query' ? 'INVALID_QUERY' : 'INVALID_DOCUMENT',
        `The embedder "${space.embedder}" ${problem}`,
      );
    const perCall = Math.min(TEXTS_PER_CALL, Math.ceil(wanted.length / this.concurrency));
    const calls: number[][] = [];
    for (let first = 0; first < wanted.length; first += perCall) calls.push(wanted.slice(first, first + perCall));
    await mapConcurrently(calls, this.concurrency, async (positions) => {
      if (!this.embedder) throw invalidOption(`This needs the embedder "${space.embedder}": open the index with it`);
      const vectors = await embedderFor(this.embedder, space.embedder).embed(
        positions.map((at) => texts[at]),
        { as, signal },
      );
      onAnswer?.();
      signal?.throwIfAborted();
      if (!Array.isArray(vectors) || vectors.length !== positions.length) {
        throw refuse(
          `gave ${Array.isArray(vectors) ? `${vectors.length} vectors` : describe(vectors)} for ${positions.length} texts`,
        );
      }
      for (const [i, at] of positions.entries())
        rows[at] = checkVector(space, vectors[i], (problem) => refuse(`gave a vector that ${problem}`));
    });
    return rows;
  }
}
