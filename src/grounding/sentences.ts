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

let segmenter: Intl.Segmenter | undefined;

function unwrapped(text: string): string {
  return text.replace(WRAP, (lineBreak, at: number) =>
    text[text.lastIndexOf('\n', at - 1) + 1] === '#' ? lineBreak : ' '.repeat(lineBreak.length),
  );
}

function* boundariesOf(text: string): Generator<number> {
  segmenter ??= new Intl.Segmenter('en', { granularity: 'sentence' });
  for (let from = 0; from < text.length; ) {
    const found = Array.from(segmenter.segment(text.slice(from, from + WINDOW)), ({ index }) => from + index).slice(1);
    yield* found.filter((at) => !ABBREVIATION.test(text.slice(Math.max(0, at - 8), at)));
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
  for (const end of boundariesOf(unwrapped(text))) {
    const sentence = trimmed(text, start, end);
    if (sentence) yield sentence;
    start = end;
  }
}
