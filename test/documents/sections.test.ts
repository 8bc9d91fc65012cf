import { expect, it } from 'vitest';
import { splitHtml, splitMarkdown } from '../../src/documents/index.js';
import { splitPassages } from '../../src/index.js';

const outline = (passages) => passages.map(({ headings, anchor, text }) => [headings.join(' > '), anchor, text]);
const textsOf = (passages) => passages.map(({ text }) => text);

it('makes a section of each definition that has an id, and goes on after it', () => {
  const html = `<h1 id="os">os</h1><p>Before</p>
    <dl><dt id="os.Entry">class os.Entry</dt><dd>A file<dl><dt id="os.Entry.name">name</dt><dd>Its name</dd></dl>More</dd></dl>
    <dl><dt>plain</dt><dd>term</dd></dl>`;
  expect(outline(splitHtml(html))).toEqual([
    ['os', 'os', 'Before'],
    ['os > class os.Entry', 'os.Entry', 'A file'],
    ['os > class os.Entry > name', 'os.Entry.name', 'Its name'],
    ['os > class os.Entry', 'os.Entry', 'More'],
    ['os', 'os', 'plain\nterm'],
  ]);
});

it("takes a callout's heading for its label, and not for a section", () => {
  const html = '<h2 id="a">T</h2><div class="note"><h3>Note</h3><p>Hot</p></div><p>After</p><h3>U</h3><p>Body</p>';
  expect(outline(splitHtml(html))).toEqual([
    ['T', 'a', 'Note\n\nHot\n\nAfter'],
    ['T > U', 'a', 'Body'],
  ]);
});

it.each([
  ['<section id="a"><h2>T</h2>', 'a'],
  ['<div class="sect1" id="A"><div><div><h2>T</h2></div></div>', 'A'],
  ['<a name="a"></a><h2>T</h2>', 'a'],
  ['<div id="wrap-1"><h2>T<a href="#caf%C3%A9">¶</a></h2>', 'café'],
  ['<section id="outer"><h2 id="own">T</h2>', 'own'],
  ['<section id="a"><a href="s.html">Source</a><h2>T <button id="b" title="Copy">Copy</button></h2>', 'a'],
  ['<div id="pagination"><h2>T</h2>', 'pagination'],
  ['<div id="content"><h2>T</h2>', ''],
])('takes the anchor of %s', (start, anchor) => {
  expect(outline(splitHtml(`${start}<p>Body`))).toEqual([['T', anchor, 'Body']]);
});

it.each([
  '<p>Outside</p><main><p>Body</p></main>',
  '<header><a href="/"><h1>Site</h1></a></header><p>Body</p><footer>Legal</footer>',
  '<aside>Links</aside><div class="sphinxsidebar"><a href="a">Links</a></div><p>Body</p>',
  '<div class="sidebar">Body</div>',
  '<table><tr class="header"><th>Body</th></tr></table>',
  '<pre><span class="linenos">1</span>Body</pre>',
  '<a href="#content">Skip to content</a><p>Body</p>',
  '<table><tr><td><a href="a">Prev</a><td><a href="b">Up</a><td><a href="c">Next</a></table><p>Body</p>',
  '<p>Body</p><p hidden>No</p><p style="display: none">No</p><span class="sr-only">No</span>',
  '<article><aside>Body</aside></article>',
  '<div role="tabpanel" hidden>Body</div>',
])('keeps only the content of %s', (html) => {
  expect(outline(splitHtml(html))).toEqual([['', '', 'Body']]);
});

it.each([
  ["import Tabs from '@theme/Tabs';\n\nexport const a = 1;\n\nBody", 'Body'],
  ['<Tabs>\n  <TabItem value="a" label={x > 1}>\n    Body\n  </TabItem>\n</Tabs>', 'Body'],
  ["import A from 'a'\nexport const b = {\n\n  c: 1,\n};\nBody", 'Body'],
  ['export default settings to a file.', 'export default settings to a file.'],
  ['<div hidden>\nNo\n\nNo\n\n</div>\n\n[next](a.md)', 'next'],
  ['A {/* note */}<Badge text="x" />Promise<Foo>', 'A Promise<Foo>'],
  ['!!! warning "Hot"\n    Use **gloves**.', 'Hot\n\nUse gloves.'],
  ['=== "npm"\n\n    Run *it*.', 'npm\n\nRun it.'],
  ['::: tip Advice\n\nBody\n\n:::', 'Advice\n\nBody'],
  ["```\nimport A from 'a';\n!!! note\n::: tip\n# B {#c}\n```", "import A from 'a';\n!!! note\n::: tip\n# B {#c}"],
  ['Write `{/* #id */}` or `<Tabs />`', 'Write {/* #id */} or <Tabs />'],
])('reads the dialect in %j', (markdown, text) => {
  expect(textsOf(splitMarkdown(markdown))).toEqual([text]);
});

it.each([
  ['T {#own .wide}', 'T', 'own'],
  ['T {: #own }', 'T', 'own'],
  ['T\n{: #own }', 'T', 'own'],
  ['T {/* #own */}', 'T', 'own'],
  ['T `{#own}`', 'T {#own}', 't-own'],
])('reads the id of the heading %s', (source, heading, anchor) => {
  expect(outline(splitMarkdown(`# ${source}\nBody`))).toEqual([[heading, anchor, 'Body']]);
});

// As github-slugger, @mdit-vue/shared and Python-Markdown's toc give them.
it.each([
  ['github', ['2-café--a_b', 'whats-new', 'whats-new-1', '中文']],
  ['docusaurus', ['2-café--a_b', 'whats-new', 'whats-new-1', '中文']],
  ['vitepress', ['_2-cafe-a-b', 'what-s-new', 'what-s-new-1', '中文']],
  ['mkdocs', ['2-cafe-a_b', 'whats-new', 'whats-new_1', '_1']],
])('gives the anchors of %s', (anchors, expected) => {
  const markdown = ['2. Café &amp; `a_b`', "What's [new](x)?", "What's *new*", '中文'].map((text) => `# ${text}\nBody`);
  expect(splitMarkdown(markdown.join('\n'), { anchors }).map(({ anchor }) => anchor)).toEqual(expected);
});

it('ends no passage on an opening bracket, after an ordinal or inside a Thai word', () => {
  expect(textsOf(splitPassages('これは本です。「それは何ですか」と聞いた。', { maxLength: 15 }))[0]).toBe(
    'これは本です。',
  );
  expect(textsOf(splitPassages('Es regnet. Er kam am 3. Oktober nach Hause.', { maxLength: 35 }))[0]).toBe(
    'Es regnet.',
  );
  const words = ['ภาษา', 'ไทย', 'เป็น', 'ภาษา', 'ที่', 'มี', 'ระดับ', 'เสียง'];
  const whole = new RegExp(`^(?:${words.join('|')})+$`);
  for (let maxLength = 6; maxLength < 20; maxLength++)
    for (const text of textsOf(splitPassages(words.join(''), { maxLength }))) expect(text).toMatch(whole);
});
