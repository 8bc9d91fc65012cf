import { HOLE } from './store-format.js';

const HOLES = new RegExp(String.fromCharCode(HOLE), 'g');

/** Puts `nextString()` in each hole, as JSON. */
export const fillTemplate = (template: string, nextString: () => string): string =>
  template.replace(HOLES, () => JSON.stringify(nextString()));
