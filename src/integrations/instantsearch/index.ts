// The entry numen-search/instantsearch. It runs in Node, in browsers and on edge runtimes.
export { createSearchClient, type RemoteOptions } from './client.js';
export { createSearchHandler, type SearchHandlerOptions } from './handler.js';
export type { InstantSearchRequest, SearchClient } from './protocol.js';
export type { SearchLimits } from './searching.js';
export type { Indexes, IndexRules } from './targets.js';
