import { Tokenizer } from 'htmlparser2';
import { ENDED_BY, VOID } from './tags.js';

export interface HtmlListener {
  /** `start` and `end` are in the source. Names are in lower case, and a self-closed tag such as `<script/>` also closes. */
  open(name: string, attributes: ReadonlyMap<string, string>, start: number): void;
  close(name: string, end: number): void;
  text(text: string, start: number, end: number): void;
}

/**
 * Markup that the tokenizer would read on past, and a stand-in of the same length that it reads rightly. Only the
 * tokenizer sees the stand-in, since names and text are cut from the source.
 */
const MISREAD: readonly (readonly [RegExp, string])[] = [
  // It takes this for `<xmp>`.
  [/<tmp\b/gi, '<ump'],
  // In HTML this ends at the first `>`.
  [/<!\[CDATA\[/g, '<!-CDATA['],
  // These also end a comment and an end tag.
  [/--!>/g, '--->'],
  [/\/>(?<=<\/\w+\/>)/g, ' >'],
  // It takes the slash of `<script src=a.js/>` for part of the value.
  [/(<script\s[^<>]*[^\s"'<>=])[^\s"'<>=]\/>/gi, '$1 />'],
];

const ignore = (): void => undefined;

/** The tokenizer leaves the entities of a `textarea` as they are written. */
function decoded(raw: string): string {
  let text = '';
  readHtml(raw.replaceAll('<', '&lt;'), { open: ignore, close: ignore, text: (part) => (text += part) });
  return text;
}

/** Reports tags as they come, balanced or not. The parser that balances them takes quadratic time on deep nesting. */
export function readHtml(html: string, listener: HtmlListener): void {
  let tag = { name: '', start: 0, attributes: new Map<string, string>() };
  let [attribute, value] = ['', ''];
  let textareaStart = -1;
  const nameAt = (start: number, end: number): string => html.slice(start, end).toLowerCase();
  const tokenizer = new Tokenizer(
    {},
    {
      onopentagname(start, end) {
        tag = { name: nameAt(start, end), start: start - 1, attributes: new Map() };
      },
      onattribname(start, end) {
        [attribute, value] = [nameAt(start, end), ''];
      },
      onattribdata(start, end) {
        value += html.slice(start, end);
      },
      onattribentity(codePoint) {
        value += String.fromCodePoint(codePoint);
      },
      onattribend: () => tag.attributes.set(attribute, value),
      onopentagend(end) {
        if (tag.name === 'textarea') textareaStart = end + 1;
        listener.open(tag.name, tag.attributes, tag.start);
      },
      onselfclosingtag(end) {
        listener.open(tag.name, tag.attributes, tag.start);
        listener.close(tag.name, end + 1);
      },
      onclosetag: (start, end) => listener.close(nameAt(start, end), Math.min(end + 1, html.length)),
      ontext(start, end) {
        // At the end of a source that stops within a tag, the tokenizer gives no start.
        if (start < 0) return;
        const text = html.slice(start, end);
        listener.text(start === textareaStart ? decoded(text) : text, start, end);
      },
      ontextentity: (codePoint, end) =>
        listener.text(String.fromCodePoint(codePoint), html.lastIndexOf('&', end - 1), end),
      oncdata: ignore,
      oncomment: ignore,
      ondeclaration: ignore,
      onprocessinginstruction: ignore,
      onend: ignore,
    },
  );
  tokenizer.write(MISREAD.reduce((source, [markup, standIn]) => source.replace(markup, standIn), html));
  tokenizer.end();
}

/** Reads a page once, for any number of listeners. */
export function recorded(html: string): (listener: HtmlListener) => void {
  const events: ((listener: HtmlListener) => void)[] = [];
  readHtml(html, {
    open: (name, attributes, start) => events.push((listener) => listener.open(name, attributes, start)),
    close: (name, end) => events.push((listener) => listener.close(name, end)),
    text: (text, start, end) => events.push((listener) => listener.text(text, start, end)),
  });
  return (listener) => {
    for (const event of events) event(listener);
  };
}

/** By where each element starts, where it ends. One that needs an end tag, and has none, is missing. */
export function elementEnds(length: number, read: (listener: HtmlListener) => void): Map<number, number> {
  const ends = new Map<number, number>();
  const open: { name: string; start: number }[] = [];
  const unclosed = new Map<string, number[]>();
  const endInnermost = (at: number): void => {
    const { name, start } = open.pop() as (typeof open)[0];
    if (ENDED_BY.has(name) && !ends.has(start)) ends.set(unclosed.get(name)?.pop() as number, at);
  };
  read({
    open(name, _, start) {
      while (ENDED_BY.get(open.at(-1)?.name ?? '')?.has(name)) endInnermost(start);
      if (!VOID.has(name)) open.push({ name, start });
      if (!unclosed.get(name)?.push(start)) unclosed.set(name, [start]);
    },
    close(name, end) {
      const start = unclosed.get(name)?.pop();
      if (start === undefined) return;
      ends.set(start, end);
      while (!VOID.has(name) && (open.at(-1)?.start ?? -1) >= start) endInnermost(end);
    },
    text: ignore,
  });
  while (open.length > 0) endInnermost(length);
  return ends;
}
