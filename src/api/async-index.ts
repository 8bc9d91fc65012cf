/// <reference lib="esnext.disposable" preserve="true" />

import type { AddResult } from '../indexing/results.js';
import type { SearchResult } from '../query/results.js';
import type { Id } from '../schema/settings.js';
import type { AddOptions, AnyDocument, DocumentsOptions, Query, SearchOptions, Where } from './options/types.js';
import type { IndexScope } from './scopes.js';

/** What `get` and `documents` give. With `store: false` that is an object with the id alone. */
export type Kept<Doc, Stored> = [Stored] extends [undefined] ? Partial<Doc> : Stored;

/** What an embedded index and one on OpenSearch both do. Code that needs no more can take either. */
export interface AsyncIndex<Doc extends object = AnyDocument, Stored = Doc> extends AsyncDisposable {
  /** A view in which only the documents that pass exist, for reads and writes alike. It is cheap to make. */
  scope(where: Where<Doc>): IndexScope<AsyncIndex<Doc, Stored>>;
  /** Adds one document or many. A document replaces any other with its id. */
  add(documents: Doc | Iterable<Doc> | AsyncIterable<Doc>, options?: AddOptions<Doc>): Promise<AddResult>;
  /** Removes documents, and resolves to how many there were. */
  remove(which: Id | Iterable<Id> | { where: Where<Doc> }): Promise<number>;
  /** Resolves when every write that was called before it is on disk, and searches see it. */
  commit(): Promise<void>;
  /** The stored document with this id, if there is one. */
  get(id: Id): Promise<Kept<Doc, Stored> | undefined>;
  /** The stored documents that match, as they were when the iteration began. With no `sort`, they come in the order of their last writes. */
  documents(options?: DocumentsOptions<Doc>): AsyncGenerator<Kept<Doc, Stored>, void, undefined>;
  /** Finds the best documents for a query. A blank query lists every document that passes `where`. */
  search(query: Query<Doc>, options?: SearchOptions<Doc>): Promise<SearchResult<Stored>>;
  /** The result of `search` for each query, in order. */
  searchMany(queries: readonly Query<Doc>[], options?: SearchOptions<Doc>): Promise<SearchResult<Stored>[]>;
  /** Commits, and frees the index. */
  close(): Promise<void>;
}
