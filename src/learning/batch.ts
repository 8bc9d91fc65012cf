// What one step of training is given: some queries, some answers, and which of those each query should prefer.
import { Growing } from '../analysis/growing.js';
import type { Terms } from '../engine/row-sums.js';
import { COUNT_WEIGHTS } from '../engine/word-model.js';

/** Texts as weighted sets of rows. */
export class Bags {
  private readonly starts = new Growing(Uint32Array);
  private readonly rows = new Growing(Uint32Array);
  private readonly weights = new Growing(Float32Array);
  private readonly counts: Uint8Array;

  constructor(private readonly rarities: Float32Array) {
    this.counts = new Uint8Array(rarities.length);
    this.starts.push(0);
  }

  get size(): number {
    return this.starts.length - 1;
  }

  get terms(): Terms {
    return { starts: this.starts.view(), rows: this.rows.view(), weights: this.weights.view() };
  }

  /** Adds one text, which may come in parts, and gives its position. */
  add(...parts: ArrayLike<number>[]): number {
    const { counts, rows, weights, rarities } = this;
    const first = rows.length;
    for (const part of parts)
      for (let at = 0; at < part.length; at++) {
        if (counts[part[at]] === 0) rows.push(part[at]);
        if (counts[part[at]] < COUNT_WEIGHTS.length - 1) counts[part[at]]++;
      }
    for (let at = first; at < rows.length; at++) {
      const row = rows.items[at];
      weights.push(COUNT_WEIGHTS[counts[row]] * rarities[row]);
      counts[row] = 0;
    }
    this.starts.push(rows.length);
    return this.size - 1;
  }

  clear(): void {
    this.starts.length = 1;
    this.rows.length = this.weights.length = 0;
  }
}

/** The position of an answer, and the share of the query's probability that it should get. */
export type Target = readonly [answer: number, share: number];

export interface Batch {
  readonly queries: Bags;
  readonly answers: Bags;
  /** By query. Every other answer is a wrong one. */
  readonly targets: (readonly Target[])[];
  /** By address, the position of each answer that is a whole document. */
  readonly placed: Map<number, number>;
}

/** Adds one query to a batch, with its answers. */
export type Task = (batch: Batch) => void;
