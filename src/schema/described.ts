import type { Schema } from './settings.js';

/** The key under which an index tells the other entries of the package its schema. It is registered, so every copy knows it. */
export const SCHEMA: unique symbol = Symbol.for('numen-search.schema');

export function schemaOf(index: object): Schema | undefined {
  return (index as { [SCHEMA]?: Schema })[SCHEMA];
}
