import { Kind, Trait } from './constants.js';
import { compose, pointAt, unicode } from './unicode.js';

/** Text in its searchable form: one case, one width, no optional accents and no invisible characters. */
export class FoldedText {
  length = 0;
  readonly points: number[] = [];
  /** The kind of each folded code point, with the case of the original. */
  readonly traits: number[] = [];
  /** Where each came from in the original, in UTF-16 units. */
  readonly starts: number[] = [];
  readonly ends: number[] = [];
  private readonly tables = unicode();

  read(text: string, start: number, end: number): void {
    const { traits, folds } = this.tables;
    this.length = 0;
    for (let at = start, next = start; at < end; at = next) {
      const point = pointAt(text, at);
      next = at + (point > 0xffff ? 2 : 1);
      const letterCase = traits[point] & (Trait.upper | Trait.lower);
      if ((traits[point] & Trait.folds) === 0) this.push(point, letterCase, at, next);
      else for (const folded of folds.get(point) as number[]) this.push(folded, letterCase, at, next);
    }
  }

  kindAt(position: number): number {
    return position < this.length ? this.traits[position] & Trait.kind : Kind.separator;
  }

  private push(point: number, letterCase: number, start: number, end: number): void {
    const traits = this.tables.traits[point];
    const last = this.length - 1;
    const composed = traits & Trait.composes && last >= 0 ? compose(this.points[last], point) : 0;
    if (composed !== 0) this.points[last] = composed;
    if (composed !== 0 || (traits & Trait.kind) === Kind.ignored) {
      if (last >= 0) this.ends[last] = end;
      return;
    }
    this.points[this.length] = point;
    this.traits[this.length] = (traits & Trait.kind) | letterCase;
    this.starts[this.length] = start;
    this.ends[this.length++] = end;
  }
}
