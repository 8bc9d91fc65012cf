/** How far an `add` has come. */
export interface Progress {
  /** How many have been read. */
  documents: number;
  /** Of searchable text, as UTF-8. */
  bytes: number;
}

/** What an `add` did. `added + replaced` is the number of documents given. */
export interface AddResult {
  /** The documents whose id was new. */
  added: number;
  /** The documents that took the place of another with their id. */
  replaced: number;
  /** The documents that the option `replace` removed, and that no new one took the place of. */
  removed: number;
}
