import { expect, it } from 'vitest';
import { indexOf } from '../support/backend.js';
import { found, readCases } from '../support/index.js';

// The expectations of all these files are model-labelled.
const cases = ['relevance', 'search-box', 'codes-and-spellings']
  .flatMap((name) => [name, `more-${name}`])
  .flatMap(readCases);

it.each(cases)('$kind: $query', async ({ documents, query, options, expect: wanted }) => {
  const ids = await found(await indexOf(documents), query, options);
  const actual = {
    first: ids[0],
    last: ids.at(-1),
    found: wanted.found?.filter((id) => ids.includes(id)),
    absent: wanted.absent?.filter((id) => !ids.includes(id)),
    only: ids.toSorted(),
  };
  expect(actual).toMatchObject(wanted);
});
