import { createHook } from 'node:async_hooks';
import { createHash } from 'node:crypto';
import { deflateRawSync } from 'node:zlib';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Cache } from '../../src/scheduling/cache.js';
import { DeflatedDocuments } from '../../src/storage/format-1/deflated-documents.js';
import { readIds, writeIds } from '../../src/storage/records/id-blocks.js';
import { Section } from '../../src/storage/records/sections.js';
import { collect } from '../support/index.js';

function sectionOf(blocks) {
  const bytes = Buffer.concat(blocks);
  const read = vi.fn((offset, length) => bytes.subarray(offset, offset + length));
  return { section: new Section({ read }, 'segment', 0, bytes.length), read };
}

/** Documents of format 1, with a block for each. */
function deflated(forms) {
  const blocks = forms.map((form) => deflateRawSync(form, { level: 1 }));
  const offsets = [0];
  for (const { length } of blocks) offsets.push(offsets.at(-1) + length);
  const { section, read } = sectionOf(blocks);
  const cache = new Cache();
  onTestFinished(() => cache.close());
  return { records: new DeflatedDocuments(section, offsets, [...forms.keys()], cache), read };
}

const range = (length) => Array.from({ length }, (_, at) => at);

it('decodes ids once, though they take more than the shared cache', async () => {
  const ids = range(400_000).map((at) => `https://example.org/${at}/`.padEnd(180, 'x'));
  const { section, read } = sectionOf(await collect(writeIds(ids)));
  const records = readIds(section, ids.length);
  onTestFinished(() => records.release());
  const readAll = () => ids.every((id, at) => records.id(at) === id);
  expect(readAll()).toBe(true);
  read.mockClear();
  expect([readAll(), read.mock.calls.length]).toEqual([true, 0]);
});

it.each([
  ['é', true],
  ['ж', false],
])('charges 40 million of %s for the bytes that they take in memory', (letter, fits) => {
  const ids = range(40);
  const { records, read } = deflated(Array(40).fill(letter.repeat(1e6)));
  for (const at of ids) records.stored(at);
  read.mockClear();
  records.stored(0);
  expect(read.mock.calls.length).toBe(fits ? 0 : 1);
});

it('inflates a large block once for all who wait, and one block at a time', async () => {
  const ids = range(4);
  const forms = ids.map((at) => createHash('shake256', { outputLength: 1e5 }).update(`${at}`).digest('hex'));
  const { records } = deflated(forms);
  let inflations = 0;
  const hook = createHook({ init: (_, type) => type === 'ZLIB' && inflations++ }).enable();
  onTestFinished(() => hook.disable());
  const wanted = [...ids, ...ids, ...ids];
  const reads = wanted.map((at) => records.storedSoon(at));
  expect(inflations).toBe(1);
  expect(await Promise.all(reads)).toEqual(wanted.map((at) => forms[at]));
  expect(inflations).toBe(4);
});
