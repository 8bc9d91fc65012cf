export { createEncoder, type EncodeOptions, type Encoder, type SparseVector } from './api/encoder.js';
export { createIndex, openIndex } from './api/open.js';
export type {
  AddOptions,
  AddResult,
  EncoderOptions,
  FieldPath,
  IndexOptions,
  OpenOptions,
  Progress,
  SearchOptions,
  Where,
} from './api/options.js';
export type { IndexInfo, SearchIndex } from './api/search-index.js';
export { type SnippetOptions, snippet } from './api/snippet.js';
export type { EngineInfo } from './engine/engine.js';
export { engineInfo } from './engine/selection.js';
export { type ErrorCode, NumenError } from './errors.js';
export type { Contribution, FacetCount, Highlight, Hit, SearchResult, Suggestion } from './query/results.js';
export type { Id } from './storage/settings.js';
