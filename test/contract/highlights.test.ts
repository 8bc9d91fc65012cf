import fc from 'fast-check';
import { expect, it } from 'vitest';
import { snippet } from '../../src/index.js';
import { contractRuns, indexOf } from '../support/backend.js';
import { expectFailure, found } from '../support/index.js';
import { mixedQuery, mixedText } from '../support/texts.js';

async function marked(text, query, options = {}) {
  const { hits } = await (await indexOf([text])).search(query, { ...options, highlight: true });
  return hits[0].highlights.text.map(({ start, end }) => text.slice(start, end));
}

it.each([
  ['Die STRAẞE, die Straße', 'strasse', ['STRAẞE', 'Straße']],
  ['ﬃ oﬃce', 'office', ['oﬃce']],
  ['👩‍👩‍👧 cafe\u0301 🍕!', 'café 🍕', ['cafe\u0301', '🍕']],
  ['İİİ headphones and headphones', 'hedphones', ['headphones', 'headphones']],
  ['使用API备份数据库', '备份 api', ['API', '备份']],
  ['ｹｰﾌﾞﾙ を', 'ケーブル', ['ｹｰﾌﾞﾙ']],
  ['a steel-kettle lid', 'kettle', ['kettle']],
  ['a wi-fi router', 'wifi', ['wi-fi']],
  ['soft\u00adware', 'software', ['soft\u00adware']],
])('marks %j for %j', async (text, query, expected) => expect(await marked(text, query)).toEqual(expected));

it.each([
  ['red wine, a red fox, a fox red', '"red fox"', ['red fox']],
  ['red, red fox; a quick fox', 'quick "red fox"', ['red fox', 'quick']],
  ['no no no yes no', '"no no yes"', ['no no yes']],
  ['a b c, a b, b c', '"a b" "b c"', ['a b c', 'a b', 'b c']],
  ['big red fox, red', '"big red fox" red', ['big red fox', 'red']],
  ['a wi-fi router, a router', '"wi fi router"', ['wi-fi router']],
  ['lamps and a lamp', '"lamp"', ['lamp']],
  ['un café noir, un café, un cafe', '«café noir»', ['café noir']],
  ['数据和数据库', '「数据库」', ['数据库']],
  ['ice, cream and ice cream', '"ice cream"', ['ice, cream', 'ice cream']],
])('marks a phrase in %j only where it stands whole', async (text, query, expected) =>
  expect(await marked(text, query, { syntax: true })).toEqual(expected),
);

it.each([
  ['cream on ice cream, no ice', 'icecream', ['ice cream']],
  ['room 555, call 555 867 5309', '5558675309', ['555 867 5309']],
  ['a 500 ml jar of 500 beans', '500ml', ['500 ml']],
  ['库里的数据库很多数', '数据库', ['数据库']],
  ['库里的数据', '数据库', ['数据']],
  ['库里的数', '数据库', ['库', '数']],
  ['猫喜欢好天气', '猫 天气', ['猫', '天气']],
  ['备份数据', '数据 备份', ['备份数据']],
  ['备份，数据', '数据 备份', ['备份', '数据']],
  ['ร้านกาแฟสด', 'กาแฟ', ['กาแฟ']],
])('marks what stands together in %j for %j as one range', async (text, query, expected) =>
  expect(await marked(text, query)).toEqual(expected),
);

it('marks what a scan for the phrases and the words of a query does', async () => {
  const word = fc.constantFrom('б', 'в', 'г');
  const phrases = fc.array(fc.array(word, { minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(fc.array(word, { maxLength: 30, size: 'max' }), phrases, async (more, asked) => {
    const text = [...more, ...asked.flat()].join(' ');
    const sought = asked.map((phrase) => phrase.join(' '));
    const isMarked = (at) =>
      sought.some((phrase) => [...phrase].some((_, back) => back <= at && text.startsWith(phrase, at - back)));
    const expected = [...text].map((unit, at) => (isMarked(at) ? unit : '|')).join('');
    const query = sought.map((phrase) => (phrase.length > 1 ? `"${phrase}"` : phrase)).join(', ');
    expect(await marked(text, query, { syntax: true })).toEqual(expected.split('|').filter(Boolean));
  });
  await fc.assert(property, contractRuns(100));
});

it('marks no more of a run than an unfinished query has', async () =>
  expect(await marked('库存', '库', { prefix: true })).toEqual(['库']));

it('marks no phrase across two items of an array', async () => {
  const index = await indexOf([{ id: 1, tags: ['red', 'fox', null, ['red fox']] }]);
  const [hit] = (await index.search('"red fox"', { syntax: true, highlight: true })).hits;
  expect(hit.highlights).toEqual({ tags: [{ start: 0, end: 7, path: ['tags', 3, 0] }] });
});

it.each([
  ['"red fox"', 'fox red and fox red and fox', 'filler ', 'red fox'],
  ['„red fox“ den', 'den den den den', 'filler ', 'red fox'],
  ['「数据库」', '数据，数据，据库', '天气很好。', '数据库'],
])('builds the snippet for %s around the phrase', async (query, scattered, filler, phrase) => {
  const index = await indexOf([`${scattered} ${filler.repeat(60)}${phrase} ${filler.repeat(60)}`]);
  const [hit] = (await index.search(query, { syntax: true, highlight: true })).hits;
  expect(snippet(hit, 'text', { length: 60 })).toContain(`<mark>${phrase}</mark>`);
});

it('marks each phrase of a long unbroken text, wherever it is cut for reading', async () => {
  const text = `${'数据库天天'.repeat(5000)}数据`;
  expect(await marked(text, '"数据库"', { syntax: true })).toEqual(Array(5000).fill('数据库'));
});

it('highlights a word exactly when the engine matches it', async () => {
  const words = mixedText.map((text) => text.split(/[ \n\0]/).filter((word) => word !== ''));
  const property = fc.asyncProperty(words, mixedQuery, fc.boolean(), async (list, query, prefix) => {
    fc.pre(query.trim() !== '');
    const text = list.join(' ');
    // Each word is a document too, so the engine itself says which of them match.
    const index = await indexOf([...list, text]);
    const { hits } = await index.search(query, { prefix, highlight: true, limit: 1000 });
    const ranges = hits.find(({ id }) => id === list.length)?.highlights.text ?? [];
    let start = 0;
    let inside = 0;
    for (const [id, word] of list.entries()) {
      const within = ranges.filter((range) => range.start >= start && range.end <= start + word.length);
      expect(within.length > 0, word).toBe(hits.some((hit) => hit.id === id));
      inside += within.length;
      start += word.length + 1;
    }
    expect(inside).toBe(ranges.length);
    for (const [at, range] of ranges.entries()) {
      expect(range.start).toBeGreaterThanOrEqual(ranges[at - 1]?.end ?? 0);
      await index.add({ id: `slice ${at}`, text: text.slice(range.start, range.end) });
    }
    await index.commit();
    // A slice has lost its neighbours, so it may hold other words; the query must still find it.
    const again = await found(index, query, { prefix, limit: 1000 });
    if (hits.length > 0) expect(again.filter((id) => typeof id === 'string')).toHaveLength(ranges.length);
  });
  await fc.assert(property, contractRuns(200));
});

it('gives the path of each string', async () => {
  const index = await indexOf([{ id: 1, title: 'none', reviews: [{ text: 'dull' }, { text: 'so good' }] }]);
  const [hit] = (await index.search('good', { highlight: true })).hits;
  expect(hit.highlights).toEqual({ 'reviews.text': [{ start: 3, end: 7, path: ['reviews', 1, 'text'] }] });
  expect([snippet(hit, 'reviews.text'), snippet(hit, 'title')]).toEqual(['so <mark>good</mark>', 'none']);
});

it('refuses a field that is not stored', async () => {
  const index = await indexOf([{ id: 1, a: 'x', b: 'x' }], { store: ['a'] });
  await expectFailure(() => index.search('x', { highlight: true }), 'INVALID_OPTION', /"b" is not stored/);
  expect(Object.keys((await index.search('x', { highlight: ['a'] })).hits[0].highlights)).toEqual(['a']);
});

it('keeps markup as text in a snippet', async () => {
  const index = await indexOf(['<script>alert("x")</script> & more']);
  expect(snippet((await index.search('alert', { highlight: true })).hits[0], 'text')).toBe(
    '&lt;script&gt;<mark>alert</mark>(&quot;x&quot;)&lt;/script&gt; &amp; more',
  );
});

it('cuts a snippet between words, where the matches are densest', async () => {
  const index = await indexOf([
    `red ${'filler '.repeat(50)}red fox ${'filler '.repeat(50)}`,
    `${'😀'.repeat(99)}fox${'😀'.repeat(99)}`,
  ]);
  const [words, emoji] = (await index.search('red fox', { highlight: true })).hits;
  expect(snippet(words, 'text', { length: 40 })).toMatch(/^…(filler )+<mark>red<\/mark> <mark>fox<\/mark>( filler)+…$/);
  expect(snippet(emoji, 'text', { length: 20 })).toMatch(/^…(😀)+<mark>fox<\/mark>(😀)+…$/u);
});

it.each([
  ['spaces', 'plain words '],
  ['no ASCII at all', '天气很好。'],
  ['no separator at all', '天气很好'],
])('marks each match of a long text with %s, once', async (_, filler) => {
  const texts = Array.from({ length: 40 }, (_, at) => filler.repeat(200 + at).slice(0, -1));
  const gap = filler.at(-1);
  const text = texts.join(`${gap}needle${gap}`);
  const [hit] = (await (await indexOf([text])).search('needle', { highlight: true })).hits;
  const expected = Array.from(text.matchAll(/needle/g), ({ index }) => [index, index + 6]);
  expect(hit.highlights.text.map(({ start, end }) => [start, end])).toEqual(expected);
});
