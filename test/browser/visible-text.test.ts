// Chromium referees the words of split pages. The lists of tags here are its own, so that the splitter's cannot hide a gap.
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { afterAll, expect, it } from 'vitest';
import { splitHtml, splitMarkdown } from '../../src/documents/index.js';
import { seeded } from '../support/index.js';
import { newPage } from './pages.js';

const page = await newPage('about:blank');
await page.setJavaScriptEnabled(false);
await page.setOfflineMode(true);
afterAll(() => page.browserContext().close());

const markdown = new MarkdownIt({ html: true });
const wordsOf = (text) => text.split(/[\s|]+/).filter(Boolean);

/** The words of each page's `innerText`. */
async function shown(pages) {
  const texts = await page.evaluate(
    (sources) =>
      sources.map((source) => {
        document.body.innerHTML = source;
        // biome-ignore lint/performance/useDomNodeTextContent: the rendered text is the referee.
        return document.body.innerText;
      }),
    pages,
  );
  return texts.map(wordsOf);
}

/** Every heading of these pages is an `h2` with text below it, so each comes once, before its passage. */
const wordsOfPassages = (passages) => wordsOf(passages.flatMap(({ headings, text }) => [...headings, text]).join(' '));

async function expectAgreement(split, sources, render = (source) => source) {
  const expected = await shown(sources.map(render));
  for (const [at, source] of sources.entries())
    expect(wordsOfPassages(split(source, { maxLength: 100_000 })), source).toEqual(expected[at]);
}

const INLINE = 'a abbr b bdi cite code del em font i ins kbd label mark q s samp small span strong time tt u var x-tag';
const BLOCK = `address article blockquote center dd dir div dl dt fieldset figcaption figure form hgroup
  legend li listing menu ol p pre search section summary ul`;
/** On a page, these tell its content from what surrounds it. */
const LANDMARKS = 'aside footer header main';
const UNSEEN = 'audio datalist iframe meter noembed noframes progress script style template title video';

const PAGES = [
  ...wordsOf(`${INLINE} ${BLOCK} ${UNSEEN} xmp sub optgroup option`).map((tag) => `a<${tag}>b</${tag}>c`),
  'a<br>b<hr>c<wbr>d<img>e<input>f</br>g</p>h<!-- note -->i',
  'a<details open><summary>b</summary>c</details>d<dialog open>e</dialog>f',
  '<table><caption>a</caption><tr><th><h2>Plan</h2><th>Price<th>Seats<tr><td>Basic<td>10<td>5</table>b',
  '<table><tr><td>a<table><tr><td>b</table>c<td><pre>d</pre>e</table>',
  'a<select><optgroup label="g"><option>b<option>c</select>d',
  'a<svg><title>t</title><desc>d</desc><text>b<tspan>c</tspan></text><foreignObject>e</foreignObject></svg>f',
  'a<math><semantics><mfrac><mn>1</mn><mn>2</mn></mfrac><annotation>tex</annotation></semantics></math>b',
  'On the 1<sup>st</sup>, press <button>Save</button> for H<sub>2</sub>O<sup>[1]</sup> &amp; the <a href="#x">#</a> key',
  'a<![CDATA[b>c<!-- d --!>e<tmp>f<b>g</b>',
];

it('gives the words that Chromium shows for each kind of element', () => expectAgreement(splitHtml, PAGES));

it('gives them for the same elements within Markdown', () =>
  expectAgreement(
    splitMarkdown,
    [
      ...PAGES.map((html) => `<div>${html}</div>`),
      ...wordsOf(`${INLINE} ${BLOCK} ${LANDMARKS} ${UNSEEN}`).map((tag) => `*a*<${tag}>b</${tag}>c`),
      'Ask <help@kiln.example> or <https://kiln.example> about [^a-z], `<b>` and :::80\n\n:::80 is [!ANY] port',
    ],
    (source) => markdown.render(source),
  ));

const word = fc.constantFrom('tea', 'cup', '7', ' ', ' é', '&amp;', '<br>', '<!-- note -->');
const joined = (part) => fc.array(part, { minLength: 1, maxLength: 3 }).map((parts) => parts.join(''));
const within = (tags, content) =>
  fc.tuple(fc.constantFrom(...wordsOf(tags)), content).map(([tag, inner]) => `<${tag}>${inner}</${tag}>`);
const { flow } = fc.letrec((tie) => ({
  phrase: joined(fc.oneof({ maxDepth: 2 }, word, within(INLINE, tie('phrase')), within('script style template', word))),
  flow: joined(
    fc.oneof(
      { maxDepth: 2 },
      tie('phrase'),
      // A browser ignores some tags of a paragraph, an item or a form within another, where the splitter parts the words.
      within(BLOCK.replace(/\b(p|li|dd|dt|form)\b/g, ''), tie('flow')),
      within('p li dd dt form', tie('phrase')),
      within('table', joined(within('tr', joined(within('td th', tie('flow')))))),
      tie('phrase').map((phrase) => `<h2>head${phrase}</h2>below`),
    ),
  ),
}));

it('gives them for generated pages', async () => {
  // The splitter puts neighbouring `code` elements of a listing on lines of their own.
  const pages = fc.sample(flow, seeded(120)).filter((html) => !html.includes('</code><code>'));
  await expectAgreement(splitHtml, pages);
  await expectAgreement(
    splitMarkdown,
    pages.map((html) => `<div>${html}</div>`),
  );
});

it.each([
  ['2<sup>32</sup>', '232', '2^32'],
  ['101<sub>2</sub>', '1012', '101_2'],
  ['<ruby>漢<rt>かん</rt>字<rt>じ</rt></ruby>', '漢かん字じ', '漢字'],
  ['a <script src="a.js"/> b', 'a', 'a b'],
  ['<header>a</header>b<aside>c</aside><footer>d</footer>', 'a b c d', 'b'],
  ['a<main>b</main>', 'a b', 'b'],
  ['a <textarea>b</textarea>', 'a', 'a b'],
])('differs from Chromium on purpose for %s', async (html, theirs, ours) => {
  expect(await shown([html])).toEqual([wordsOf(theirs)]);
  expect(wordsOfPassages(splitHtml(html))).toEqual(wordsOf(ours));
});
