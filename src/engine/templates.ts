import { HOLE, SCALAR_HOLE } from './store-format.js';

/** A finite number, a boolean or null. */
export type Scalar = number | boolean | null;

/** Stored forms with holes in place of their values. Each hole takes the next of its kind, as JSON. */
export interface Templates {
  readonly templates: readonly string[];
  readonly strings: readonly string[];
  readonly scalars: readonly Scalar[];
}

const HOLES = new RegExp(`[${String.fromCharCode(HOLE, SCALAR_HOLE)}]`, 'g');

/** Gives a function that fills in one template after another, starting with these values. */
export function templateFiller({ strings, scalars }: Templates, string = 0, scalar = 0): (template: string) => string {
  const next = (hole: string): string =>
    hole.charCodeAt(0) === HOLE ? JSON.stringify(strings[string++]) : String(scalars[scalar++]);
  return (template) => template.replace(HOLES, next);
}
