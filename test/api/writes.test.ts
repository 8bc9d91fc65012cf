import { describe, expect, it } from 'vitest';
import { createIndex } from '../../src/index.js';
import { expectFailure, found, idsOf, indexOf, rounds } from '../support/index.js';

describe.each(['text', 'paper'])('under %s', (profile) => {
  it('adds, replaces and removes by id', async () => {
    const index = createIndex({ profile });
    const first = [
      { id: 7, text: 'apple' },
      { id: '7', text: 'banana' },
      { id: 7, text: 'cherry' },
    ];
    expect(await index.add(first)).toEqual({ added: 2, replaced: 1, removed: 0 });
    expect([await found(index, 'apple'), await found(index, 'cherry')]).toEqual([[], [7]]);
    expect(await index.add({ id: '7', text: 'damson' })).toEqual({ added: 0, replaced: 1, removed: 0 });
    expect(await index.get('7')).toEqual({ id: '7', text: 'damson' });
    expect(await index.remove([7, 7, 8])).toBe(1);
    expect([index.size, await index.get(7), await found(index, 'cherry')]).toEqual([1, undefined, []]);
  });

  it('gives equal scores to the earlier last write', async () => {
    const index = await indexOf(['same', 'same', 'same'], { profile });
    await index.add({ id: 0, text: 'same' });
    expect(await found(index, 'same')).toEqual([1, 2, 0]);
    await index.compact();
    expect(await found(index, 'same', { offset: 1 })).toEqual([2, 0]);
  });

  it('answers alike from search, searchSync and searchMany', async () => {
    const index = await indexOf(['red kite', 'red fox', 'grey fox'], { profile });
    const queries = Array.from({ length: 300 }, (_, at) => ['red', 'fox', '', 'zzz', 'red fox'][at % 5]);
    const expected = queries.map((query) => index.searchSync(query, { count: true }));
    expect(await index.searchMany(queries, { count: true })).toEqual(expected);
    expect(await Promise.all(queries.map((query) => index.search(query, { count: true })))).toEqual(expected);
    expect(idsOf(expected[2])).toEqual([0, 1, 2]);
  });

  it('takes odd ids and odd text', async () => {
    const ids = ['__proto__', 'constructor', '', '\0', '\ud800', 'a\nb', -1, Number.MAX_SAFE_INTEGER];
    const texts = ['', 'before\0after', 'lone \udc00 half', 'x'.repeat(rounds(2_000_000, 10_000_000))];
    const documents = ids.map((id, at) => ({ id, text: texts[at] ?? 'plain' }));
    const index = await indexOf(documents, { profile });
    for (const document of documents) expect(await index.get(document.id)).toEqual(document);
    expect(await found(index, 'before\0after')).toEqual(['constructor']);
    expect(await found(index, 'lone')).toEqual(['']);
    expect(await found(index, 'xxxxx')).toEqual(['\0']);
  });
});

it('refuses every call once it is closed', async () => {
  const index = await indexOf(['a']);
  const running = index.search('a');
  await Promise.all([index.close(), index.close()]);
  expect(idsOf(await running)).toEqual([0]);
  for (const call of [() => index.add({ id: 1 }), () => index.search('a'), () => index.get(0), () => index.size]) {
    await expectFailure(call, 'INDEX_CLOSED');
  }
});

it('keeps a write whose document searches the index while it is read', async () => {
  const index = await indexOf(['first']);
  const curious = { id: 2, toJSON: () => ({ id: 2, seen: index.searchSync('first').hits.length }) };
  expect(await index.add([{ id: 1 }, curious])).toEqual({ added: 2, replaced: 0, removed: 0 });
  expect(await found(index, '')).toEqual([0, 1, 2]);
});
