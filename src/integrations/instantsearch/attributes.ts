// The lists of attributes in a request, such as `attributesToRetrieve: ['*', '-secret']`.
import { isAtOrBelow } from '../../schema/paths.js';
import { project } from '../../schema/projection.js';
import { isRecord } from '../../schema/values.js';

export const isWithin = (field: string, names: readonly string[]): boolean =>
  names.some((name) => name === '*' || isAtOrBelow(field, name));

/** A copy that lacks some dotted paths. `field` is the path of the value itself. */
function without(value: unknown, paths: readonly string[], field?: string): unknown {
  if (Array.isArray(value)) return value.map((item) => without(item, paths, field));
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).flatMap(([key, item]) => {
    const below = field === undefined ? key : `${field}.${key}`;
    return isWithin(below, paths) ? [] : [[key, without(item, paths, below)]];
  });
  return Object.fromEntries(entries);
}

/** A choice of attributes: those that are named, or all under `*`, less those with a minus in front. */
export class Attributes {
  private readonly named: string[];
  private readonly refused: string[];

  constructor(names: readonly string[]) {
    this.named = names.filter((name) => !name.startsWith('-'));
    this.refused = names.filter((name) => name.startsWith('-')).map((name) => name.slice(1));
  }

  has(field: string): boolean {
    return isWithin(field, this.named) && !this.refuses(field);
  }

  refuses(field: string): boolean {
    return isWithin(field, this.refused);
  }

  /** The chosen part of a document. */
  of(document: object): object {
    const chosen = this.named.includes('*') ? document : project(document, this.named);
    return (this.refused.length > 0 ? without(chosen, this.refused) : chosen) as object;
  }
}
