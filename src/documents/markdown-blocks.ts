import type { Env } from 'markdown-it';
import { isUnshown } from '../analysis/html/content-filter.js';
import { readHtml } from '../analysis/html/events.js';
import type { AnchorStyle } from './anchor-styles.js';
import { anchorMaker } from './anchors.js';
import { type Block, LONGEST_HEADING } from './blocks.js';
import { frontMatterOf } from './front-matter.js';
import { htmlBlocks, trimCode } from './html-blocks.js';
import { plainText, textOf } from './markdown-inline.js';
import { parser, type Token } from './markdown-parser.js';
import { WHOLE } from './page-furniture.js';

/** As in `{#options}`, `{#options .wide}`, `{: #options }` and `{ .wide }`. The marks make that of MDX into the first. */
const ATTRIBUTES = /\{:?((?: *(?:[#.][^\s{}]+|[\w-]+=(?:"[^"{}]*"|[^\s"{}]+))(?=[ }]))+) *\}$/;

/** `rendered` is a heading's text as a browser has it, with its white space. */
type Heading = Block & { readonly rendered?: string };

/** The parser drops the cells of a row that its header has no column for, as happens after a bar within code. */
function cellsPast(columns: number, row: string, environment: Env): string[] {
  const cells = row.replace(/^[\s>]*\|?/, '').split(/(?<!\\)\|/);
  return cells
    .slice(columns)
    .map((cell) => textOf(parser.parseInline(cell.trim(), environment)[0]))
    .filter(Boolean);
}

function tableText(
  tokens: readonly Token[],
  first: number,
  cellsPastOf: (columns: number, row: Token) => string[],
): { text: string; last: number } {
  const lines: string[] = [];
  let [last, cells, row]: [number, string[], Token] = [first, [], tokens[first]];
  for (; tokens[last].type !== 'table_close'; last++) {
    const token = tokens[last];
    if (token.type === 'tr_open') [cells, row] = [[], token];
    else if (token.type === 'inline') cells.push(textOf(token));
    else if (token.type === 'tr_close') {
      const isHeader = tokens[last + 1].type === 'thead_close';
      const all = isHeader ? cells : [...cells, ...cellsPastOf(cells.length, row)];
      if (all.some(Boolean)) lines.push(all.join(' | ').trim());
    }
  }
  return { text: lines.join('\n'), last };
}

function withAnchors(blocks: readonly Heading[], style: AnchorStyle): Block[] {
  const anchorOf = anchorMaker(
    style,
    blocks.flatMap(({ anchor }) => anchor ?? []),
  );
  return blocks.map(({ rendered, ...block }) =>
    block.kind === 'heading'
      ? { ...block, anchor: block.anchor ?? anchorOf((rendered ?? block.text).slice(0, LONGEST_HEADING)) }
      : block,
  );
}

function headingOf(opening: Token, inline: Token): Omit<Heading, 'start' | 'end'> {
  const text = textOf(inline, opening.tag);
  const children = inline.children ?? [];
  const [mark = '', attributes = ''] =
    (children.at(-1)?.type !== 'code_inline' && ATTRIBUTES.exec(text.slice(-LONGEST_HEADING))) || [];
  const rendered = children.map((token) => (token.type === 'softbreak' ? '\n' : plainText(token))).join('');
  return {
    kind: 'heading',
    level: Number(opening.tag.slice(1)),
    anchor: /(?:^| )#(\S+)/.exec(attributes)?.[1],
    text: text.slice(0, text.length - mark.length).trim(),
    rendered: mark ? rendered.slice(0, rendered.lastIndexOf('{')).trimEnd() : rendered,
  };
}

/** kramdown has a heading's `{: #id }` on the line below. This takes it out of that paragraph. */
function takeIdBelow({ map }: Token, below: Token | undefined): string | undefined {
  const [mark, id] =
    (below?.map?.[0] === map?.[1] && /^\{: *#([^\s{}]+)[^{}\n]*\}$/.exec(below?.children?.[0]?.content ?? '')) || [];
  if (mark) below?.children?.shift();
  return id;
}

/** A hidden element may hold Markdown. This gives, by the token of its start tag, that of its end tag. */
function endsOfHidden(tokens: readonly Token[]): Map<number, number> {
  const ends = new Map<number, number>();
  const opened = new Map<string, number[]>();
  for (const [at, { type, content }] of tokens.entries()) {
    if (type !== 'html_block') continue;
    readHtml(content, {
      open(name, attributes, start) {
        const mark = isUnshown(name, attributes, start) && start === content.indexOf('<') ? at : -1;
        if (!opened.get(name)?.push(mark)) opened.set(name, [mark]);
      },
      close(name) {
        const first = opened.get(name)?.pop() ?? -1;
        if (first >= 0 && first < at) ends.set(first, at);
      },
      text: () => undefined,
    });
  }
  return ends;
}

/** Front matter is left out. */
export function markdownBlocks(source: string, style: AnchorStyle = 'github'): Block[] {
  const skipped = frontMatterOf(source)?.length ?? Number(source.startsWith('\ufeff'));
  const body = source.slice(skipped);
  const lineStarts = [0, ...Array.from(body.matchAll(/\r\n?|\n/g), (found) => found.index + found[0].length)];
  const spanOf = ({ map }: Token): { start: number; end: number } => {
    const [start, end] = (map as number[]).map((line) => lineStarts[line] ?? body.length);
    return { start: skipped + start, end: skipped + start + body.slice(start, end).trimEnd().length };
  };
  const environment: Env = {};
  const tokens = parser.parse(body, environment);
  const hiddenEnds = endsOfHidden(tokens);
  const blocks: Heading[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at];
    if (token.type === 'heading_open') {
      const heading = headingOf(token, tokens[at + 1]);
      blocks.push({ ...heading, anchor: heading.anchor ?? takeIdBelow(token, tokens[at + 4]), ...spanOf(token) });
    } else if (token.type === 'paragraph_open')
      blocks.push({ kind: token.hidden ? 'item' : 'paragraph', text: textOf(tokens[at + 1]), ...spanOf(token) });
    else if (token.type === 'fence' || token.type === 'code_block')
      blocks.push({ kind: 'code', text: trimCode(token.content), ...spanOf(token) });
    else if (token.type === 'table_open') {
      const { text, last } = tableText(tokens, at, (columns, row) =>
        cellsPast(columns, source.slice(spanOf(row).start, spanOf(row).end), environment),
      );
      blocks.push({ kind: 'table', text, ...spanOf(token) });
      at = last;
    } else if (token.type === 'html_block') {
      // Its content lacks the marks of any quotation that it stands in, so its offsets may fall short.
      const { start } = spanOf(token);
      const html = token.content + (hiddenEnds.has(at) ? tokens[hiddenEnds.get(at) as number].content : '');
      for (const block of htmlBlocks(html, WHOLE).blocks)
        blocks.push({ ...block, start: start + block.start, end: start + block.end });
      at = hiddenEnds.get(at) ?? at;
    }
  }
  return withAnchors(blocks, style).filter(({ kind, text }) => text !== '' || kind === 'end');
}
