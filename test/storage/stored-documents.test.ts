import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { SeededCorpus } from '../../src/cli/seeded-corpus.js';
import { createIndex, openIndex } from '../../src/index.js';
import { collect, temporaryFolder } from '../support/index.js';
import { manifestIn } from '../support/old-index.js';

it('makes no more segments for a large field that is stored and not searched', async () => {
  await using index = createIndex({ fields: ['title'] });
  const html = '<p>lamp</p>'.repeat(4000);
  await index.add(Array.from({ length: 1200 }, (_, id) => ({ id, title: 'lamp', html })));
  expect(index.info().segments).toHaveLength(1);
});

it('keeps every live document through a merge, and no byte of a removed one', async () => {
  const folder = temporaryFolder();
  const corpus = new SeededCorpus(5);
  const documents = Array.from({ length: 7000 }, (_, id) => ({ id, title: 'lamp', note: corpus.text() }));
  // The first document lies in its run's dictionary, which is not compressed.
  documents[0].note = 'a secret to forget';
  const holdsSecret = () =>
    manifestIn(folder).segments.some(({ name }) => readFileSync(join(folder, name)).includes('secret to forget'));
  await using index = await openIndex(folder, { fields: ['title'] });
  await index.add(documents.slice(0, -1));
  await index.add(documents.at(-1));
  await index.commit();
  expect(holdsSecret()).toBe(true);
  await index.remove(0);
  await index.compact();
  await index.commit();
  expect([holdsSecret(), index.info().segments.length]).toEqual([false, 1]);
  expect(await collect(index.documents())).toEqual(documents.slice(1));
});
