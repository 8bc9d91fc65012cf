/** Another spelling of a query word, or for half-typed text, what it may become. */
export interface Variant {
  readonly word: string;
  readonly reach: number;
  /** Chooses among the words that it reaches. */
  readonly accepts?: (word: string) => boolean;
}
