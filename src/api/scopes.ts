import { SCHEMA } from '../schema/described.js';

/** What a scope has of its index's members. The others would reach the whole index. */
export const SCOPE_MEMBERS = [
  'scope',
  'add',
  'update',
  'remove',
  'get',
  'vectorOf',
  'documents',
  'search',
  'searchSync',
  'searchMany',
  'similar',
  'suggest',
  'didYouMean',
] as const;

/** A view of an index in which only the documents that pass a filter exist. */
export type IndexScope<Index> = Pick<Index, keyof Index & (typeof SCOPE_MEMBERS)[number]>;

/** Hides all else of an index object that keeps to a scope. */
export function asScope<Index extends object>(narrowed: Index): IndexScope<Index> {
  const members = narrowed as Record<string | symbol, (...given: unknown[]) => unknown>;
  const scope: Record<string | symbol, unknown> = {};
  for (const name of SCOPE_MEMBERS) if (name in members) scope[name] = (...given: unknown[]) => members[name](...given);
  return Object.defineProperty(scope, SCHEMA, { get: () => members[SCHEMA] }) as IndexScope<Index>;
}
