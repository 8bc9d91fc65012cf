import type { Row } from '../input/json.js';
import { badInput, type Located } from '../input/text.js';
import { describe } from '../schema/values.js';

/** The text under one of some keys, whatever their case. */
export function cell({ value, line }: Located<Row>, path: string, ...keys: string[]): string {
  const found =
    value[keys[0]] ??
    Object.entries(value).find(([key]) =>
      keys.includes(
        key
          .trim()
          .toLowerCase()
          .replace(/[ _](?=id$)(?<!^_)/, '-'),
      ),
    )?.[1];
  if (typeof found === 'string' || typeof found === 'number') return String(found);
  throw badInput(path, line, `this row needs a string or a number in "${keys[0]}", not ${describe(found)}`);
}
