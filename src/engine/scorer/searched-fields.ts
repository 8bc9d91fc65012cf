import type { FieldWeight } from '../query.js';

export class SearchedFields {
  /** By field number. */
  readonly weights: (number | undefined)[] = [];
  readonly lightest: number;
  readonly heaviest: number;

  constructor(readonly list: readonly FieldWeight[]) {
    let [lightest, heaviest] = [Number.POSITIVE_INFINITY, 0];
    for (const { field, weight } of list) {
      this.weights[field] = weight;
      lightest = Math.min(lightest, weight);
      heaviest = Math.max(heaviest, weight);
    }
    this.lightest = lightest;
    this.heaviest = heaviest;
  }
}
