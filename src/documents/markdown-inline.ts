// The plain text of a paragraph, a heading or a cell of Markdown.
import type { Token } from './markdown-parser.js';

/** The marks of footnotes, alerts and containers, which CommonMark leaves as text. */
const EXTENSION_MARKS = /\[\^[^\]\s]{1,40}\]:?|^\[![A-Z]+\]|^:::+ ?\w*/g;
const BARE_TAG = /^<([\w-]+)>$/;
const TAG = /^<(\/?)([\w-]+)/;
const LINE_BREAKS = ['br', 'hr', 'p', 'li'];
const NEVER_TEXT = ['script', 'style'];

const tagOf = ({ type, content }: Token): { name: string; closes: boolean } | undefined => {
  const [, slash, name] = (type === 'html_inline' && TAG.exec(content)) || [];
  return name ? { name: name.toLowerCase(), closes: slash === '/' } : undefined;
};

/** Emphasis, link addresses, images and tags go. A bare tag that nothing closes is prose, as in `Promise<Foo>`. */
export function textOf(inline: Token): string {
  const tokens = inline.children ?? [];
  const lastEnds = new Map(tokens.flatMap((token, at) => (tagOf(token)?.closes ? [[tagOf(token)?.name, at]] : [])));
  let text = '';
  let hiddenIn: string | undefined;
  for (const [at, token] of tokens.entries()) {
    const { type, content } = token;
    const tag = tagOf(token);
    const isClosed = tag !== undefined && (lastEnds.get(tag.name) ?? -1) > at;
    if (hiddenIn) hiddenIn = tag?.closes && tag.name === hiddenIn ? undefined : hiddenIn;
    else if (tag && isClosed && !tag.closes && NEVER_TEXT.includes(tag.name)) hiddenIn = tag.name;
    else if (type === 'softbreak' || type === 'hardbreak' || (tag && LINE_BREAKS.includes(tag.name))) text += ' ';
    else if (type === 'code_inline' || (tag && !isClosed && BARE_TAG.test(content))) text += content;
    // An address in angle brackets is its own text.
    else if (type === 'text' && !(tokens[at - 1]?.markup === 'autolink' && tokens[at - 1].nesting === 1))
      text += content.replace(EXTENSION_MARKS, '');
  }
  return text.replace(/\s+/g, ' ').trim();
}
