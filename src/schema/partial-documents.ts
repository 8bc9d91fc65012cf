// What an index gives back when it stores only some of each document. Added again, those would lose the rest.
import { isAtOrBelow, leafPaths, mentions, parentsOf, valuesAt, visitPath } from './paths.js';
import { project } from './projection.js';
import type { Id, Schema, Settings } from './settings.js';
import { namedFields } from './vacant-fields.js';

/** Registered, so that every entry of the package, and every copy of it, knows the mark. */
const UNSTORED = Symbol.for('numen-search.unstored');
const STORED = Symbol.for('numen-search.stored');

export function isStored({ store }: Settings, path: string): boolean {
  return store === true || (store || []).some((kept) => isAtOrBelow(path, kept));
}

/** Whether a path is stored, or some path below it is. */
export function isPartlyStored(settings: Settings, path: string): boolean {
  const { store } = settings;
  return isStored(settings, path) || (Array.isArray(store) && store.some((kept) => isAtOrBelow(kept, path)));
}

/** The paths that an index searches or filters, and does not store. */
export function unstoredPaths({ settings, fields }: Schema): string[] {
  if (settings.store === true) return [];
  const used = new Set([...namedFields(fields), ...settings.filterable.map(([path]) => path)]);
  return [...used].filter((path) => path !== settings.idField && !isStored(settings, path));
}

export function hasValue(document: object, path: string): boolean {
  let found = false;
  visitPath(document, path, () => {
    found = true;
  });
  return found;
}

export function withId(document: object, idField: string, id: Id): object {
  return hasValue(document, idField) ? document : { [idField]: id, ...document };
}

/** The mark is no part of the document's JSON, of a comparison or of a copy. */
export function markPartial(document: object, unstored: readonly string[]): object {
  return unstored.length > 0 ? Object.defineProperty(document, UNSTORED, { value: unstored }) : document;
}

/** Some paths of a stored document. The rest stays out of sight, as the mark does, for `storedBehind`. */
export function selected(stored: object, paths: readonly string[]): object {
  return Object.defineProperty(project(stored, paths) as object, STORED, { value: stored });
}

/** All that is stored of a hit's document, whatever was selected. */
export function storedBehind(document: unknown): unknown {
  return (document as { [STORED]?: object } | undefined)?.[STORED] ?? document;
}

/** Whether a document has a value at a path, or says that it has none: by a null or an empty list, there or above. */
function isSettled(document: object, path: string): boolean {
  if (mentions(document, path)) return true;
  return [...parentsOf(path), path].some((above) => [...valuesAt(document, above)].every(([value]) => value === null));
}

export const isPartial = (document: object): boolean => UNSTORED in document || STORED in document;

/** The paths that a part may have had, and neither has nor clears. An index does not tell which unstored ones it had. */
export function lackingPaths(document: object): { path: string; isSurelyOwn: boolean }[] {
  const { [UNSTORED]: unstored = [], [STORED]: stored } = document as { [UNSTORED]?: string[]; [STORED]?: object };
  const own = new Set(leafPaths(stored));
  return [...new Set([...unstored, ...own])]
    .filter((path) => !isSettled(document, path))
    .map((path) => ({ path, isSurelyOwn: own.has(path) }));
}

/** Whether the options of an index name a path, or one above it. */
export function isListed({ fields, filterable }: Settings, path: string): boolean {
  return [...(fields ?? []), ...filterable].some(([listed]) => isAtOrBelow(path, listed));
}
