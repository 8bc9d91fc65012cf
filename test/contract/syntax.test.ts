import { describe, expect, it } from 'vitest';
import { indexOf } from '../support/backend.js';
import { expectFailure, found } from '../support/index.js';

describe('syntax', () => {
  const texts = ['New York pizza', 'york is new', 'new yorker pizza', 'pizza with olives', '東京都', '京東'];

  it.each([
    ['"new york"', [0]],
    ['“NEW, york” olives', [0]],
    ['"new york', [0]],
    ['pizza -olives', [0, 2]],
    ['pizza -olivs', [0, 2, 3]],
    ['pizza -"new york"', [2, 3]],
    ['-pizza', [1, 4, 5]],
    ['"東京"', [4]],
    ['with-olives', [3]],
    ['olives "', [3]],
    ['olives -', [3]],
  ])('reads %s', async (query, expected) => {
    expect((await found(await indexOf(texts), query, { syntax: true })).sort()).toEqual(expected);
  });

  it('tells an apostrophe or a decimal point from a space', async () => {
    const index = await indexOf(["don't stop", 'don stop', '3.5 litres', 'sizes 3, 5']);
    const queries = ['"don\'t stop"', "stop -don't", '"3.5"'];
    expect(await Promise.all(queries.map((query) => found(index, query, { syntax: true })))).toEqual([[0], [1], [2]]);
  });

  it('lets the last word of an open quote be unfinished', async () => {
    expect((await found(await indexOf(texts), '"new yo', { syntax: true, prefix: true })).sort()).toEqual([0, 2]);
  });

  it('limits the number of phrases', async () => {
    const index = await indexOf(texts);
    await expectFailure(() => index.search('-"a b" '.repeat(33), { syntax: true }), 'LIMIT_EXCEEDED', /33 phrases/);
  });

  it('is plain text unless it is asked for', async () => {
    expect(await found(await indexOf(texts), '-olives')).toEqual([3]);
  });
});
