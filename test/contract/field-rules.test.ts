import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { snippet } from '../../src/index.js';
import { client, contractRuns, emptyIndex, indexOf } from '../support/backend.js';
import { expectFailure, found } from '../support/index.js';
import { byId } from '../support/tracker.js';

const sorted = async (...given) => (await found(...given)).sort(byId);

describe("a field's tolerate", () => {
  const COMMITS = [
    { id: 1, sha: '9f61169ab4', title: 'Fix the kettle', tag: 'lamps' },
    { id: 2, sha: 'deadbeef', title: 'Linux 6.1.169', tag: 'lamp' },
    { id: 3, sha: 'abc123', title: 'Lamps and a daedbeef', tag: 'kettle' },
  ];
  const fields = { sha: { tolerate: false }, title: 1, tag: { weight: 2, tolerate: { typos: false, inside: false } } };

  it('holds in that field alone, and the stricter rule wins', async () => {
    const index = await indexOf(COMMITS, { fields });
    expect(await found(index, '61169')).toEqual([]);
    expect(await sorted(index, 'lamp')).toEqual([1, 2, 3]);
    expect(await found(index, 'lamp', { tolerate: { forms: false, inside: false } })).toEqual([2]);
    expect(await found(index, 'ketle')).toEqual([1]);
    expect(await found(index, '9f61', { prefix: true })).toEqual([1]);
    expect(await found(index, 'ketle 9f61169ab4 lamp', { match: 'all' })).toEqual([1]);
    expect((await index.search('ketle', { corrections: true })).corrections).toEqual([
      { word: 'ketle', searched: 'kettle' },
    ]);
  });

  it('does not correct a word that a strict field has', async () => {
    const index = await indexOf(COMMITS, { fields });
    expect(await index.search('deadbeef', { corrections: true })).toMatchObject({ hits: [{ id: 2 }], corrections: [] });
  });

  it('marks only what matched in each field', async () => {
    const index = await indexOf([{ id: 1, sha: 'lamps', title: 'lamps' }], { fields });
    expect(Object.keys((await index.search('lamp', { highlight: true })).hits[0].highlights)).toEqual(['title']);
  });

  it('finds one word in each field as a search of that field alone does', async () => {
    const word = fc.constantFrom(
      'light',
      'lights',
      'flight',
      'lighthouse',
      'house',
      'houses',
      'wi-fi',
      'wifi',
      'café',
      'cafe',
    );
    const rule = fc.record({ typos: fc.constant(false), forms: fc.boolean(), inside: fc.boolean() });
    const documents = fc.array(fc.record({ a: word, b: word }), { minLength: 6, maxLength: 12 });
    const property = fc.asyncProperty(
      documents,
      rule,
      rule,
      fc.array(word, { minLength: 4, maxLength: 4 }),
      async (list, a, b, words) => {
        const all = list.map((document, id) => ({ id, ...document }));
        const [ruled, plain] = [
          await indexOf(all, { fields: { a: { tolerate: a }, b: { tolerate: b } } }),
          await indexOf(all),
        ];
        for (const text of words) {
          const alone = await Promise.all(
            Object.entries({ a, b }).map(([field, tolerate]) =>
              found(plain, text, { fields: [field], tolerate, limit: 20 }),
            ),
          );
          expect(await sorted(ruled, text, { limit: 20 })).toEqual([...new Set(alone.flat())].sort(byId));
        }
      },
    );
    await fc.assert(property, contractRuns(20));
  });

  it('is changed with no stored text', async () => {
    const index = await indexOf(COMMITS, { fields: ['sha', 'title'], store: false });
    expect(await found(index, '61169')).toEqual([1]);
    await index.alter({ fields: { sha: { tolerate: false }, title: 1 } });
    expect(await found(index, '61169')).toEqual([]);
  });
});

describe('a field of HTML', () => {
  const body =
    '<style>p { color: red }</style><h1 class="title">Cr&egrave;me br&ucirc;l&eacute;e</h1><p>A <strong>w</strong>arm dish<br>for two' +
    '<!-- secret --><script>track()</script></p><p hidden>draft</p><ul><li>egg</li><li>milk &amp; sugar &lt;3</li></ul>';
  const fields = { body: { html: true }, note: 1 };

  it('is searched by its visible text', async () => {
    const index = await indexOf(
      [
        { id: 1, body },
        { id: 2, note: '<strong>' },
      ],
      { fields },
    );
    for (const text of ['brulee', '"warm dish for two"', 'milk', '"creme brulee"'])
      expect(await found(index, text, { syntax: true }), text).toEqual([1]);
    for (const text of ['color', 'title', 'secret', 'track', 'draft', 'amp', 'eacute', 'eggmilk', 'li'])
      expect(await found(index, text, { tolerate: false }), text).toEqual([]);
    expect(await found(index, 'strong')).toEqual([2]);
    expect((await index.get(1)).body).toBe(body);
  });

  it('leaves out a hidden element whose end tag is implied', async () => {
    const bodies = [
      '<p hidden>secret<p>shown',
      '<ul><li hidden>secret<ul><li>secret<li>secret</ul><li>shown</ul>',
      '<div><p hidden>secret<br>secret</div>shown',
      '<table><tr hidden><td>secret<td><p>secret<tr><td>shown</table>',
      'shown<p hidden>secret',
    ];
    const index = await indexOf(
      bodies.map((body, id) => ({ id, body })),
      { fields },
    );
    expect([await found(index, 'secret'), (await found(index, 'shown')).length]).toEqual([[], bodies.length]);
  });

  it('is refused with too many tags', async () => {
    const index = await indexOf([], { fields });
    await expectFailure(() => index.add({ id: 1, body: '<b>'.repeat(2 ** 18 + 1) }), 'LIMIT_EXCEEDED', /tags/);
  });

  it('has highlights in the stored string, and snippets with no markup', async () => {
    const index = await indexOf([{ id: 1, body: [body] }], { fields });
    const [hit] = (await index.search('brulee warm', { highlight: true, select: ['note'] })).hits;
    expect(hit.highlights.body.map(({ start, end, path }) => [body.slice(start, end), ...path])).toEqual(
      ['br&ucirc;l&eacute;e', 'w', 'arm'].map((text) => [text, 'body', 0]),
    );
    const shown =
      'Crème <mark>brûlée</mark>\nA <mark>w</mark><mark>arm</mark> dish\nfor two\negg\nmilk &amp; sugar &lt;3';
    expect(snippet(hit, 'body')).toBe(shown);
    expect(snippet({ ...hit, document: { body: [body] } }, 'body', { html: true })).toBe(shown);
  });

  it('finds and marks what a plain field of the same text would', async () => {
    const WRAPPERS = [
      (word) => word,
      (word) => `<b>${word}</b>`,
      (word) => `<a href="${word}x>">${word}</a>`,
      (word) => word.replace('a', '&#97;'),
      (word) => `<p>${word}<!--tea-->`,
    ];
    const piece = fc.tuple(fc.constantFrom('lamp', 'tea', 'straße', '数据'), fc.constantFrom(...WRAPPERS));
    const property = fc.asyncProperty(
      fc.array(fc.array(piece, { maxLength: 5 }), { minLength: 4, maxLength: 8 }),
      async (lists) => {
        const htmlOf = (pieces) => pieces.map(([word, wrap]) => wrap(word)).join(' ');
        const index = await indexOf(
          lists.map((pieces, id) => ({ id, body: htmlOf(pieces) })),
          { fields },
        );
        for (const sought of ['lamp', 'tea', '数据']) {
          const { hits } = await index.search(sought, { highlight: ['body'] });
          const marked = hits.map(({ id, document, highlights }) => [
            id,
            highlights.body.map(({ start, end }) => document.body.slice(start, end).replace('&#97;', 'a')),
          ]);
          const expected = lists.map((pieces, id) => [
            id,
            pieces.map(([word]) => word).filter((word) => word === sought),
          ]);
          expect(marked.sort(([a], [b]) => a - b)).toEqual(expected.filter(([, words]) => words.length > 0));
        }
      },
    );
    await fc.assert(property, contractRuns(20));
  });

  it('is split anew by an alter, which a cluster refuses', async () => {
    const index = await indexOf(
      [
        { id: 1, body },
        { id: 2, body: '<img src="strong.png">' },
      ],
      { fields: ['body', 'note'] },
    );
    if (client) return expectFailure(() => index.alter({ fields }), 'INVALID_OPTION', /not supported/);
    await index.alter({ fields });
    expect([await found(index, 'strong'), await found(index, 'brulee')]).toEqual([[], [1]]);
    expect(index.info().options.fields).toEqual({ body: { weight: 1, html: true }, note: 1 });
  });
});

it.skipIf(client).each([
  [{ a: { weigth: 2 } }, /"weigth" is not an option of fields.a/],
  [{ a: { weight: 0 } }, /fields.a.weight must be a weight/],
  [{ a: { tolerate: 'no' } }, /fields.a.tolerate must be an object/],
  [{ a: { html: 1 } }, /fields.a.html must be true or false/],
])('refuses the fields %j', (fields, message) =>
  expectFailure(() => emptyIndex({ fields }), 'INVALID_OPTION', message),
);
