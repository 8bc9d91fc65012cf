// A value can be far larger written out than it is in memory: a sparse array, or one object that is referred to many times.
// This finds that out before anything walks or copies all of it.
import { parentsOf, property } from './paths.js';
import type { Settings } from './settings.js';
import { MAX_NESTING } from './stored-form.js';

/** In UTF-16 units. */
export const MAX_STORED_LENGTH = 2 ** 27;
/** The items of arrays, holes included, and the values of objects. */
export const MAX_ITEMS = 2 ** 24;

/** Measures the parts of documents that one index reads. It stops at the first limit that is passed. */
export class DocumentSize {
  items = 0;
  /** Of its stored strings, which the JSON cannot be shorter than. */
  characters = 0;
  private readonly storesAll: boolean;
  /** The top-level keys that the index may read, or undefined for all. */
  private readonly keys: readonly string[] | undefined;

  constructor({ fields, filterable, store }: Settings) {
    this.storesAll = store === true;
    if (store === true || !fields) return;
    const paths = [...fields, ...filterable].map(([path]) => path).concat(store || []);
    this.keys = [...new Set(paths.flatMap((path) => [...parentsOf(path), path]))];
  }

  measure(document: object): void {
    this.items = this.characters = 0;
    for (const key of this.keys ?? Object.keys(document)) {
      const value = this.keys ? property(document, key) : (document as Record<string, unknown>)[key];
      if (typeof value === 'object' && !this.walk(value, 1)) return;
    }
  }

  /** Tells whether to go on. What nests too deep is left to be refused where it is read. */
  private walk(value: unknown, depth: number): boolean {
    if (typeof value === 'string' && this.storesAll) this.characters += value.length;
    if (typeof value !== 'object' || value === null) return this.characters <= MAX_STORED_LENGTH;
    if (depth > MAX_NESTING) return false;
    if (ArrayBuffer.isView(value)) return this.count(this.storesAll ? ((value as Uint8Array).length ?? 0) : 0);
    if ('toJSON' in value) return true;
    const items: readonly unknown[] = Array.isArray(value) ? value : Object.values(value);
    if (!this.count(items.length)) return false;
    for (let at = 0; at < items.length; at++) if (!this.walk(items[at], depth + 1)) return false;
    return true;
  }

  private count(items: number): boolean {
    this.items += items;
    return this.items <= MAX_ITEMS;
  }
}
