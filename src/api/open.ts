import { createEngine } from '../engine/selection.js';
import { Contents } from '../storage/contents.js';
import { checkFlag, checkInteger, checkOptions, invalidOption } from './checks.js';
import { MemoryHome } from './home.js';
import { checkSettings, checkThreads, INDEX_OPTIONS } from './index-settings.js';
import type { AnyDocument, FieldPath, IndexOptions, OpenOptions } from './options.js';
import { checkEngine } from './profile.js';
import { ReadingHome } from './reading-home.js';
import { SearchIndex } from './search-index.js';
import { checkPath } from './write-arguments.js';
import { Writer } from './writer.js';
import { WritingHome } from './writing-home.js';

const OPEN_OPTIONS = [...INDEX_OPTIONS, 'readOnly', 'lockTimeout', 'autoCommit', 'autoRefresh'];
/** The longest delay that a timer takes. */
const MAX_DELAY = 2 ** 31 - 1;

/** What a list of fields keeps. TypeScript cannot infer the list beside a given `Doc`, so name it too for an exact type. */
type Listed<Doc, Path> = [FieldPath<Doc>] extends [Path]
  ? Partial<Doc>
  : [Path] extends [keyof Doc]
    ? Pick<Doc, Path>
    : Partial<Doc>;

/** Creates an empty index in memory. */
export function createIndex<Doc extends object = AnyDocument>(
  options?: IndexOptions<NoInfer<Doc>> & { store?: true },
): SearchIndex<Doc>;
export function createIndex<Doc extends object = AnyDocument>(
  options: IndexOptions<NoInfer<Doc>> & { store: false },
): SearchIndex<Doc, undefined>;
export function createIndex<Doc extends object = AnyDocument, Path extends FieldPath<Doc> = FieldPath<Doc>>(
  options: IndexOptions<NoInfer<Doc>> & { store: readonly Path[] },
): SearchIndex<Doc, Listed<Doc, Path>>;
export function createIndex<Doc extends object = AnyDocument>(
  options?: IndexOptions<NoInfer<Doc>>,
): SearchIndex<Doc, Partial<Doc> | undefined>;
export function createIndex(given?: unknown): unknown {
  const options = checkOptions(given, INDEX_OPTIONS, 'createIndex');
  const settings = checkSettings(options);
  const threads = checkThreads(options);
  const fields = settings.fields?.map(([path]) => path) ?? [];
  const contents = new Contents(createEngine(checkEngine(options), settings.profile), settings, fields);
  return new SearchIndex(new MemoryHome(new Writer(contents, threads)), threads);
}

/** Opens the index in a folder. A writer creates it if it is missing; an existing one needs no options. */
export function openIndex<Doc extends object = AnyDocument>(
  path: string | URL,
  options?: OpenOptions<NoInfer<Doc>> & { store?: true },
): Promise<SearchIndex<Doc>>;
export function openIndex<Doc extends object = AnyDocument>(
  path: string | URL,
  options: OpenOptions<NoInfer<Doc>> & { store: false },
): Promise<SearchIndex<Doc, undefined>>;
export function openIndex<Doc extends object = AnyDocument, Path extends FieldPath<Doc> = FieldPath<Doc>>(
  path: string | URL,
  options: OpenOptions<NoInfer<Doc>> & { store: readonly Path[] },
): Promise<SearchIndex<Doc, Listed<Doc, Path>>>;
export function openIndex<Doc extends object = AnyDocument>(
  path: string | URL,
  options?: OpenOptions<NoInfer<Doc>>,
): Promise<SearchIndex<Doc, Partial<Doc> | undefined>>;
export async function openIndex(givenPath: unknown, given?: unknown): Promise<unknown> {
  const path = checkPath(givenPath);
  const options = { ...checkOptions(given, OPEN_OPTIONS, 'openIndex') };
  const [lockTimeout = 0, autoCommit, autoRefresh] = ['lockTimeout', 'autoCommit', 'autoRefresh'].map((name) =>
    options[name] === undefined ? undefined : checkInteger(options[name], name, 0, MAX_DELAY),
  );
  const readOnly = checkFlag(options.readOnly, 'readOnly');
  const threads = checkThreads(options);
  checkEngine(options);
  if (readOnly && autoCommit !== undefined) throw invalidOption('autoCommit is for a writer, and readOnly is set');
  if (!readOnly && autoRefresh !== undefined) throw invalidOption('autoRefresh is for a reader: set readOnly too');
  const home = readOnly
    ? await ReadingHome.open(path, options, autoRefresh)
    : await WritingHome.open(path, options, lockTimeout, autoCommit);
  return new SearchIndex(home, threads);
}
