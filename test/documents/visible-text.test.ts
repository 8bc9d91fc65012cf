import { describe, expect, it } from 'vitest';
import { htmlBlocks } from '../../src/documents/html-blocks.js';
import { splitHtml, splitMarkdown } from '../../src/documents/index.js';

const textOf = (passages) => passages.map(({ text }) => text).join('\n\n');
const outline = (passages) => passages.map(({ headings, text }) => [headings.join(' > '), text]);

describe.each([
  ['HTML', (html) => splitHtml(`<p>So ${html}`)],
  ['a paragraph of Markdown', (html) => splitMarkdown(`So ${html}`)],
  ['a block of HTML in Markdown', (html) => splitMarkdown(`<div>So ${html}</div>`)],
])('in %s', (_, split) => {
  it.each([
    ['2<sup>32</sup> or 10<sup>&minus;3</sup>', '2^32 or 10^−3'],
    ['2<sup><i>n</i>-1</sup> or 2<sup>n</sup>-1', '2^(n-1) or 2^n-1'],
    ['2<sup>2<sup>n</sup></sup> or e<sup>(a+b)</sup>', '2^(2^n) or e^(a+b)'],
    ['x<sup>2</sup>y or <sup>1</sup>Note', 'x^2 y or 1 Note'],
    ['1<sup>st</sup> n<sup>th</sup> XIX<sup>e</sup> M<sup>me</sup> m<sup>e</sup>', '1st nth XIXe Mme m^e'],
    ['in 1990.<sup><a href="#n">5</a></sup> Kiln<sup>[1]</sup> Kiln<sup>®</sup>', 'in 1990.^5 Kiln[1] Kiln®'],
    ['H<sub>2</sub>O or 101<sub>2</sub>', 'H2O or 101_2'],
    ['<ruby>漢<rp>(</rp><rt>かん</rt><rp>)</rp>字<rt>じ</rt></ruby>です', '漢字です'],
    ['<ruby><rb>東<rt>とう<rb>京<rt>きょう</ruby>都', '東京都'],
    ['a<fieldset><legend>b</legend>c</fieldset>d<center>e</center>f', 'a b c d e f'],
    ['a<nav>menu</nav>b<div role="navigation">menu</div>c', 'a b c'],
    ['a<select><option>b<option>c</select>d', 'a b c d'],
    ['a<textarea>b &amp; c</textarea>d', 'a b & c d'],
    ['a<table><tr><td>b<td>c</td><caption>d</caption></table>e', 'a b | c d e'],
    ['a<svg><title>icon</title><desc>icon</desc><text>b</text><text>c</text></svg>d', 'a b c d'],
    ['<math><mn>2</mn><mn>3</mn><annotation>tex</annotation></math>', '2 3'],
    ['a<video src="a.mp4">No video</video> un<wbr>broken</br>b', 'a unbroken b'],
    ['press <button>Save</button>', 'press Save'],
    ['(<button>Yes</button><button>No</button>)<button>Copy</button>', '(Yes No)'],
    ['the <a href="#hash">#</a> sign<a href="#x"> </a>too <a href="#so">¶</a>', 'the # sign too'],
    ...['script src="a.js"', 'Script ', 'title', 'style', 'textarea', 'xmp', 'svg', 'sup', 'button'].map((tag) => [
      `a <${tag}/><b>b</b>`,
      'a b',
    ]),
  ])('%s reads as %s', (html, text) => expect(textOf(split(html)).replace(/\s+/g, ' ')).toBe(`So ${text}`));
});

it.each([
  ['<pre>a<div>b</div><div>c</div>d<button>Copy</button>e</pre>', 'a\nb\nc\nd e'],
  ['<table><tr><td><table><tr><td>a</table>b<td>c</table>d', 'a b | c\n\nd'],
  ['<button aria-expanded="false">Refunds?</button><div>Yes</div>', 'Refunds?\n\nYes'],
  ['<button><div>Menu</div></button><p><button>never closed<p>b', 'never closed\n\nb'],
  ['<p><ruby>漢<rt>never closed<p>a', '漢\n\na'],
  ['<p>2<sup>32<p>a', '2^32\n\na'],
  ['<script src=a.js/><p>a', 'a'],
  ['<script>go()</script/><p>a', 'a'],
  ['<!-- note --!><p>a<![CDATA[ note ><p>b', 'a\n\nb'],
  ['<p>in /<tmp>/ <b>a</b>', 'in // a'],
])('reads the HTML %j', (source, text) => expect(textOf(splitHtml(source))).toBe(text));

it('goes on with a table after a heading in one of its cells', () => {
  const table = '<table><tr><th><h3>Plan</h3><th>Price<th>Seats<tr><td>Basic<td>10<td>5</table><p>a<p>b';
  for (const split of [splitHtml, splitMarkdown])
    expect(outline(split(table))).toEqual([['Plan', 'Price | Seats\nBasic | 10 | 5\n\na\n\nb']]);
});

it('keeps the blocks of a page that is laid out by a table', () => {
  const page = '<table><tr><td><h1>Tea</h1><table><tr><td>a<td>b</table><pre>c\n d</pre></table>';
  expect(outline(splitHtml(page))).toEqual([['Tea', 'a | b\n\nc\n d']]);
});

it.each([
  ['<h2>Tea<div>cup</div></h2>a', 'Tea cup'],
  ['<h2><a href="#tea">#</a> Tea</h2>a', 'Tea'],
  ['<button><h2>Tea</h2></button>a', 'Tea'],
])('reads the heading of %j', (source, heading) => expect(outline(splitHtml(source))).toEqual([[heading, 'a']]));

it('takes no anchor from a button or a drawing', () => {
  const page = '<button><span id="menu">Menu</span></button><h2><svg><path id="icon"/></svg>Tea</h2>a';
  expect(splitHtml(page)).toMatchObject([{ headings: ['Tea'], anchor: '', text: 'a' }]);
});

it("does not take a drawing's title for the page's", () =>
  expect(htmlBlocks('<title>Tea</title><svg><title>icon</title></svg>').title).toBe('Tea'));

it.each([
  ['Ask <help@kiln.example> or <https://kiln.example/a>', 'Ask help@kiln.example or https://kiln.example/a'],
  ['Match [^a-z] or [^0-9]: both', 'Match [^a-z] or [^0-9]: both'],
  ['[^a-z] matches *all\nelse*', '[^a-z] matches all else'],
  ['[^a-z]: anything', '[^a-z]: anything'],
  ['Old[^N]: not \\[^n] or `[^n]` or [^m]\n\n[^n]: Gone.', 'Old: not [^n] or [^n] or [^m]\n\nGone.'],
  ['[A[^1]](a.html) b[^2]\n\n[^1]: One\nmore\n[^2]: Two', 'A b\n\nOne\n\nmore Two'],
  ['::: tip Mind\nHot.\n:::\n\n::::a\n:::b\n\nInner\n\n:::\n::::', 'Mind Hot.\n\nInner'],
  [':::8080 is **any**:::address\n\n::: kiln.fire', ':::8080 is any:::address\n\n::: kiln.fire'],
  ['[!NOTE] stays, as does *this*[!A]', '[!NOTE] stays, as does this[!A]'],
  ['<table>\n\n<tr><td>a</td><td>b</td></tr>\n\n</table>', 'a\n\nb'],
  ['1. | a | b |\n   |-|-|\n   | | | c |', 'a | b\n|  | c'],
  ['Add <script src="a.js"> *here*', 'Add here'],
  ['## `{#if}`', '{#if}'],
])('reads the Markdown %j', (source, text) => expect(textOf(splitMarkdown(source))).toBe(text));

it.each([
  ['<script src="a.js"/>', ''],
  ['<Script />', ''],
  ['<Script\n  src="a.js"\n/>', ''],
  ['<style />', ''],
  ['<textarea />', ''],
  ['<pre />', ''],
  ['<title/>', ''],
  ['<style> is a tag', '\n\n<style> is a tag'],
  ['<title> is a tag', '\n\n<title> is a tag'],
])('reads on as Markdown after the line %j', (line, text) =>
  expect(outline(splitMarkdown(`a\n${line}\n# Tea\n*b*\n\n<script>\n\ngo()\n</script>`))).toEqual([
    ['', `a${text}`],
    ['Tea', 'b'],
  ]),
);

it.each(['2<sup>', '<ruby><rt>', '<button>', '<a href="#">', '<script/>\n', '<pre "\n', '[^a', ':::a\n'])(
  'keeps the text around 10,000 of %j',
  (piece) => {
    for (const split of [splitHtml, splitMarkdown])
      expect(textOf(split(`first\n\n${piece.repeat(10_000)}">"><p>last`))).toMatch(/^first.*last$/s);
  },
);
