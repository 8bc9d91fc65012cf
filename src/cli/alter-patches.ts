// The changes to stored documents that `numen alter` makes along with the options.
import { invalidOption } from '../errors.js';
import type { IndexOptions, SearchIndex } from '../index.js';
import type { Row } from '../input/json.js';
import type { FilterType } from '../schema/settings.js';
import { describe } from '../schema/values.js';
import { type CellFlags, CellReader } from './cell-reader.js';
import { notesOf } from './index-notes.js';
import { pageKeysOf } from './page-keys.js';
import { pathsIn, type SchemaFlags } from './schema-flags.js';
import type { Warnings } from './warnings.js';

export interface AlterFlags extends SchemaFlags, CellFlags {
  index: string;
  json?: boolean;
  signal: AbortSignal;
}

type Restore = (document: Row) => Promise<Row>;

/** What a passage is to store under the new options. Any other document stays as it is. */
async function restoring(index: SearchIndex, after: IndexOptions, flags: AlterFlags): Promise<Restore | undefined> {
  const [oldKeys, newKeys] = [index.info().options, after].map(pageKeysOf);
  if (!notesOf(index).passages || String(oldKeys) === String(newKeys)) return undefined;
  return (await import('./altered-pages.js')).withPageKeys(oldKeys, newKeys, flags);
}

/**
 * A cell of a table is stored as text until its column is filterable. Gives the patches that give such cells their
 * values, and the names in the flags that no document has.
 */
export async function patchesFor(
  index: SearchIndex,
  after: IndexOptions,
  flags: AlterFlags,
  warnings: Warnings,
): Promise<{ patches: Row[]; unseen: Set<string> }> {
  const { fields, options } = index.info();
  const { filterable = {}, idField = 'id' } = options;
  const restore = await restoring(index, after, flags);
  const isToRead = ([name, type]: [string, FilterType]): boolean =>
    !Object.hasOwn(filterable, name) || (restore !== undefined && filterable[name] === type);
  const readers = (Object.entries(after.filterable ?? {}) as [string, FilterType][])
    .filter(isToRead)
    .map(([name, type]) => new CellReader({ path: flags.index, name, type }, flags, restore && '.', warnings));
  const unseen = new Set(pathsIn(flags).filter((path) => !fields.includes(path) && !Object.hasOwn(filterable, path)));
  const patches: Row[] = [];
  if (options.store !== true || index.size === 0) return { patches, unseen: new Set() };
  for await (const stored of readers.length > 0 || unseen.size > 0 || restore ? index.documents() : []) {
    flags.signal.throwIfAborted();
    const document = structuredClone((await restore?.(stored)) ?? stored);
    for (const reader of readers) {
      reader.joinCoordinates(document);
      reader.readInto(document, undefined);
    }
    for (const path of unseen) if (path in document || path.split('.')[0] in document) unseen.delete(path);
    const changed = Object.keys({ ...stored, ...document }).filter(
      (key) => JSON.stringify(stored[key]) !== JSON.stringify(document[key]),
    );
    const kept = [idField, idField.split('.')[0]].filter((key) => Object.hasOwn(stored, key));
    if (changed.some((key) => kept.includes(key)))
      throw invalidOption(`${describe(idField)} holds the ids, whose type cannot change`);
    if (changed.length > 0)
      patches.push(Object.fromEntries([...kept, ...changed].map((key) => [key, document[key] ?? null])));
  }
  return { patches, unseen };
}
