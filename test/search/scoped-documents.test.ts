import fc from 'fast-check';
import { expect, it } from 'vitest';
import { openIndex } from '../../src/index.js';
import { indexOf, seeded, temporaryFolder } from '../support/index.js';
import { document, filterable, passes, where } from '../support/plain-filters.js';

const isAllowed = (writing) =>
  writing.then(
    () => true,
    (error) => (error.code === 'INVALID_DOCUMENT' ? false : Promise.reject(error)),
  );

it('lets a scope read and write just the documents that pass, in a file or in the open segment', async () => {
  const items = fc.sample(document, { seed: 5, numRuns: 24 }).map((item, id) => ({ ...item, id }));
  const folder = temporaryFolder();
  await using first = await openIndex(folder, { filterable });
  await first.add(items.slice(0, 12));
  await first.close();
  await using index = await openIndex(folder);
  await index.add(items.slice(12));
  const other = await indexOf([], { filterable });
  const property = fc.asyncProperty(where, async (filter) => {
    // A filter that every document passes is refused as a scope.
    const narrowed = { and: [filter, { not: { tag: 'none' } }] };
    for (const item of items) {
      const isSeen = (await index.scope(narrowed).get(item.id)) !== undefined;
      const isWritten = await isAllowed(other.scope(narrowed).add(item));
      expect([isSeen, isWritten]).toEqual([passes(item, filter), passes(item, filter)]);
    }
  });
  await fc.assert(property, seeded(100));
});
