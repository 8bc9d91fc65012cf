import { expect, it } from 'vitest';
import { createEncoder, createVectorIndex, openIndex, openVectorIndex } from '../../src/index.js';
import { expectFailure, idsOf, temporaryFolder } from '../support/index.js';

it('saves, reopens, replaces, filters and compacts', async () => {
  const folder = temporaryFolder();
  const writer = await openVectorIndex(folder, { dimension: 2, precision: 'int8', filterable: { tag: 'keyword' } });
  await writer.add([
    { id: 'east', vector: [1, 0], tag: 'a' },
    { id: 'west', vector: [-2, 0], tag: 'b' },
    { id: 'north', vector: [1, 0] },
  ]);
  await writer.commit();
  await writer.add({ id: 'north', vector: new Float32Array([0, 3]), tag: 'b' });
  await writer.compact();
  await writer.close();
  await expectFailure(() => openVectorIndex(folder, { dimension: 3 }), 'INDEX_MISMATCH', /dimension is 3/);
  await expectFailure(() => openIndex(folder), 'INDEX_MISMATCH', /openVectorIndex/);
  await using index = await openVectorIndex(folder, { readOnly: true });
  expect((await index.search([5, 0])).hits.map(({ id, score }) => [id, Math.round(score)])).toEqual([
    ['east', 1],
    ['north', 0],
    ['west', -1],
  ]);
  expect(idsOf(await index.search([5, 0], { where: { tag: 'b' }, offset: 1 }))).toEqual(['west']);
});

it('does not favour short texts among binary vectors', async () => {
  const encoder = createEncoder({ profile: 'paper' });
  const index = createVectorIndex({ dimension: 32768, precision: 'binary' });
  const texts = ['ox', 'a long note about the many kinds of birch trees that grow in northern forests'];
  await index.add(texts.map((text, id) => ({ id, vector: encoder.binary(text) })));
  expect(idsOf(await index.search(encoder.binary('birch')))).toEqual([1, 0]);
});

it.each([
  [[1, 2], /2 values, not 3/],
  [[1, Number.NaN, 3], /NaN at position 1/],
  [[1, '2', 3], /"2" at position 1/],
  [[1, 1e30, 3], /within/],
  [undefined, /not an array/],
])('refuses the vector %j, and adds nothing', async (vector, message) => {
  const index = createVectorIndex({ dimension: 3 });
  await expectFailure(
    () =>
      index.add([
        { id: 1, vector: [1, 0, 0] },
        { id: 2, vector },
      ]),
    'INVALID_DOCUMENT',
    message,
  );
  await expectFailure(() => index.search(vector), 'INVALID_QUERY', message);
  await index.add({ id: 3, vector: [0, 1, 0] });
  expect((await index.search([0, 1, 0])).hits).toEqual([{ id: 3, score: 1 }]);
});

it('refuses bad options, and bits past the dimension', async () => {
  await expectFailure(() => createVectorIndex({}), 'INVALID_OPTION', /dimension/);
  await expectFailure(() => createVectorIndex({ dimension: 2 ** 25 }), 'LIMIT_EXCEEDED');
  const index = createVectorIndex({ dimension: 4, precision: 'binary' });
  await expectFailure(() => index.search(Uint8Array.of(16)), 'INVALID_QUERY', /past its 4/);
  await expectFailure(() => index.search([1]), 'INVALID_QUERY', /Uint8Array/);
});
