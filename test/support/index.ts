import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { createIndex, NumenError } from '../../src/index.js';

/** `NUMEN_LONG=1` runs the property, crash and damage tests at full length. */
export const rounds = (quick, long) => (process.env.NUMEN_LONG ? long : quick);

export const seeded = (quick, long = quick * 30) => ({ seed: 20260101, numRuns: rounds(quick, long) });

export function temporaryFolder() {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'numen-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Without the lock file, which macOS and Windows leave behind. */
export const filesIn = (folder) => readdirSync(folder).filter((name) => !name.endsWith('.lock'));

/** It has no signals, cannot sync a folder, and cannot rename one that is in use. */
export const ON_WINDOWS = process.platform === 'win32';

export function readCases(name) {
  const lines = readFileSync(new URL(`../cases/${name}.jsonl`, import.meta.url), 'utf8')
    .trim()
    .split('\n');
  return lines.map((line) => JSON.parse(line));
}

/** A string stands for a document with that text, and its position as id. */
export const withIds = (documents) =>
  documents.map((item, id) => (typeof item === 'string' ? { id, text: item } : item));

/** An index in memory. */
export async function indexOf(documents, options = {}) {
  const index = createIndex(options);
  await index.add(withIds(documents));
  return index;
}

export const idsOf = ({ hits }) => hits.map(({ id }) => id);

export const found = async (index, query, options = {}) => idsOf(await index.search(query, options));

export async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

export async function expectFailure(action, code, message = /./) {
  const error = await (async () => action())().then(
    () => new Error('It did not fail'),
    (failure) => failure,
  );
  expect(error, error?.message).toBeInstanceOf(NumenError);
  expect(error.code, error.message).toBe(code);
  expect(error.message).toMatch(message);
}
