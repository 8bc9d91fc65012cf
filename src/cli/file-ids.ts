// The ids of documents that have none of their own: their file's name, and for a row its position.

import { relative, resolve, sep } from 'node:path';
import { NumenError } from '../errors.js';
import type { Id, SearchIndex } from '../index.js';
import type { Row } from '../input/json.js';

const BATCH = 1000;

/** Relative to the folder that holds the index, so that the same file has the same ids from any working directory. */
export function fileNameFor(path: string, index: string): string {
  return path === '-' ? 'stdin' : relative(`${index}/..`, path).replaceAll(sep, '/');
}

export const pathOfFile = (file: string, index: string): string => resolve(index, '..', file);

/** Removes the rows of a file that come after its first `kept`, and counts them. */
export async function removeRows(index: SearchIndex<Row, unknown>, file: string, kept: number): Promise<number> {
  let count = 0;
  for (let first = kept + 1, removed = 1; removed > 0; first += BATCH) {
    removed = await index.remove(Array.from({ length: BATCH }, (_, offset) => `${file}:${first + offset}`));
    count += removed;
  }
  return count;
}

/** Removes what an earlier run made of these files, and counts it. */
export async function removeFiles(index: SearchIndex<Row, unknown>, files: readonly string[]): Promise<number> {
  let count = await index.remove(files);
  for (const file of files) if (await index.get(`${file}:1`)) count += await removeRows(index, file, 0);
  return count;
}

/** The number that a text spells, or the text of a number. */
export function twinOf(id: unknown): Id | undefined {
  if (Number.isSafeInteger(id)) return String(id);
  return Number.isSafeInteger(Number(id)) && String(Number(id)) === id ? Number(id) : undefined;
}

export const unknownFile = (path: string): NumenError =>
  new NumenError('IO_ERROR', `Could not read ${path}: there is no such file, and the index has none of that name`);
