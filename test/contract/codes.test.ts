// Codes, identifiers and pasted text. All expectations are model-labelled.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { snippet } from '../../src/index.js';
import { contractRuns, indexOf } from '../support/backend.js';
import { expectFailure, found } from '../support/index.js';

const hitsOf = async (index, query, options) => (await found(index, query, { limit: 100, ...options })).sort();

it('finds a version just where a text has its numbers in a row, typed, quoted or excluded', async () => {
  const version = fc
    .array(fc.constantFrom(1, 2, 11, 12), { minLength: 2, maxLength: 4 })
    .map((parts) => parts.join('.'));
  const written = fc.tuple(fc.constantFrom('', 'v', 'curl-', 'lib'), version, fc.constantFrom('', 'k', '+deb'));
  const asked = fc.array(
    version.filter((one) => one.length > 3),
    { minLength: 6, maxLength: 6 },
  );
  const property = fc.asyncProperty(
    fc.array(written, { minLength: 40, maxLength: 40 }),
    asked,
    async (list, queries) => {
      const index = await indexOf(list.map((parts) => `uses ${parts.join('')} now`));
      for (const query of queries) {
        const holds = (id) => `.${list[id][1]}.`.includes(`.${query}.`);
        const [holders, others] = [true, false].map((is) => [...list.keys()].filter((id) => holds(id) === is).sort());
        for (const options of [{}, { match: 'all' }, { tolerate: { typos: false, forms: false, inside: false } }])
          expect(await hitsOf(index, query, options), query).toEqual(holders);
        expect((await index.search(`uses ${query}`, { match: 'all', count: true })).total).toBe(holders.length);
        expect(await hitsOf(index, `"${query}"`, { syntax: true }), query).toEqual(holders);
        expect(await hitsOf(index, `uses -${query}`, { syntax: true }), query).toEqual(others);
      }
    },
  );
  await fc.assert(property, contractRuns(10));
});

it.each([
  ['ImportError', 'Import', 'import'],
  ['importerror', 'Import error', 'imports'],
  ['StringIO', 'String', 'string'],
  ['read_user_token', 'Read the user', 'token'],
])('puts %s in a long text before titles that it starts with', async (identifier, title, word) => {
  const filler = 'some other words of a long report '.repeat(60);
  const others = Array.from({ length: 20 }, (_, at) => ({
    id: at + 1,
    title: `${title} ${at}`,
    body: `${word} `.repeat(9),
  }));
  const index = await indexOf([...others, { id: 0, title: 'A crash', body: `${filler} ${identifier} ${filler}` }], {
    fields: { title: 3, body: 1 },
  });
  for (const prefix of [false, true]) expect((await found(index, identifier, { prefix }))[0]).toBe(0);
});

it.each([
  ['10.0.1.11', 'Host 10 is 10.0.1.11 since 11', 'Host 10 is <mark>10.0.1.11</mark> since 11'],
  ['ada@example.com', 'ada: ada@example.com', 'ada: <mark>ada@example.com</mark>'],
  ['->>', "so data->>'name' is text", 'so data<mark>-&gt;&gt;</mark>&#39;name&#39; is text'],
  ['--force', 'to force it, add --force', 'to force it, add <mark>--force</mark>'],
])('marks %s as one thing', async (query, text, marked) => {
  const { hits } = await (await indexOf([text])).search(query, { highlight: true });
  expect(snippet(hits[0], 'text')).toBe(marked);
});

it('lists nothing for an operator that no document has', async () => {
  const index = await indexOf(['a b', 'c => d']);
  for (const match of ['any', 'all'])
    expect(await index.search('?!', { match, count: true })).toEqual({ hits: [], total: 0 });
});

it('tries the rules of a language only where the index, or the query, may be in it', async () => {
  const english = Array.from({ length: 40 }, (_, at) => `the lamp and the shade of this room ${at}`);
  const rare = ['evler', 'Kräutertee', 'Rapsöl'];
  const [small, large] = [await indexOf(rare), await indexOf([...rare, ...english])];
  const hits = async (index) => (await Promise.all(['ev', 'tee', 'öl'].map((query) => found(index, query)))).flat();
  expect([await hits(small), await hits(large)]).toEqual([[0, 1, 2], [2]]);
  // In German, `fester` is a slip of the hand.
  const german = Array.from({ length: 40 }, (_, at) => `der Tisch ist nicht von hier und eine Lampe ${at}`);
  expect(await found(await indexOf(['Fenster', ...german]), 'fester')).toEqual([0]);
  expect(await found(await indexOf(['Fenster', ...english]), 'fester')).toEqual([]);
});

describe('a pasted text', () => {
  const frames = (count) =>
    Array.from({ length: count }, (_, at) => `  File "/srv/app/part${at}.py", line ${at}, in handle -x`).join('\n');
  const documents = ['How to handle a file', 'QuotaExceeded when the app uploads', 'A line in the sand'];

  it.each([40, 300, 20_000])('of %i frames is searched by its telling words', async (count) => {
    const index = await indexOf([...documents, ...documents.filter((_, at) => at !== 1)]);
    const trace = `Traceback:\n${frames(count)}\nQuotaExceeded: uploads`;
    for (const options of [{ syntax: true }, ...(count > 40 ? [{}, { prefix: true, highlight: true }] : [])])
      expect(await found(index, trace, options)).toContain(1);
  });

  it('finds nothing if the index has none of its words, and is refused past the limit', async () => {
    const index = await indexOf(documents);
    for (const text of ['zzz '.repeat(2000), 'z'.repeat(100_000), '数'.repeat(100_000)])
      expect(await found(index, text)).toEqual([]);
    await expectFailure(() => index.search('z '.repeat(2 ** 21 + 1)), 'LIMIT_EXCEEDED', /4194304/);
  });

  it('keeps its exclusions, and is refused if it is only made of many phrases', async () => {
    const index = await indexOf(documents);
    expect(await found(index, `handle line -sand ${'zzz '.repeat(1100)}`, { syntax: true })).toEqual([0]);
    const phrases = '"how to handle a file" '.repeat(33);
    await expectFailure(() => index.search(phrases, { syntax: true }), 'LIMIT_EXCEEDED', /33 phrases/);
  });

  it('has its words chosen by the documents of a scope alone', async () => {
    const words = Array.from({ length: 100 }, (_, at) => `w${100 + at}x`);
    const own = words.map((text, id) => ({ id, text, tenant: 'a' }));
    const others = Array.from({ length: 20 }, (_, at) => ({
      id: 100 + at,
      text: words.slice(0, 36).join(' '),
      tenant: 'b',
    }));
    const settings = { fields: ['text'], filterable: { tenant: 'keyword' } };
    const [alone, shared] = [await indexOf(own, settings), await indexOf([...own, ...others], settings)];
    const pasted = `${words.join(' ')} ${'zzz '.repeat(1000)}`;
    expect(await hitsOf(shared.scope({ tenant: 'a' }), pasted)).toEqual(await hitsOf(alone, pasted));
  });
});
