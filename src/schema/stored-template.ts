// Quoting strings is most of the cost of JSON.stringify, and an engine does it several times faster. So a write makes a
// template of each stored form, with a hole for each value, and the engine fills those in.
import { HOLE, SCALAR_HOLE } from '../engine/store-format.js';
import type { Scalar } from '../engine/templates.js';
import { withDates } from './stored-form.js';

const [STRING, SCALAR] = [HOLE, SCALAR_HOLE].map((hole) => String.fromCharCode(hole));
/** A deeper document, or a cycle, is left to `toStoredForm`. */
const MOST_DEPTH = 16;
/** In UTF-16 units: how much text the shapes may hold together, and about what a scalar takes. */
const [MOST_SHAPE_TEXT, SCALAR_LENGTH] = [2 ** 18, 8];
const { hasOwnProperty: hasOwn } = Object.prototype;

const isNumber = (value: unknown): boolean => typeof value === 'number';

/** Where the values of templates go. */
interface Fillings {
  readonly strings: string[];
  readonly scalars: Scalar[];
}

/** Some members of an object in a row. Documents with the same members share one template, and make no strings. */
class Shape {
  /** The member that followed last, which is likely to follow again. */
  key: string | undefined = undefined;
  hole = '';
  next: Shape | undefined = undefined;
  followers: Map<string, Shape> | undefined = undefined;
  private whole: string | undefined = undefined;

  constructor(readonly text: string) {}

  get closed(): string {
    this.whole ??= [this.text, '}'].join('');
    return this.whole;
  }
}

export class TemplateWriter {
  /** About the length of the last template and its values. */
  characters = 0;
  private hasDates = false;
  /** For the start of an object, and for what follows a member that is no hole. */
  private opening = new Shape('{');
  private resuming = new Shape('');
  private shapeText = 0;

  /** Adds the document's values. Undefined, with nothing added, unless it is plain data of at most `mostCharacters`. */
  write(document: object, to: Fillings, mostCharacters: number): string | undefined {
    const strings = to.strings.length;
    const scalars = to.scalars.length;
    this.characters = 0;
    this.hasDates = false;
    let template = this.ofObject(document, to, 0);
    if (template !== undefined && this.hasDates) template = withDates(template, document);
    this.characters += template?.length ?? 0;
    if (template !== undefined && this.characters <= mostCharacters) return template;
    to.strings.length = strings;
    to.scalars.length = scalars;
    return undefined;
  }

  private ofValue(value: unknown, to: Fillings, depth: number): string | undefined {
    if (typeof value === 'string') {
      to.strings.push(value);
      this.characters += value.length;
      return STRING;
    }
    if (typeof value === 'number' || typeof value === 'boolean' || value === null) {
      to.scalars.push(typeof value === 'number' && !Number.isFinite(value) ? null : value);
      this.characters += SCALAR_LENGTH;
      return SCALAR;
    }
    if (typeof value !== 'object' || depth === MOST_DEPTH) return undefined;
    if (Array.isArray(value)) return this.ofArray(value, to, depth + 1);
    if (!(value instanceof Date) || value.toJSON !== Date.prototype.toJSON) return this.ofObject(value, to, depth + 1);
    this.hasDates = true;
    return this.ofValue(value.toJSON(), to, depth);
  }

  private ofArray(items: unknown[], to: Fillings, depth: number): string | undefined {
    if ('toJSON' in items) return undefined;
    if (items.every(isNumber)) return JSON.stringify(items);
    let template = '[';
    for (let at = 0; at < items.length; at++) {
      const item = this.ofValue(items[at], to, depth);
      if (item === undefined) return undefined;
      template += at === 0 ? item : `,${item}`;
    }
    return `${template}]`;
  }

  private ofObject(object: object, to: Fillings, depth: number): string | undefined {
    if (Object.getPrototypeOf(object) !== Object.prototype || 'toJSON' in object) return undefined;
    let start = '';
    let shape = this.opening;
    for (const key in object) {
      const given = hasOwn.call(object, key) ? (object as Record<string, unknown>)[key] : undefined;
      if (given === undefined) continue;
      const value = this.ofValue(given, to, depth);
      if (value === undefined) return undefined;
      const isHole = value.length === 1;
      shape = this.after(shape, key, isHole ? value : '');
      if (isHole) continue;
      start += shape.text + value;
      shape = this.resuming;
    }
    return start + shape.closed;
  }

  private after(shape: Shape, key: string, hole: string): Shape {
    if (shape.key === key && shape.hole === hole) return shape.next as Shape;
    const member = `${shape.text === '{' ? '' : ','}${JSON.stringify(key)}:${hole}`;
    shape.followers ??= new Map();
    let next = shape.followers.get(member);
    if (!next) {
      next = new Shape(shape.text + member);
      this.shapeText += next.text.length;
      if (this.shapeText <= MOST_SHAPE_TEXT) shape.followers.set(member, next);
      else [this.opening, this.resuming, this.shapeText] = [new Shape('{'), new Shape(''), 0];
    }
    shape.key = key;
    shape.hole = hole;
    shape.next = next;
    return next;
  }
}
