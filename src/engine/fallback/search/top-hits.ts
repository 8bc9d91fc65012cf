import type { Ranked } from '../../engine.js';
import { FIRST_PAGE } from '../../query.js';

/** Keeps the best hits seen so far, in a heap with the worst on top. */
export class TopHits {
  /** How many hits have entered, but for those that only won a tie. */
  gains = 0;
  /** In the order of the heap. */
  readonly addresses: number[] = [];
  readonly scores: number[] = [];

  constructor(
    readonly limit: number,
    private readonly least = Number.MIN_VALUE,
    private readonly start = FIRST_PAGE,
  ) {}

  get size(): number {
    return this.scores.length;
  }

  get isFull(): boolean {
    return this.scores.length === this.limit;
  }

  /** A hit that scores less cannot enter. */
  get threshold(): number {
    return this.scores.length < this.limit ? this.least : this.scores[0];
  }

  offer(address: number, score: number): void {
    const { start } = this;
    if (!(score >= this.threshold) || score > start.score || (score === start.score && address < start.address)) return;
    if (!this.isFull || score > this.threshold) this.gains++;
    if (this.scores.length < this.limit) this.rise(address, score);
    else if (this.isWorse(0, address, score)) this.sink(address, score);
  }

  ranked(): Ranked {
    const { scores, addresses } = this;
    const order = [...scores.keys()].sort((a, b) => scores[b] - scores[a] || addresses[a] - addresses[b]);
    const ranked = new Float64Array(order.length * 2);
    for (const [rank, slot] of order.entries()) {
      ranked[rank * 2] = addresses[slot];
      ranked[rank * 2 + 1] = scores[slot];
    }
    return ranked;
  }

  private isWorse(slot: number, address: number, score: number): boolean {
    return this.scores[slot] < score || (this.scores[slot] === score && this.addresses[slot] > address);
  }

  private put(slot: number, address: number, score: number): void {
    this.addresses[slot] = address;
    this.scores[slot] = score;
  }

  private rise(address: number, score: number): void {
    let slot = this.scores.length;
    while (slot > 0 && !this.isWorse((slot - 1) >> 1, address, score)) {
      const parent = (slot - 1) >> 1;
      this.put(slot, this.addresses[parent], this.scores[parent]);
      slot = parent;
    }
    this.put(slot, address, score);
  }

  private sink(address: number, score: number): void {
    let slot = 0;
    for (let child = 1; child < this.limit; child = slot * 2 + 1) {
      if (child + 1 < this.limit && this.isWorse(child + 1, this.addresses[child], this.scores[child])) child++;
      if (!this.isWorse(child, address, score)) break;
      this.put(slot, this.addresses[child], this.scores[child]);
      slot = child;
    }
    this.put(slot, address, score);
  }
}
