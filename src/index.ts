export type { AsyncIndex } from './api/async-index.js';
export type { IndexInfo } from './api/base-index.js';
export type { Embedder, Vector } from './api/embedding.js';
export { createEncoder, type Encoder } from './api/encoder.js';
export { createIndex, createVectorIndex, importIndex, openIndex, openVectorIndex } from './api/open.js';
export type {
  AddOptions,
  AlterOptions,
  DocumentsOptions,
  EncoderOptions,
  FieldOptions,
  FieldPath,
  FolderOptions,
  IndexOptions,
  LearnOptions,
  OpenOptions,
  Patch,
  Query,
  QueryText,
  QueryTree,
  SearchOptions,
  VectorIndexOptions,
  Where,
} from './api/options/types.js';
export type { IndexScope } from './api/scopes.js';
export type { SearchIndex } from './api/search-index.js';
export { type SnippetOptions, snippet } from './api/snippet.js';
export type { VectorIndex, VectorItem, VectorResult, VectorSearchOptions } from './api/vector-index.js';
export type { EngineInfo } from './engine/engine.js';
export { engineInfo } from './engine/selection.js';
export type { SparseVector } from './engine/vectors.js';
export { type ErrorCode, NumenError } from './errors.js';
export { checkGrounding, type GroundedSentence, type Grounding } from './grounding/grounding.js';
export { type SplitOptions, splitPassages, type TextPassage } from './grounding/passages.js';
export type { AddResult, Progress, UpdateResult } from './indexing/results.js';
export type { LearnProgress, LearnResult, Pair } from './learning/public-types.js';

export type {
  Contribution,
  Correction,
  FacetCount,
  FieldMatch,
  FieldStats,
  Highlight,
  Hit,
  Reranker,
  SearchResult,
  Suggestion,
} from './query/results.js';
export type { Point } from './schema/points.js';
export type { Id } from './schema/settings.js';
export type { Synonym } from './schema/synonyms.js';
