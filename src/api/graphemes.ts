// Finds the edges of graphemes, the characters that a reader sees, such as a joined emoji or a letter with its accents.
// `from` is an edge that the caller knows, at or before `at`. The cost is in proportion to the text between the two.

/** Two of these are always two graphemes: the letters of Latin, Greek, Cyrillic, Hebrew, Arabic, kana, Han and Hangul. */
const TWO_PLAIN_UNITS =
  /^[\n -\u02ff\u0370-\u0482\u05d0-\u05ea\u0620-\u064a\u3041-\u3096\u30a1-\u30fc\u4e00-\u9fff\uac00-\ud7a3]{2}$/;
/** In UTF-16 units: how far to read past a position at first. Nearly every grapheme is shorter. */
const LOOKAHEAD = 32;

let segmenter: Intl.Segmenter | undefined;

const isPrintableAscii = (unit: number): boolean => unit >= 0x20 && unit < 0x7f;

const isPlainEdge = (text: string, at: number, from: number): boolean =>
  at <= from ||
  at >= text.length ||
  (isPrintableAscii(text.charCodeAt(at - 1)) && isPrintableAscii(text.charCodeAt(at))) ||
  TWO_PLAIN_UNITS.test(text.slice(at - 1, at + 1));

/** The segmenter gets a slice, since some versions of Node copy its whole input for each answer. */
function graphemeAt(text: string, at: number, from: number): { start: number; end: number } {
  segmenter ??= new Intl.Segmenter('en', { granularity: 'grapheme' });
  for (let to = at + LOOKAHEAD; ; to += to - from) {
    const { index, segment } = segmenter.segment(text.slice(from, to)).containing(at - from) as Intl.SegmentData;
    const start = from + index;
    const end = start + segment.length;
    // An edge is sure only if the whole code point after it was read.
    if (end + 2 <= to) return { start, end };
  }
}

/** The nearest edge at or before `at`. */
export function graphemeStart(text: string, at: number, from = 0): number {
  return isPlainEdge(text, at, from) ? at : graphemeAt(text, at, from).start;
}

/** The nearest edge at or after `at`. */
export function graphemeEnd(text: string, at: number, from = 0): number {
  if (isPlainEdge(text, at, from)) return at;
  const { start, end } = graphemeAt(text, at, from);
  return start === at ? at : end;
}
