import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { client, contractRuns, indexOf } from '../support/backend.js';
import { collect, expectFailure, found, idsOf } from '../support/index.js';
import {
  byId,
  FUNCTION_WORDS,
  filters,
  histories,
  holds,
  meetsTree,
  OPTIONS,
  replay,
  sortedIds,
  tree,
  typed,
  WORDS,
} from '../support/tracker.js';

const match = fc.constantFrom('any', 'all');
const several = (arbitrary) => fc.array(arbitrary, { minLength: 10, maxLength: 10 });

/** Checks the hits, a short page, the total, a facet, the groups and the export. */
async function expectMatches(index, query, options, expected) {
  const label = JSON.stringify([query, options]);
  const { hits, total, facets } = await index.search(query, {
    ...options,
    limit: 100,
    count: true,
    facets: ['tenant'],
  });
  expect(sortedIds(hits), label).toEqual(sortedIds(expected));
  expect(total, label).toBe(expected.length);
  for (const { value, count } of facets.tenant)
    expect(count).toBe(expected.filter(({ tenant }) => tenant === value).length);
  expect(await found(index, query, { ...options, limit: 3 }), label).toEqual(idsOf({ hits }).slice(0, 3));
  const grouped = await index.search(query, { ...options, limit: 100, distinct: 'project', sort: { votes: 'desc' } });
  expect(grouped.hits.length, label).toBe(new Set(expected.map(({ id, project }) => project ?? id)).size);
  const exported = await collect(index.documents({ query, ...options }));
  expect(idsOf({ hits: exported }), label).toEqual(idsOf({ hits: expected }));
}

it('matches a tree as plain JavaScript does', async () => {
  const property = fc.asyncProperty(histories, several(fc.tuple(tree, match, filters)), async (history, searches) => {
    const { index, all } = await replay(history);
    for (const [query, match, [where, passes]] of searches)
      await expectMatches(
        index,
        query,
        { match, where },
        all.filter((item) => passes(item) && meetsTree(item, query, match)),
      );
  });
  await fc.assert(property, contractRuns(20));
});

it('reads a search box as plain JavaScript does', async () => {
  const property = fc.asyncProperty(histories, several(fc.tuple(typed, match, filters)), async (history, searches) => {
    const { index, all } = await replay(history);
    for (const [{ text, test }, match, [where, passes]] of searches) {
      const options = { syntax: true, match, where, tolerate: { typos: false } };
      await expectMatches(
        index,
        text,
        options,
        all.filter((item) => passes(item) && test(item, match)),
      );
    }
  });
  await fc.assert(property, contractRuns(20));
});

it("gives words up under 'most' as plain JavaScript does", async () => {
  const queries = fc.shuffledSubarray([...WORDS, ...FUNCTION_WORDS, 'absentee'], { minLength: 2, maxLength: 7 });
  const property = fc.asyncProperty(histories, several(fc.tuple(queries, filters)), async (history, searches) => {
    const { index, all } = await replay(history);
    const holders = (word) => all.filter((item) => holds(item, word)).length;
    for (const [words, [where, passes]] of searches) {
      const telling = words.filter((word) => !FUNCTION_WORDS.includes(word));
      const required = (telling.length > 0 ? telling : words).filter(holders).sort((a, b) => holders(a) - holders(b));
      const having = () => all.filter((item) => passes(item) && required.every((word) => holds(item, word)));
      while (required.length > 0 && having().length === 0) required.pop();
      const expected = having().filter((item) => words.some((word) => holds(item, word)));
      await expectMatches(index, words.join(' '), { match: 'most', where }, expected);
    }
  });
  await fc.assert(property, contractRuns(20));
});

const ISSUES = [
  { id: 1, title: 'Crash on start', body: 'It crashes or hangs', label: ['bug'], tenant: 'a' },
  {
    id: 2,
    title: 'Hang in the proxy',
    body: 'A crash follows. See main() at 12:30',
    label: ['bug', 'wontfix'],
    tenant: 'a',
  },
  { id: 3, title: 'Document the proxy', body: 'Say how to restart: std::vector is slow', label: ['docs'], tenant: 'b' },
  { id: 4, title: 'Stainless steel pan', body: 'wi-fi 6.1.169', label: [], tenant: 'b' },
];

it("gives up the words of each alternative by itself under 'most'", async () => {
  const titles = ['crash report', 'heap overflow parser', 'heap sort', 'heap of overflow'];
  const index = await indexOf(titles.map((title, id) => ({ id, title })));
  expect((await found(index, { any: ['crash report', 'heap overflow sort'] }, { match: 'most' })).sort()).toEqual([
    0, 2,
  ]);
});

describe('a tree', () => {
  it('ranks one text as a plain search does, and adds nothing for not', async () => {
    const index = await indexOf(ISSUES, OPTIONS);
    for (const text of ['crash', 'hang proxy', 'proxi', 'stainless steal pan', '6.1.169'])
      for (const match of ['any', 'all', 'most']) {
        const plain = await index.search(text, { match, highlight: true, corrections: true });
        expect(plain.hits.length).toBeGreaterThan(0);
        expect(
          await index.search({ all: [text], not: ['absentee'] }, { match, highlight: true, corrections: true }),
        ).toEqual(plain);
      }
  });

  it('never reads an operator in its strings', async () => {
    const index = await indexOf(ISSUES, OPTIONS);
    expect(await found(index, { all: ['crashes OR hangs'] }, { syntax: true, match: 'all' })).toEqual([1]);
    expect((await found(index, { all: ['-crash'] }, { syntax: true })).sort(byId)).toEqual([1, 2]);
    expect(await found(index, { all: ['label:docs'] }, { syntax: true, match: 'all', tolerate: false })).toEqual([]);
  });

  it('excludes only the very words', async () => {
    const index = await indexOf(ISSUES, { ...OPTIONS, synonyms: [['hang', 'freeze']] });
    expect(await found(index, { not: ['crashes'] })).toEqual([2, 3, 4]);
    expect(await found(index, { not: ['freeze', 'prox', 'wi-lan', '', '!'] }, { prefix: true })).toEqual([1, 2, 3, 4]);
    expect(await found(index, { not: [{ text: 'prox', prefix: true }, 'wi-fi'] })).toEqual([1]);
  });

  it('gives each text its own options, and marks it only in its own fields', async () => {
    const index = await indexOf(ISSUES, OPTIONS);
    const query = {
      all: [
        { text: 'crash', fields: ['body'], tolerate: false },
        { text: 'pro', prefix: true },
      ],
      not: ['start'],
    };
    const { hits } = await index.search(query, { highlight: true });
    expect(hits).toMatchObject([
      { id: 2, highlights: { title: [{ start: 12, end: 17 }], body: [{ start: 2, end: 7 }] } },
    ]);
    const inTitle = await index.search({ text: 'crash', fields: ['title'] }, { highlight: true });
    expect(inTitle.hits.map(({ highlights }) => Object.keys(highlights))).toEqual([['title']]);
    expect(
      await found(index, { all: ['proxy', { text: 'follows', fields: ['body'] }] }, { fields: ['title'] }),
    ).toEqual([2]);
  });

  it('searches the telling words of a pasted text', async () => {
    const index = await indexOf(ISSUES, OPTIONS);
    const pasted = `${Array.from({ length: 1500 }, (_, line) => `(q${line}z)`).join('\n')} proxy`;
    expect(await found(index, { all: [pasted], not: ['restart'] })).toEqual([2]);
    expect(await found(index, `label:docs ${pasted}`, { syntax: true })).toEqual([3]);
  });

  const nested = (depth) => (depth === 0 ? 'a' : { all: [nested(depth - 1)] });
  const cyclic = { any: [] };
  cyclic.any.push(cyclic);
  it.skipIf(client).each(
    [
      [{}, 'INVALID_QUERY', /query is empty/],
      [{ and: ['a'] }, 'INVALID_QUERY', /query has the key "and"/],
      [{ all: 'a' }, 'INVALID_QUERY', /query.all must be an array/],
      [{ any: ['a', null] }, 'INVALID_QUERY', /query.any\[1\] must be a string/],
      [{ all: [{ text: 7 }] }, 'INVALID_QUERY', /query.all\[0\].text must be a string/],
      [{ text: 'a', all: [] }, 'INVALID_QUERY', /has the key "all"/],
      [{ text: 'a', fields: ['label'] }, 'INVALID_QUERY', /query.fields names "label"/],
      [{ text: 'a', phrase: 1 }, 'INVALID_QUERY', /query.phrase must be true or false/],
      [['a'], 'INVALID_QUERY', /a string or a tree, not an array/],
      [nested(17), 'LIMIT_EXCEEDED', /more than 16 deep/],
      [cyclic, 'LIMIT_EXCEEDED', /more than 16 deep/],
      [{ any: new Array(1e8) }, 'LIMIT_EXCEEDED', /the limit is 1024/],
    ].map((row, at) => [at, ...row]),
  )('is refused when it is malformed or too large (%i)', async (_, query, code, message) => {
    const index = await indexOf([], OPTIONS);
    await expectFailure(() => index.search(query), code, message);
  });
});

describe('a search box', () => {
  const BOXES = [
    ['label:bug "the proxy" -start (crash OR hang)', [2]],
    ['-label:wontfix label:bug', [1]],
    ['title:(crash OR document) -(slow vector)', [1]],
    ['label:(docs OR wontfix)', [2, 3]],
    ['(crash OR hang', [1, 2]],
    ['crash OR hang)', [1, 2]],
    ['(label:docs', [3]],
    ['crashes or hangs', [1]],
    ['OR hangs', [1]],
    ['hangs OR', [1]],
    ['main() 12:30', [2]],
    ['std::vector', [3]],
    ['restart: (slow)', [3]],
    ['see:main', [2]],
    ['label:Bug', []],
    ['body:6.1.169 body:wi-fi', [4]],
    ['() pan !', [4]],
    [`${'('.repeat(500)}pan${')'.repeat(500)}`, [4]],
  ];

  it('reads operators, and takes all else for text', async () => {
    const index = await indexOf(ISSUES, OPTIONS);
    for (const [text, ids] of BOXES)
      expect.soft((await found(index, text, { syntax: true, match: 'all' })).sort(byId), text).toEqual(ids);
  });

  it('takes any text', async () => {
    const index = await indexOf(ISSUES, OPTIONS);
    const piece = fc.constantFrom(
      '(',
      ')',
      ' OR ',
      ' ',
      '-',
      '"',
      '«',
      ':',
      'title:',
      'label:',
      'x:',
      'crash',
      '数据',
      '??',
      '\n',
    );
    const property = fc.asyncProperty(fc.array(piece, { maxLength: 14, size: 'max' }), match, async (pieces, match) => {
      const { hits, total } = await index.search(pieces.join(''), {
        syntax: true,
        prefix: true,
        match,
        count: true,
        highlight: true,
      });
      expect(hits.length).toBe(total);
    });
    await fc.assert(property, contractRuns(500));
  });

  it('leaves only its last word unfinished', async () => {
    const index = await indexOf(ISSUES, OPTIONS);
    const options = { syntax: true, prefix: true, match: 'all', tolerate: false };
    expect(await found(index, 'label:docs pro', options)).toEqual([3]);
    expect(await found(index, 'pro label:docs', options)).toEqual([]);
    expect(await found(index, 'absentee OR title:doc', options)).toEqual([3]);
  });

  it('filters only by the keywords that it is allowed', async () => {
    const index = await indexOf(ISSUES, OPTIONS);
    const options = { syntax: { filterable: ['label'] }, match: 'all', tolerate: false };
    expect(await found(index, 'label:docs', options)).toEqual([3]);
    expect(await found(index, 'tenant:b', options)).toEqual([]);
  });

  it('does not tell a scope which fields the others have', async () => {
    const own = { id: 1, tenant: 'a', note: 'merger plan' };
    const other = { id: 2, tenant: 'b', merger: 'plan' };
    const index = await indexOf([own, other], { filterable: { tenant: 'keyword' } });
    expect(await found(index.scope({ tenant: 'a' }), 'merger:plan', { syntax: true })).toEqual([1]);
    expect(await found(index, 'merger:plan', { syntax: true })).toEqual([2]);
  });
});
