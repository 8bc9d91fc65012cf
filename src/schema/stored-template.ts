// Quoting strings is most of the cost of JSON.stringify, and an engine does it several times faster. So a write makes a
// template of each stored form, with a hole for each string, and the engine fills those in.
import { HOLE } from '../engine/store-format.js';
import { withDates } from './stored-form.js';

const HOLE_TEXT = String.fromCharCode(HOLE);
/** A deeper document, or a cycle, is left to `toStoredForm`. */
const MOST_DEPTH = 16;
const MOST_CACHED_KEYS = 1024;

const isNumber = (value: unknown): boolean => typeof value === 'number';

export class TemplateWriter {
  /** The length of the last template and its strings. */
  characters = 0;
  private hasDates = false;
  private readonly quotedKeys = new Map<string, string>();

  /**
   * Adds the document's strings to the list. Undefined, with nothing added, unless it is plain data of at most
   * `mostCharacters`.
   */
  write(document: object, strings: string[], mostCharacters: number): string | undefined {
    const before = strings.length;
    this.characters = 0;
    this.hasDates = false;
    let template = this.ofObject(document, strings, 0);
    if (template !== undefined && this.hasDates) template = withDates(template, document);
    this.characters += template?.length ?? 0;
    if (template !== undefined && this.characters <= mostCharacters) return template;
    strings.length = before;
    return undefined;
  }

  private ofValue(value: unknown, strings: string[], depth: number): string | undefined {
    if (typeof value === 'string') {
      strings.push(value);
      this.characters += value.length;
      return HOLE_TEXT;
    }
    if (typeof value === 'number') return Number.isFinite(value) ? `${value}` : 'null';
    if (typeof value === 'boolean' || value === null) return `${value}`;
    if (typeof value !== 'object' || depth === MOST_DEPTH) return undefined;
    if (Array.isArray(value)) return this.ofArray(value, strings, depth + 1);
    if (!(value instanceof Date) || value.toJSON !== Date.prototype.toJSON)
      return this.ofObject(value, strings, depth + 1);
    this.hasDates = true;
    return JSON.stringify(value);
  }

  private ofArray(items: unknown[], strings: string[], depth: number): string | undefined {
    if ('toJSON' in items) return undefined;
    if (items.every(isNumber)) return JSON.stringify(items);
    let template = '[';
    for (let at = 0; at < items.length; at++) {
      const item = this.ofValue(items[at], strings, depth);
      if (item === undefined) return undefined;
      template += at === 0 ? item : `,${item}`;
    }
    return `${template}]`;
  }

  private ofObject(object: object, strings: string[], depth: number): string | undefined {
    if (Object.getPrototypeOf(object) !== Object.prototype || 'toJSON' in object) return undefined;
    let template = '';
    for (const key of Object.keys(object)) {
      const given = (object as Record<string, unknown>)[key];
      if (given === undefined) continue;
      const value = this.ofValue(given, strings, depth);
      if (value === undefined) return undefined;
      template += (template === '' ? '{' : ',') + this.quoted(key) + value;
    }
    return template === '' ? '{}' : `${template}}`;
  }

  private quoted(key: string): string {
    let quoted = this.quotedKeys.get(key);
    if (quoted === undefined) {
      if (this.quotedKeys.size === MOST_CACHED_KEYS) this.quotedKeys.clear();
      quoted = `${JSON.stringify(key)}:`;
      this.quotedKeys.set(key, quoted);
    }
    return quoted;
  }
}
