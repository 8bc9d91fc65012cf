/** A stretch of a text, in UTF-16 units, end exclusive. */
export interface Span {
  /** The UTF-16 offset of its first character. */
  start: number;
  /** The offset after its last. */
  end: number;
}

/** Node 20's segmenter copies its whole input for each sentence, so it gets this much at a time. */
const WINDOW = 4096;
/** A line break inside a paragraph: not a blank line, nor one after a heading or before an item of a list or table. */
const WRAP = /(?<=[^\r\n])\r?\n(?![ \t]*(?:[\r\n#>|]|[-*+•] |\d+[.)] ))/g;
/** Titles and initials, after whose full stop the segmenter would start a sentence. */
const ABBREVIATION = /(?:^|[\s(])(?:Mr|Mrs|Ms|Dr|Prof|St|Fig|No|vs|e\.g|i\.e|\p{Lu})\. $/u;

/** The full stop of an ordinal, as in `am 3. Oktober`: after an article or a preposition, or before a month. */
const ORDINAL =
  /(?<=(?:^|[\s(])(?:[ai]m|[vz]u[mr]|vom|beim|de[mnrs]|d(?:ie|as)|ab|bis|seit) \d{1,3}\. )|(?<=(?:^|[^\d.])[0-3]?\d\. )(?:Jan|Jän|Feb|Mär|Apr|Mai|Ju[nl]i|Aug|Sep|Okt|Nov|Dez|Jahrhundert)/iy;
const OPENER = /[\p{Ps}\p{Pi}¿¡]/u;

let segmenter: Intl.Segmenter | undefined;

function unwrapped(text: string): string {
  return text.replace(WRAP, (lineBreak, at: number) =>
    text[text.lastIndexOf('\n', at - 1) + 1] === '#' ? lineBreak : ' '.repeat(lineBreak.length),
  );
}

/** Moves a cut back before the opening brackets that it follows, unless nothing after `from` would be left. */
export function beforeOpeners(text: string, from: number, cut: number): number {
  let moved = cut;
  for (let at = cut - 1; at > from && cut - at < 16 && (OPENER.test(text[at]) || /\s/.test(text[at])); at--)
    // German closes a quotation with the mark that English opens one with.
    if (/\p{Ps}/u.test(text[at]) || (OPENER.test(text[at]) && /[\s。！？]/.test(text[at - 1]))) moved = at;
  return moved;
}

function endsSentence(text: string, at: number): boolean {
  ORDINAL.lastIndex = at;
  return !ABBREVIATION.test(text.slice(Math.max(0, at - 8), at)) && !ORDINAL.test(text);
}

function* boundariesOf(text: string): Generator<number> {
  segmenter ??= new Intl.Segmenter('en', { granularity: 'sentence' });
  for (let from = 0; from < text.length; ) {
    const found = Array.from(segmenter.segment(text.slice(from, from + WINDOW)), ({ index }) => from + index).slice(1);
    yield* found.filter((at) => endsSentence(text, at));
    from = from + WINDOW >= text.length ? text.length : (found.at(-1) ?? from + WINDOW / 2);
  }
  yield text.length;
}

/** The span without the white space at its ends, or undefined if that is all of it. */
export function trimmed(text: string, start: number, end: number): Span | undefined {
  const part = text.slice(start, end);
  const length = part.trim().length;
  const first = end - part.trimStart().length;
  return length > 0 ? { start: first, end: first + length } : undefined;
}

/** The sentences of a text, by Unicode's rules. Lines that were only wrapped stay together. */
export function* sentencesOf(text: string): Generator<Span> {
  let start = 0;
  for (const boundary of boundariesOf(unwrapped(text))) {
    const end = boundary < text.length ? beforeOpeners(text, start, boundary) : boundary;
    const sentence = trimmed(text, start, end);
    if (sentence) yield sentence;
    start = end;
  }
}
