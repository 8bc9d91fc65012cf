import { Tokenizer } from 'htmlparser2';
import { ENDED_BY, VOID } from './tags.js';

/** A tag has few, and a list is far quicker to make than a map. Of two with one name, the first counts. */
export class Attributes {
  /** Names and values by turns. */
  constructor(private readonly items: readonly string[]) {}

  get(name: string): string | undefined {
    const { items } = this;
    for (let at = 0; at < items.length; at += 2) if (items[at] === name) return items[at + 1];
    return undefined;
  }

  has(name: string): boolean {
    return this.get(name) !== undefined;
  }
}

export const NO_ATTRIBUTES = new Attributes([]);

export interface HtmlListener {
  /** `start` and `end` are in the source. Names are in lower case, and a self-closed tag such as `<script/>` also closes. */
  open(name: string, attributes: Attributes, start: number): void;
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

const [NAME_SLOTS, LONGEST_KEPT_NAME] = [512, 12];
const keptNames: string[] = Array(NAME_SLOTS).fill('');

/** In lower case. A page has few names, and one string for each is quick to compare and to look up. */
function nameIn(html: string, start: number, end: number): string {
  if (end - start > LONGEST_KEPT_NAME) return html.slice(start, end).toLowerCase();
  let hash = 0;
  for (let at = start; at < end; at++) hash = (hash * 31 + html.charCodeAt(at)) % NAME_SLOTS;
  const kept = keptNames[hash];
  let same = 0;
  while (same < kept.length && kept.charCodeAt(same) === html.charCodeAt(start + same)) same++;
  if (same === kept.length && same === end - start) return kept;
  // V8 has one copy of a string that is a key, which the names in this code are too.
  [keptNames[hash]] = Object.keys({ [html.slice(start, end).toLowerCase()]: 0 });
  return keptNames[hash];
}

const ignore = (): void => undefined;

/** The tokenizer leaves the entities of a `textarea` as they are written. */
function decoded(raw: string): string {
  let text = '';
  readHtml(raw.replaceAll('<', '&lt;'), { open: ignore, close: ignore, text: (part) => (text += part) });
  return text;
}

/** Reports tags as they come, balanced or not. The parser that balances them takes quadratic time on deep nesting. */
export function readHtml(html: string, listener: HtmlListener): void {
  let [tagName, tagStart, attribute, value] = ['', 0, '', ''];
  let items: string[] | undefined;
  const openTag = (): void => listener.open(tagName, items ? new Attributes(items) : NO_ATTRIBUTES, tagStart);
  let textareaStart = -1;
  const nameAt = (start: number, end: number): string => nameIn(html, start, end);
  const tokenizer = new Tokenizer(
    {},
    {
      onopentagname(start, end) {
        tagName = nameAt(start, end);
        tagStart = start - 1;
        items = undefined;
      },
      onattribname(start, end) {
        attribute = nameAt(start, end);
        value = '';
      },
      onattribdata(start, end) {
        value += html.slice(start, end);
      },
      onattribentity(codePoint) {
        value += String.fromCodePoint(codePoint);
      },
      onattribend() {
        if (!items?.push(attribute, value)) items = [attribute, value];
      },
      onopentagend(end) {
        if (tagName === 'textarea') textareaStart = end + 1;
        openTag();
      },
      onselfclosingtag(end) {
        openTag();
        listener.close(tagName, end + 1);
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
  // For each event: a name or a text, its attributes or else its end, and its start. An end tag has no start.
  const [strings, details, starts]: [string[], (Attributes | number)[], number[]] = [[], [], []];
  const record = (string: string, detail: Attributes | number, start: number): void => {
    strings.push(string);
    details.push(detail);
    starts.push(start);
  };
  readHtml(html, {
    open: record,
    close: (name, end) => record(name, end, -1),
    text: (text, start, end) => record(text, end, start),
  });
  return (listener) => {
    for (let at = 0; at < strings.length; at++) {
      const detail = details[at];
      if (typeof detail !== 'number') listener.open(strings[at], detail, starts[at]);
      else if (starts[at] < 0) listener.close(strings[at], detail);
      else listener.text(strings[at], starts[at], detail);
    }
  };
}

/** By where each element starts, where it ends. That is 0 for one that needs an end tag, and has none. */
export function elementEnds(length: number, read: (listener: HtmlListener) => void): Uint32Array {
  const ends = new Uint32Array(length);
  const open: { name: string; start: number }[] = [];
  const unclosed = new Map<string, number[]>();
  const endInnermost = (at: number): void => {
    const { name, start } = open.pop() as (typeof open)[0];
    if (ENDED_BY.has(name) && ends[start] === 0) ends[unclosed.get(name)?.pop() as number] = at;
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
      ends[start] = end;
      while (!VOID.has(name) && (open.at(-1)?.start ?? -1) >= start) endInnermost(end);
    },
    text: ignore,
  });
  while (open.length > 0) endInnermost(length);
  return ends;
}
