// What an index gives back when it stores only some of each document. Added again, those would lose the rest.
import { visitPath } from './paths.js';
import { project } from './projection.js';
import type { Id, Schema, Settings } from './settings.js';

/** Registered, so that every entry of the package, and every copy of it, knows the mark. */
const UNSTORED = Symbol.for('numen-search.unstored');
const STORED = Symbol.for('numen-search.stored');

export function isStored({ store }: Settings, path: string): boolean {
  return store === true || (store || []).some((kept) => path === kept || path.startsWith(`${kept}.`));
}

/** The paths that an index searches or filters, and does not store. */
export function unstoredPaths({ settings, fields }: Schema): string[] {
  if (settings.store === true) return [];
  const used = new Set([...fields, ...settings.filterable.map(([path]) => path)]);
  return [...used].filter((path) => path !== settings.idField && !isStored(settings, path));
}

function hasValue(document: object, path: string): boolean {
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

/** A path that this index would lose by adding the document. None if the caller has filled any of them in again. */
export function lostPath(document: object, { fields, filterable }: Settings): string | undefined {
  const unstored = (document as { [UNSTORED]?: readonly string[] })[UNSTORED];
  if (!unstored || unstored.some((path) => hasValue(document, path))) return undefined;
  return unstored.find((path) => !fields || [...fields, ...filterable].some(([used]) => used === path));
}
