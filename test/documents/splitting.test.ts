import fc from 'fast-check';
import { expect, it } from 'vitest';
import { splitHtml, splitMarkdown } from '../../src/documents/index.js';
import { expectFailure, seeded } from '../support/index.js';

const outline = (passages) => passages.map(({ headings, anchor, text }) => [headings.join(' > '), anchor, text]);

const MANUAL = `---
title: Manual
---
See the [**guide**](https://example.com/guide "Guide") or <https://example.com>. ![badge](b.svg)

# Kettle &amp; \`cup\`

<script>track()</script>

## Options

- one <b>bold</b>
- two

\`\`\`sh
# no heading
boil --now
\`\`\`

| Name | Meaning |
|---|---|
| \`a\\|b\` | *Either* |

Options
-------

### Limit {#max}
`;

it.each([
  ['as it is', MANUAL],
  ['as Windows saves it', `\ufeff${MANUAL.replaceAll('\n', '\r\n')}`],
])('reads Markdown %s', (_, source) => {
  const passages = splitMarkdown(source);
  expect(outline(passages)).toEqual([
    ['', '', 'See the guide or https://example.com.'],
    ['Kettle & cup > Options', 'options', 'one bold\ntwo\n\n# no heading\nboil --now\n\nName | Meaning\na|b | Either'],
    ['Kettle & cup > Options > Limit', 'max', 'Limit'],
  ]);
  expect(source.slice(passages[1].start, passages[1].end)).toMatch(/^- one.*\*Either\* \|$/s);
});

it('numbers the anchors of repeated headings as GitHub does', () => {
  const anchors = splitMarkdown('# `a.b(c)`\nx\n# Über uns\ny\n# Über uns\nz').map(({ anchor }) => anchor);
  expect(anchors).toEqual(['abc', 'über-uns', 'über-uns-1']);
});

it('reads HTML', () => {
  const page = `<!doctype html><title>Page</title><style>p { color: red }</style><nav><h2>Menu</h2><a href=/>Home</a></nav>
    <section id="intro"><H1>Tea &amp; cake<a href="#intro">¶</a></H1><!-- note -->
    <p>Boil <a href="https://example.com">the <em>wa</em>ter</a>.<script>if (a < b) go()</script><p>Wait&nbsp;3&#8242;
    <h2><a name="code"></a>Code</h2><pre><code>
if (a &lt; b)
  pour();</code></pre>
    <table><tr><th>Tea<th>Minutes<tr><td><p>Green</p><td>2</table><svg/><ul><li>one<li><p>two</ul>
    <h2>No id</h2><nav>never closed`;
  expect(outline(splitHtml(page))).toEqual([
    ['Tea & cake', 'intro', 'Boil the water.\n\nWait 3′'],
    ['Tea & cake > Code', 'code', 'if (a < b)\n  pour();\n\nTea | Minutes\nGreen | 2\n\none\ntwo'],
    ['Tea & cake > No id', 'intro', 'never closed'],
  ]);
});

it('cuts a long table between rows and repeats its header, and repeats sentences under overlap', () => {
  const table = `| k | v |\n|-|-|\n${['a', 'b', 'c'].map((key) => `| ${key} | long value |\n`).join('')}`;
  const texts = (source, options) => splitMarkdown(source, options).map(({ text }) => text);
  expect(texts(table, { maxLength: 36 })).toEqual(['k | v\na | long value\nb | long value', 'k | v\nc | long value']);
  expect(texts('One is here. Two too.\n\nThree follows.', { maxLength: 30, overlap: 10 })).toEqual([
    'One is here. Two too.',
    'Two too.\n\nThree follows.',
  ]);
});

it('keeps every word once, under its heading, in passages that fit, and cuts no block that fits', () => {
  const block = fc.record({
    kind: fc.constantFrom('heading', 'prose', 'code'),
    lines: fc.integer({ min: 1, max: 12 }),
  });
  const property = fc.property(
    fc.array(block, { maxLength: 12 }),
    fc.integer({ min: 30, max: 200 }),
    fc.boolean(),
    (blocks, maxLength, isHtml) => {
      let [source, heading, count] = ['', undefined, 0];
      const [words, codes] = [[], []];
      for (const { kind, lines } of blocks) {
        const own = Array.from({ length: kind === 'heading' ? 1 : 2 * lines }, () => `w${count++}x`);
        const text = own
          .map((word, at) => word + (at % 2 ? '\n' : ' '))
          .join('')
          .trim();
        const [before, after] = {
          heading: isHtml ? ['<h2>', '</h2><p>under</p>'] : ['## ', '\n\nunder'],
          prose: isHtml ? ['<p><b>', '</b></p>'] : ['**', '**'],
          code: isHtml ? ['<pre>', '</pre>'] : ['```\n', '\n```'],
        }[kind];
        source += `${before}${text}${after}\n\n`;
        if (kind === 'heading') heading = text;
        else words.push(...own.map((word) => [word, heading]));
        if (kind === 'code' && text.length <= maxLength) codes.push(text);
      }
      const passages = (isHtml ? splitHtml : splitMarkdown)(source, { maxLength });
      expect(
        passages.flatMap(({ text, headings }) => (text.match(/w\d+x/g) ?? []).map((word) => [word, headings[0]])),
      ).toEqual(words);
      for (const code of codes) expect(passages.some(({ text }) => text.includes(code))).toBe(true);
      for (const [at, { text, start, end }] of passages.entries()) {
        expect(text.length).toBeLessThanOrEqual(maxLength);
        expect(start).toBeGreaterThanOrEqual(passages[at - 1]?.end ?? 0);
        for (const word of text.split(/\s+/)) expect(source.slice(start, end)).toContain(word);
      }
    },
  );
  fc.assert(property, seeded(200));
});

it.each(['<div>', '<table><tr><td>', '<b><i>', '</p>', '<nav>', '<h1><a>', '[', '> ', '*a ', '<a href="', '&'])(
  'keeps the text before 50,000 of %j',
  (opening) => {
    for (const split of [splitHtml, splitMarkdown])
      expect(split(`first\n\n${opening.repeat(50_000)}last`)[0].text).toMatch(/^first/);
  },
);

it.each([splitHtml, splitMarkdown])('refuses what is no text, and gives nothing for none', async (split) => {
  await expectFailure(() => split(Buffer.from('a')), 'INVALID_OPTION', /must be a string/);
  await expectFailure(() => split('a', { overlap: 1000 }), 'INVALID_OPTION', /overlap/);
  expect(split(' \n')).toEqual([]);
});

it.each([
  ['Set the <title> of a Promise<Foo>, <b>now</b><script>go()</script>.', 'Set the <title> of a Promise<Foo>, now.'],
  ['Put a <textarea> in **the** [form](http://x.y/z) & go', 'Put a <textarea> in the form & go'],
  ['> [!NOTE]\n> Old[^1]\n\n[^1]: Deprecated.', 'Old\n\nDeprecated.'],
  ['| a | b |\n|-|-|\n| x | y | *kept* |', 'a | b\nx | y | kept'],
  [`${'- '.repeat(50)}deep\n\nafter`, expect.stringMatching(/deep\s+after$/)],
])('keeps the words of the Markdown %j', (source, text) => expect(splitMarkdown(source)).toMatchObject([{ text }]));

it.each([
  ['<div role="navigation"><div>Menu</div>more</div><p>Body', ['', '', 'Body']],
  ['<h2 id="r"><button>Refunds?</button></h2><p>Yes<button>Copy</button>', ['Refunds?', 'r', 'Yes']],
  ['<h2 id="and"><a href="#and">&amp;&amp;</a></h2>Both<a href="#x">¶</a>', ['&&', 'and', 'Both']],
  ['<nav><p>body</p><nav>foot</nav>', ['', '', 'body']],
  ['<pre><code>a()</code><code>b()</code></pre>', ['', '', 'a()\nb()']],
])('tells the content of the HTML %j', (source, passage) => expect(outline(splitHtml(source))).toEqual([passage]));
