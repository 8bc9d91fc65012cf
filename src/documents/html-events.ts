import { Tokenizer } from 'htmlparser2';

export interface HtmlListener {
  /** `start` and `end` are in the source. Names are in lower case, and a tag such as `<svg/>` also closes. */
  open(name: string, attributes: ReadonlyMap<string, string>, start: number): void;
  close(name: string, end: number): void;
  text(text: string, start: number, end: number): void;
}

/** HTML itself ignores the slash of `<p/>`, but not within these. */
const FOREIGN = ['svg', 'math'];

const ignore = (): void => undefined;

/** Reports tags as they come, balanced or not. The parser that balances them takes quadratic time on deep nesting. */
export function readHtml(html: string, listener: HtmlListener): void {
  let tag = { name: '', start: 0, attributes: new Map<string, string>() };
  let [attribute, value] = ['', ''];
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
      onopentagend: () => listener.open(tag.name, tag.attributes, tag.start),
      onselfclosingtag(end) {
        listener.open(tag.name, tag.attributes, tag.start);
        if (FOREIGN.includes(tag.name)) listener.close(tag.name, end + 1);
      },
      onclosetag: (start, end) => listener.close(nameAt(start, end), Math.min(end + 1, html.length)),
      // At the end of a source that stops within a tag, the tokenizer gives no start.
      ontext: (start, end) => start >= 0 && listener.text(html.slice(start, end), start, end),
      ontextentity: (codePoint, end) =>
        listener.text(String.fromCodePoint(codePoint), html.lastIndexOf('&', end - 1), end),
      oncdata: ignore,
      oncomment: ignore,
      ondeclaration: ignore,
      onprocessinginstruction: ignore,
      onend: ignore,
    },
  );
  tokenizer.write(html);
  tokenizer.end();
}

/** Where the elements start that have a closing tag of their own. */
export function closedElements(html: string): Set<number> {
  const closed = new Set<number>();
  const unclosed = new Map<string, number[]>();
  readHtml(html, {
    open(name, _, start) {
      if (!unclosed.get(name)?.push(start)) unclosed.set(name, [start]);
    },
    close: (name) => closed.add(unclosed.get(name)?.pop() ?? -1),
    text: ignore,
  });
  return closed;
}
