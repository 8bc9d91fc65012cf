import { scrambled } from '../engine/scrambled.js';

export class Random {
  private count: number;

  constructor(seed: number) {
    this.count = scrambled(seed) | 0;
  }

  /** From 0 up to 1. */
  fraction(): number {
    this.count = (this.count + 1) | 0;
    return scrambled(this.count) / 2 ** 32;
  }

  below(end: number): number {
    return Math.floor(this.fraction() * end);
  }

  /** Gives each number below `end` once, in a random order, and then starts again. */
  dealer(end: number): () => number {
    const deck = Uint32Array.from({ length: end }, (_, at) => at);
    let left = 0;
    return () => {
      left ||= end;
      const chosen = this.below(left--);
      [deck[chosen], deck[left]] = [deck[left], deck[chosen]];
      return deck[left];
    };
  }
}
