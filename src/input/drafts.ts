// The ways in which a page says that it is not for publishing, or not for searching.
import type { Row } from './json.js';

const isOff = (value: unknown): boolean => /^(false|no|off|0)$/i.test(String(value).trim());
/** A value that is unclear, such as `draft: maybe`, counts. */
const isOn = (value: unknown): boolean => value !== null && value !== '' && !isOff(value);

/** Whether the directives of a robots tag, such as `noindex, follow`, keep a page out of search. */
export const forbidsIndexing = (directives: unknown): boolean =>
  /noindex/i.test(String(directives)) ||
  String(directives)
    .split(',')
    .some((one) => /^none$/i.test(one.trim()));

const MARKS = new Map([
  ['draft', isOn],
  ['noindex', isOn],
  ['unlisted', isOn],
  ['published', isOff],
  ['robots', forbidsIndexing],
]);

/** Tells from a page's front matter. */
export function isDraft(fields: Row): boolean {
  return Object.entries(fields).some(([key, value]) => MARKS.get(key.toLowerCase().replace(/[_-]/g, ''))?.(value));
}
