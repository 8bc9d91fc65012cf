import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { openIndex } from '../../src/index.js';
import { ENGINES } from '../support/engines.js';
import { collect, seeded, temporaryFolder } from '../support/index.js';
import { manifestIn } from '../support/old-index.js';

const ODD_UNITS = ['"', '\\', '\0', '\n', '\x1f', '\x7f', 'é', 'ж', '\u2028', '😀', '\ud83d', '\ude00', 'plain text '];
const text = fc.string({ unit: fc.constantFrom(...ODD_UNITS), maxLength: 40 });
const { object } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(text, fc.double(), fc.boolean(), fc.constantFrom(null, undefined, { toJSON: () => 'own\0' })),
    fc.array(tie('value'), { maxLength: 4 }),
    tie('object'),
  ),
  object: fc.dictionary(text, tie('value'), { maxKeys: 4 }),
}));

/** An iterator makes it a load, however few the documents are. */
async function loaded(documents, engine) {
  const folder = temporaryFolder();
  await using index = await openIndex(folder, { engine, fields: ['title'] });
  await index.add(documents.values());
  return folder;
}

/** Each engine writes the same file, and reads these documents from it. */
async function expectRoundTrip(documents, expected) {
  const folders = await Promise.all(ENGINES.map((engine) => loaded(documents, engine)));
  const checksums = folders.map((folder) => manifestIn(folder).segments.map(({ checksum }) => checksum));
  expect(checksums.at(-1)).toEqual(checksums[0]);
  for (const engine of ENGINES) {
    await using index = await openIndex(folders[0], { engine, readOnly: true });
    expect(await collect(index.documents())).toEqual(expected);
  }
}

it('gives back what JSON would, whatever the strings hold', async () => {
  const property = fc.asyncProperty(fc.array(object, { minLength: 1, maxLength: 30 }), (objects) => {
    const documents = objects.map((data, id) => ({ id, title: 'lamp', data }));
    return expectRoundTrip(documents, JSON.parse(JSON.stringify(documents)));
  });
  await fc.assert(property, seeded(15, 2000));
});

it('keeps dates, at any depth', () => {
  const when = new Date('2024-02-29T12:00:00.500Z');
  const documents = [{ id: 1, title: 'a "lamp"', when, visits: [{ note: 'first', when }, when] }];
  return expectRoundTrip(documents, documents);
});

it('reads documents that cross the dictionary, blocks and runs, whether they repeat or not', () => {
  const noise = (seed, length) => createHash('shake256', { outputLength: length }).update(`${seed}`).digest('base64');
  const documents = Array.from({ length: 90 }, (_, id) => {
    const length = Math.ceil(1.15 ** id);
    return { id, title: 'lamp', data: [noise(id, length), 'a'.repeat(length), 'лампа '.repeat(length / 6)][id % 3] };
  });
  return expectRoundTrip(documents, documents);
});
