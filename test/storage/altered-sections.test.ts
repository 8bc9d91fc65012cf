// Segments whose checksums are right, but whose sections no writer of this release would give.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { checksum } from '../../src/analysis/crc.js';
import { Header, PAGE_BYTES, Section } from '../../src/engine/format.js';
import { readHeader } from '../../src/engine/segment-header.js';
import { NumenError, openIndex, openVectorIndex } from '../../src/index.js';
import { collect, expectFailure, seeded, temporaryFolder } from '../support/index.js';
import { changeManifest, frozenCopy, manifestIn } from '../support/old-index.js';
import { clusteredVectors } from '../support/vectors.js';

const QUERIES = ['the lighthouse', 'lihgthouse', 'house', '"the light"', 'lamp', 'wirless hedphones'];

async function newIndex() {
  const folder = temporaryFolder();
  await using index = await openIndex(folder, { store: false });
  const textOf = (id) =>
    `${id % 30 ? 'a' : 'lighthouse'} ${id % 2 ? 'the light' : 'lamp lamp'} house${id % 400} ${id}th${id}x`;
  await index.add(Array.from({ length: 2400 }, (_, id) => ({ id, title: 'lamp', text: textOf(id) })));
  return folder;
}

function firstSegmentIn(folder, kind = 'segments') {
  const [{ name, byteLength }] = manifestIn(folder)[kind];
  return readFileSync(join(folder, name)).subarray(0, byteLength);
}

function replaceFirstSegment(folder, bytes, kind = 'segments') {
  const sums = Uint32Array.from({ length: Math.ceil(bytes.length / PAGE_BYTES) }, (_, page) =>
    checksum(bytes.subarray(page * PAGE_BYTES, (page + 1) * PAGE_BYTES)),
  );
  changeManifest(folder, ({ [kind]: [first] }) => {
    writeFileSync(join(folder, first.name), Buffer.concat([bytes, new Uint8Array(sums.buffer)]));
    first.checksum = checksum(new Uint8Array(sums.buffer));
  });
}

async function answersOf(folder) {
  await using index = await openIndex(folder, { readOnly: true });
  return QUERIES.map((query) => index.searchSync(query, { syntax: true, prefix: true, limit: 3 }).hits);
}

it('passes over a section that it does not know, and does without the word samples', async () => {
  const folder = await newIndex();
  const expected = await answersOf(folder);
  const bytes = firstSegmentIn(folder);
  bytes.writeUInt32LE(1000, 4 * (Header.sections + 3 * Section.wordSamples));
  replaceFirstSegment(folder, bytes);
  expect(expected[1]).toHaveLength(3);
  expect(await answersOf(folder)).toEqual(expected);
});

it('refuses a newer version', async () => {
  const folder = await newIndex();
  const bytes = firstSegmentIn(folder);
  bytes.writeUInt32LE(4, 4 * Header.version);
  replaceFirstSegment(folder, bytes);
  await expectFailure(() => answersOf(folder), 'FORMAT_UNSUPPORTED', /has format 4/);
});

/** Changes some bytes of one of the extents at a time. `ask` must answer or say INDEX_CORRUPT, and sometimes say so. */
async function expectNoOtherFailure(folder, extents, ask, kind = 'segments') {
  const whole = firstSegmentIn(folder, kind);
  const changes = fc.array(fc.tuple(fc.nat(2 ** 20), fc.nat(255)), { minLength: 1, maxLength: 12 });
  let refusals = 0;
  const filled = extents.filter(({ length }) => length > 0);
  const property = fc.asyncProperty(fc.constantFrom(...filled), changes, async ({ offset, length }, list) => {
    const bytes = Buffer.from(whole);
    for (const [place, value] of list) bytes[offset + (place % length)] = value;
    replaceFirstSegment(folder, bytes, kind);
    await ask(folder).catch((error) => {
      if (!(error instanceof NumenError) || error.code !== 'INDEX_CORRUPT') throw error;
      refusals++;
    });
  });
  await fc.assert(property, seeded(30, 3000));
  expect(refusals).toBeGreaterThan(0);
}

it.each([
  [1, () => frozenCopy('text')],
  [2, () => frozenCopy('text', 2)],
  [3, newIndex],
])('answers or says INDEX_CORRUPT, whatever a searchable section of format %i holds', async (version, folderOf) => {
  const folder = await folderOf();
  const whole = firstSegmentIn(folder);
  const header = readHeader(folder, (position) => whole.readUInt32LE(4 * position));
  expect(header.version).toBe(version);
  await expectNoOtherFailure(folder, [{ offset: 8, length: 112 }, ...header.sections], answersOf);
});

it('answers or says INDEX_CORRUPT, whatever a section of a word list holds', async () => {
  const folder = await newIndex();
  const writer = await openIndex(folder);
  await writer.add(Array.from({ length: 4000 }, (_, at) => ({ id: -at - 1, text: `light${at} houses${at}` })));
  await writer.close();
  expect(manifestIn(folder).wordLists).toMatchObject([{ segments: [0, 1] }]);
  const whole = firstSegmentIn(folder, 'wordLists');
  const { sections } = readHeader(folder, (position) => whole.readUInt32LE(4 * position));
  // Most of each section is never read, but its start always is.
  const starts = sections.map(({ offset, length }) => ({ offset, length: Math.min(length, 64) }));
  await expectNoOtherFailure(folder, [{ offset: 8, length: 112 }, ...sections, ...starts], answersOf, 'wordLists');
});

it('answers or says INDEX_CORRUPT, whatever a section of the records holds', async () => {
  const folder = temporaryFolder();
  const writer = await openIndex(folder, { filterable: { price: 'number', tags: 'keyword' } });
  const documentOf = (id) => ({ id, text: `lamp ${id} `.repeat(30), price: id % 7, tags: [`t${id % 3}`, `u${id}`] });
  await writer.add(Array.from({ length: 200 }, (_, id) => documentOf(id)));
  await writer.remove([3, 90]);
  await writer.compact();
  await writer.close();
  const table = JSON.parse(firstSegmentIn(folder).subarray(manifestIn(folder).segments[0].tableOffset));
  const extents = Object.values(table).map(([offset, length]) => ({ offset, length }));
  await expectNoOtherFailure(folder, extents, async () => {
    await using index = await openIndex(folder, { readOnly: true });
    await index.search('lamp', { where: { price: { gt: 2 }, tags: 't1' }, facets: ['tags'], sort: { price: 'desc' } });
    await index.search('', { facets: ['price'], sort: { tags: 'asc' } });
    await collect(index.documents());
    index.withSnapshot(({ segments }) => segments[0].writeNumberOf(5));
  });
});

it.each([
  [{ dimension: 8, approximate: true }, (vector) => vector],
  [{ precision: 'sparse' }, (values) => ({ indices: values.map((_, at) => at), values })],
])('answers or says INDEX_CORRUPT, whatever a vector section of %j holds', async (options, given) => {
  const folder = temporaryFolder();
  const vectors = clusteredVectors(600, 8).map(given);
  const writer = await openVectorIndex(folder, options);
  await writer.add(vectors.map((vector, id) => ({ id, vector })));
  await writer.close();
  const whole = firstSegmentIn(folder);
  const { sections } = readHeader(folder, (position) => whole.readUInt32LE(4 * position));
  await expectNoOtherFailure(
    folder,
    [sections[Section.vectors], ...sections.slice(Section.vectorOffsets)],
    async () => {
      await using index = await openVectorIndex(folder, { readOnly: true });
      await index.search(vectors[0], { limit: 600, diversity: 0.5 });
    },
  );
});
