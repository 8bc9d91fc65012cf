import type { Id } from '../schema/settings.js';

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

/** What an `update` did. */
export interface UpdateResult {
  /** How many documents were patched. */
  updated: number;
  /** The ids that no document has, each once. Their patches were skipped. */
  missing: Id[];
}
