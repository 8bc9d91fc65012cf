import { MAX_NESTING, type Path } from './stored-form.js';
import { isRecord } from './values.js';

type Visit = (value: unknown, path: Path) => void;

/** Reads own properties and a class's getters, but not `constructor` and the like, which every object inherits. */
export function property(object: object, key: string): unknown {
  return key in Object.prototype && !Object.hasOwn(object, key) ? undefined : (object as Record<string, unknown>)[key];
}

/** An assignment to `__proto__` would set the prototype. */
export function setOwn(object: Record<string, unknown>, key: string, value: unknown): void {
  if (key === '__proto__')
    Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
  else object[key] = value;
}

/**
 * Visits each value at a dotted path, through arrays at any level, leaving out null and undefined. A key may itself
 * hold dots, as the headers of a CSV file do. `path` is reused between visits.
 */
export function visitPath(value: unknown, rest: string | null, visit: Visit, path: Path = []): void {
  if (value === null || value === undefined) return;
  if (Array.isArray(value) && path.length < MAX_NESTING) {
    for (let at = 0; at < value.length; at++) descend(at, value[at], rest, visit, path);
  } else if (rest === null) visit(value, path);
  else if (typeof value === 'object') {
    descend(rest, property(value, rest), null, visit, path);
    for (let dot = rest.indexOf('.'); dot >= 0; dot = rest.indexOf('.', dot + 1)) {
      descend(rest.slice(0, dot), property(value, rest.slice(0, dot)), rest.slice(dot + 1), visit, path);
    }
  }
}

function descend(key: string | number, child: unknown, rest: string | null, visit: Visit, path: Path): void {
  path.push(key);
  visitPath(child, rest, visit, path);
  path.pop();
}

/** As `visitPath`, for a caller that must pause within a long array. So it gives the items that are null too. */
export function* valuesAt(value: unknown, rest: string | null, path: Path = []): Generator<[unknown, Path]> {
  if (Array.isArray(value) && path.length < MAX_NESTING) {
    for (let at = 0; at < value.length; at++) yield* valuesAt(value[at], rest, [...path, at]);
  } else if (rest === null) yield [value, path];
  else if (typeof value !== 'object' || value === null) yield [undefined, path];
  else {
    yield* valuesAt(property(value, rest), null, [...path, rest]);
    for (let dot = rest.indexOf('.'); dot >= 0; dot = rest.indexOf('.', dot + 1)) {
      const key = rest.slice(0, dot);
      yield* valuesAt(property(value, key), rest.slice(dot + 1), [...path, key]);
    }
  }
}

/** Whether a document has anything at a path, if only a null. */
export function mentions(document: object, path: string): boolean {
  const direct = property(document, path);
  if (direct !== undefined && !Array.isArray(direct)) return true;
  for (const [value] of valuesAt(document, path)) if (value !== undefined) return true;
  return false;
}

/** Whether a path is `above`, or lies below it. */
export const isAtOrBelow = (path: string, above: string): boolean => path === above || path.startsWith(`${above}.`);

/** The shorter paths that lead to a path. Each may also be one key, since a key can hold dots itself. */
export function parentsOf(path: string): string[] {
  return Array.from(path.matchAll(/\./g), ({ index }) => path.slice(0, index));
}

/** The dotted paths at which an object has values, but for those that it `skips`. Paths may repeat. */
export function* leafPaths(
  value: unknown,
  skips: (path: string) => boolean = () => false,
  path?: string,
): Generator<string> {
  if (value === null || value === undefined || (path !== undefined && skips(path))) return;
  if (Array.isArray(value) && value.some(isRecord)) for (const item of value) yield* leafPaths(item, skips, path);
  else if (!isRecord(value)) yield path as string;
  else
    for (const [key, item] of Object.entries(value))
      yield* leafPaths(item, skips, path === undefined ? key : `${path}.${key}`);
}

export function isSamePath(a: Path, b: Path): boolean {
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return a.length === b.length;
}
