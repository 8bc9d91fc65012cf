// The plain text of a paragraph, a heading or a cell of Markdown.
import escapeHtml from 'escape-html';
import { CONTAINED, CONTAINERS, RAW_TEXT, UNPAIRED } from '../analysis/html/tags.js';
import { collapsed, htmlBlocks } from './html-blocks.js';
import type { Token } from './markdown-parser.js';
import { WHOLE } from './page-furniture.js';

const BARE_TAG = /^<[\w-]+>$/;
const TAG = /^<(\/?)([\w-]+)/;

const isHtml = ({ type }: Token): boolean => type === 'html_inline';

function tagOf(token: Token): { name: string; closes: boolean } | undefined {
  const [, slash, name] = (isHtml(token) && TAG.exec(token.content)) || [];
  return name ? { name: name.toLowerCase(), closes: slash === '/' } : undefined;
}

export function plainText({ type, content }: Token): string {
  if (type === 'softbreak' || type === 'hardbreak') return ' ';
  return type === 'text' || type === 'code_inline' ? content : '';
}

/** A bare tag that nothing closes is prose, as in `Promise<Foo>`. No tag that is left open may swallow the rest. */
function asHtml(tokens: readonly Token[]): string {
  const tags = tokens.map(tagOf);
  const lastEnds = new Map(tags.flatMap((tag, at) => (tag?.closes ? [[tag.name, at]] : [])));
  const endsAfter = (name: string, at: number): boolean => (lastEnds.get(name) ?? -1) > at;
  const isComplete = (name: string, at: number): boolean =>
    endsAfter(name, at) ||
    UNPAIRED.has(name) ||
    (CONTAINED.has(name) && [...CONTAINERS].some((container) => endsAfter(container, at)));
  return tokens
    .map((token, at) => {
      const tag = tags[at];
      if (!tag) return escapeHtml(plainText(token));
      if (tag.closes || isComplete(tag.name, at)) return token.content;
      if (BARE_TAG.test(token.content)) return escapeHtml(token.content);
      return RAW_TEXT.has(tag.name) ? '' : token.content;
    })
    .join('');
}

/** Emphasis, link addresses and images go. Tags do what they would in a page, within an element of the given name. */
export function textOf(inline: Token, element = 'p'): string {
  const tokens = inline.children ?? [];
  if (!tokens.some(isHtml)) return collapsed(tokens.map(plainText).join(''));
  const { blocks } = htmlBlocks(`<${element}>${asHtml(tokens)}`, WHOLE);
  return collapsed(blocks.map(({ text }) => text).join(' '));
}
