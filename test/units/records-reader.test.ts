import { createHook } from 'node:async_hooks';
import { createHash } from 'node:crypto';
import { expect, it, onTestFinished, vi } from 'vitest';
import { MemoryRecords } from '../../src/storage/records/records.js';
import { FileRecords } from '../../src/storage/records/records-reader.js';
import { writeRecords } from '../../src/storage/records/records-writer.js';
import { Section } from '../../src/storage/records/sections.js';
import { collect } from '../support/index.js';

async function fileOf(ids, storedForms = []) {
  const blocks = await collect(writeRecords(Object.assign(new MemoryRecords(0), { ids, storedForms }), 0));
  const bytes = Buffer.concat(blocks);
  const entry = {
    format: 2,
    documents: ids.length,
    byteLength: bytes.length,
    tableOffset: bytes.length - blocks.at(-1).length,
  };
  const read = vi.fn((offset, length) => bytes.subarray(offset, offset + length));
  const records = new FileRecords(new Section({ read }, 'segment', 0, bytes.length), entry);
  onTestFinished(() => records.release());
  return { records, read };
}

const range = (length) => Array.from({ length }, (_, at) => at);

it('decodes ids once, though they take more than the shared cache', async () => {
  const ids = range(200_000).map((at) => `https://example.org/${at}/`.padEnd(180, 'x'));
  const { records, read } = await fileOf(ids);
  const readAll = () => ids.every((id, at) => records.id(at) === id);
  expect(readAll()).toBe(true);
  read.mockClear();
  expect([readAll(), read.mock.calls.length]).toEqual([true, 0]);
});

it.each([
  ['é', true],
  ['ж', false],
])('charges 20 million of %s for the bytes that they take in memory', async (letter, fits) => {
  const ids = range(20);
  const { records, read } = await fileOf(ids, Array(20).fill(letter.repeat(1e6)));
  for (const at of ids) records.stored(at);
  read.mockClear();
  records.stored(0);
  expect(read.mock.calls.length).toBe(fits ? 0 : 1);
});

it('inflates a large block once for all who wait, and one block at a time', async () => {
  const ids = range(4);
  const forms = ids.map((at) => createHash('shake256', { outputLength: 1e5 }).update(`${at}`).digest('hex'));
  const { records } = await fileOf(ids, forms);
  let inflations = 0;
  const hook = createHook({ init: (_, type) => type === 'ZLIB' && inflations++ }).enable();
  onTestFinished(() => hook.disable());
  const wanted = [...ids, ...ids, ...ids];
  const reads = wanted.map((at) => records.storedSoon(at));
  expect(inflations).toBe(1);
  expect(await Promise.all(reads)).toEqual(wanted.map((at) => forms[at]));
  expect(inflations).toBe(4);
});
