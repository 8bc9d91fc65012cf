// A stored document is its JSON. If it holds dates, it is an array of that and the paths of the dates.
import { corrupt } from '../errors.js';

/** The keys and array positions that lead to a value. */
export type Path = (string | number)[];

/** Anything deeper is taken for a cycle. */
export const MAX_NESTING = 64;

function findDates(value: object, path: Path, dates: Path[]): void {
  if (path.length > MAX_NESTING) throw new Error(`it nests more than ${MAX_NESTING} deep, or refers to itself`);
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    const item = (value as Record<string, unknown>)[key];
    if (typeof item !== 'object' || item === null) continue;
    path.push(key);
    if (item instanceof Date) dates.push([...path]);
    else if (item instanceof Map || item instanceof Set) {
      throw new Error(`${path.join('.')} is a ${item.constructor.name}, which JSON would leave empty`);
    } else if (!('toJSON' in item) && !ArrayBuffer.isView(item)) findDates(item, path, dates);
    path.pop();
  }
}

/** The stored form of a document that holds dates, given its JSON. */
export function withDates(json: string, document: object): string {
  const dates: Path[] = [];
  findDates(document, [], dates);
  return joinForm(json, dates);
}

function joinForm(json: string, dates: Path[]): string {
  return dates.length === 0 ? json : `[${json},${JSON.stringify(dates)}]`;
}

/** Throws a plain Error that says why the document cannot be stored. */
export function toStoredForm(document: object): string {
  const dates: Path[] = [];
  if (typeof (document as { toJSON?: unknown }).toJSON !== 'function') findDates(document, [], dates);
  const json = JSON.stringify(document);
  if (json?.[0] !== '{') throw new Error('its toJSON does not return an object');
  return joinForm(json, dates);
}

function withDatesRestored([document, dates]: [object, Path[]]): object {
  for (const path of dates) {
    const own = (parent: unknown, key: string | number): unknown =>
      parent && Object.hasOwn(parent, key) ? (parent as Record<string, unknown>)[key] : undefined;
    const parent = path.slice(0, -1).reduce(own, document);
    const key = path[path.length - 1];
    const text = own(parent, key);
    if (typeof text === 'string') (parent as Record<string, unknown>)[key] = new Date(text);
  }
  return document;
}

const unparsable = (error: unknown): Error => corrupt('A stored document', 'it cannot be parsed', error);

/** `parsed` is what `JSON.parse` gives for a stored form. */
export function fromParsedForm(parsed: unknown): object {
  try {
    if (typeof parsed !== 'object' || !parsed) throw new Error('It is no object');
    return Array.isArray(parsed) ? withDatesRestored(parsed as [object, Path[]]) : parsed;
  } catch (error) {
    throw unparsable(error);
  }
}

function parseStored(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw unparsable(error);
  }
}

export const fromStoredForm = (form: string): object => fromParsedForm(parseStored(form));
