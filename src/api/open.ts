import type { PrecisionName, SparseVector } from '../engine/vectors.js';
import { bytesOf } from '../platform/bytes.js';
import { type Id, isOfText } from '../schema/settings.js';
import type { Embedder } from './embedding.js';
import { openInFolder } from './lifecycle/folders.js';
import { createInMemory, FOLDER_OPTIONS, importInMemory, openingOf } from './lifecycle/opening.js';
import { OpenIndex } from './open-index.js';
import { checkOptions, wrongOption } from './options/checks.js';
import { checkSettings, checkVectorSettings, INDEX_OPTIONS, VECTOR_OPTIONS } from './options/index-settings.js';
import type {
  AnyDocument,
  FieldPath,
  FolderOptions,
  IndexOptions,
  OpenOptions,
  SparseIndexOptions,
  VectorIndexOptions,
} from './options/types.js';
import { SearchIndex } from './search-index.js';
import { VectorIndex } from './vector-index.js';

/** What a list of fields keeps. TypeScript cannot infer the list beside a given `Doc`, so name it too for an exact type. */
export type Listed<Doc, Path> = [FieldPath<Doc>] extends [Path]
  ? Partial<Doc>
  : [Path] extends [keyof Doc]
    ? Pick<Doc, Path>
    : Partial<Doc>;

/** What an index of sparse vectors takes: a `SparseVector`, or the same with plain arrays. */
export type Sparse = { readonly [Key in keyof SparseVector]: ArrayLike<number> };

/** Its ids are in a field of another name, and so need not have the type of `id`. */
type OtherIdField<Doc> = { store?: true; idField: Exclude<FieldPath<Doc>, 'id'> };

/** Creates an empty index in memory, one with an id field of its own. */
export function createIndex<Doc extends object = AnyDocument>(
  options: NoInfer<IndexOptions<Doc>> & NoInfer<OtherIdField<Doc>>,
): SearchIndex<Doc, Doc, Id>;
/** Creates an empty index in memory. */
export function createIndex<Doc extends object = AnyDocument>(
  options?: NoInfer<IndexOptions<Doc>> & { store?: true },
): SearchIndex<Doc>;
/** Creates an empty index in memory, one that keeps ids alone. */
export function createIndex<Doc extends object = AnyDocument>(
  options: NoInfer<IndexOptions<Doc>> & { store: false },
): SearchIndex<Doc, undefined>;
/** Creates an empty index in memory, one that keeps some fields of each document. */
export function createIndex<Doc extends object = AnyDocument, Path extends FieldPath<Doc> = FieldPath<Doc>>(
  options: NoInfer<IndexOptions<Doc>> & { store: readonly Path[] },
): SearchIndex<Doc, Listed<Doc, Path>>;
/** Creates an empty index in memory, one whose `store` is not known until it runs. */
export function createIndex<Doc extends object = AnyDocument>(
  options?: NoInfer<IndexOptions<Doc>>,
): SearchIndex<Doc, Partial<Doc> | undefined>;
export function createIndex(given?: unknown): unknown {
  const options = checkOptions(given, INDEX_OPTIONS, 'createIndex');
  const opening = openingOf(options, checkSettings);
  return new SearchIndex(new OpenIndex(createInMemory(opening), options.embedder as Embedder | undefined));
}

/** Opens or creates the index in a folder, one with an id field of its own. */
export function openIndex<Doc extends object = AnyDocument>(
  path: string | URL,
  options: NoInfer<OpenOptions<Doc>> & NoInfer<OtherIdField<Doc>>,
): Promise<SearchIndex<Doc, Doc, Id>>;
/** Opens the index in a folder. A writer creates it if it is missing; an existing one needs no options. */
export function openIndex<Doc extends object = AnyDocument>(
  path: string | URL,
  options?: NoInfer<OpenOptions<Doc>> & { store?: true },
): Promise<SearchIndex<Doc>>;
/** Opens or creates the index in a folder, one that keeps ids alone. */
export function openIndex<Doc extends object = AnyDocument>(
  path: string | URL,
  options: NoInfer<OpenOptions<Doc>> & { store: false },
): Promise<SearchIndex<Doc, undefined>>;
/** Opens or creates the index in a folder, one that keeps some fields of each document. */
export function openIndex<Doc extends object = AnyDocument, Path extends FieldPath<Doc> = FieldPath<Doc>>(
  path: string | URL,
  options: NoInfer<OpenOptions<Doc>> & { store: readonly Path[] },
): Promise<SearchIndex<Doc, Listed<Doc, Path>>>;
/** Opens or creates the index in a folder, one whose `store` is not known until it runs. */
export function openIndex<Doc extends object = AnyDocument>(
  path: string | URL,
  options?: NoInfer<OpenOptions<Doc>>,
): Promise<SearchIndex<Doc, Partial<Doc> | undefined>>;
export async function openIndex(path: unknown, given?: unknown): Promise<unknown> {
  const options = { ...checkOptions(given, [...INDEX_OPTIONS, ...FOLDER_OPTIONS], 'openIndex') };
  const opening = openingOf(options, checkSettings);
  return new SearchIndex(
    new OpenIndex(await openInFolder(path, options, opening), options.embedder as Embedder | undefined),
  );
}

/** Creates an empty index of sparse vectors in memory. */
export function createVectorIndex(options: SparseIndexOptions): VectorIndex<Sparse>;
/** Creates an empty index of vectors in memory. */
export function createVectorIndex(options: VectorIndexOptions): VectorIndex;
export function createVectorIndex(options: unknown): unknown {
  const opening = openingOf(checkOptions(options, VECTOR_OPTIONS, 'createVectorIndex'), checkVectorSettings);
  return new VectorIndex(new OpenIndex(createInMemory(opening)));
}

/** Opens or creates the index of sparse vectors in a folder. */
export function openVectorIndex(
  path: string | URL,
  options: SparseIndexOptions & FolderOptions,
): Promise<VectorIndex<Sparse>>;
/** Opens the index of vectors in a folder. A writer creates it if it is missing; an existing one needs no options. */
export function openVectorIndex(
  path: string | URL,
  options?: Partial<VectorIndexOptions> & FolderOptions,
): Promise<VectorIndex>;
export async function openVectorIndex(path: unknown, options?: unknown): Promise<unknown> {
  const checked = { ...checkOptions(options, [...VECTOR_OPTIONS, ...FOLDER_OPTIONS], 'openVectorIndex') };
  const opening = openingOf(checked, checkVectorSettings);
  return new VectorIndex(new OpenIndex(await openInFolder(path, checked, opening)));
}

/** Makes an index of sparse vectors in memory, from the bytes that `export` gave. */
export function importIndex(bytes: Uint8Array | ArrayBuffer, options: SparseIndexOptions): Promise<VectorIndex<Sparse>>;
/** Makes an index of vectors in memory, from the bytes that `export` gave. */
export function importIndex(
  bytes: Uint8Array | ArrayBuffer,
  options: Partial<VectorIndexOptions> & { precision: PrecisionName },
): Promise<VectorIndex>;
/** Makes an index in memory from the bytes that `export` gave. It needs no options, and can be written to. */
export function importIndex<Doc extends object = AnyDocument, Stored = Doc>(
  bytes: Uint8Array | ArrayBuffer,
  options?: NoInfer<IndexOptions<Doc>>,
): Promise<SearchIndex<Doc, Stored>>;
export async function importIndex(given: unknown, givenOptions?: unknown): Promise<unknown> {
  const isBuffer = Object.prototype.toString.call(given) === '[object ArrayBuffer]';
  if (!isBuffer && !ArrayBuffer.isView(given))
    throw wrongOption(
      'The bytes of importIndex',
      'a Uint8Array or an ArrayBuffer, as from `await response.arrayBuffer()`',
      given,
    );
  const bytes = isBuffer ? new Uint8Array(given as ArrayBuffer) : bytesOf(given as ArrayBufferView);
  let options: Record<string, unknown> = {};
  const lifecycle = await importInMemory(bytes, (settings) => {
    const hasText = isOfText(settings);
    options = { ...checkOptions(givenOptions, hasText ? INDEX_OPTIONS : VECTOR_OPTIONS, 'importIndex') };
    return openingOf(options, hasText ? checkSettings : checkVectorSettings);
  });
  return isOfText(lifecycle.state.settings)
    ? new SearchIndex(new OpenIndex(lifecycle, options.embedder as Embedder | undefined))
    : new VectorIndex(new OpenIndex(lifecycle));
}
