import { checkInteger, checkOptions, wrongOption } from '../api/options/checks.js';
import { type Span, sentencesOf, trimmed } from './sentences.js';

/** A piece of a text, and where it lies. */
export interface TextPassage extends Span {
  /** The text from `start` to `end`. */
  text: string;
}

/** Options of `splitPassages` and its like, in UTF-16 units. */
export interface SplitOptions {
  /** No passage is longer. 1,000 by default. */
  maxLength?: number;
  /** A passage repeats as many whole sentences of the one before as fit in this. 0 by default. */
  overlap?: number;
}

/** Cuts a sentence that is too long between words, or failing that between code points. */
function* piecesOf(text: string, { start, end }: Span, maxLength: number): Generator<Span> {
  for (let from = start; from < end; ) {
    let cut = Math.min(end, from + maxLength);
    if (cut < end) {
      let space = cut;
      while (space > from && !/\s/.test(text[space])) space--;
      cut = space > from ? space : cut - Number((text.codePointAt(cut - 1) as number) > 0xffff);
    }
    const piece = trimmed(text, from, cut);
    if (piece) yield piece;
    from = cut;
    while (from < end && /\s/.test(text[from])) from++;
  }
}

export function checkSplit(text: unknown, options: unknown, call: string): Required<SplitOptions> {
  const given = checkOptions(options, ['maxLength', 'overlap'], call);
  const maxLength = checkInteger(given.maxLength ?? 1000, 'maxLength', 2);
  const overlap = checkInteger(given.overlap ?? 0, 'overlap', 0, maxLength - 1);
  if (typeof text !== 'string') throw wrongOption(`The text of ${call}`, 'a string', text);
  return { maxLength, overlap };
}

/** Splits a text into passages of whole sentences. */
export function splitPassages(text: string, options?: SplitOptions): TextPassage[] {
  const { maxLength, overlap } = checkSplit(text, options, 'splitPassages');
  const pieces = [...sentencesOf(text)].flatMap((sentence) => [...piecesOf(text, sentence, maxLength)]);
  const passages: TextPassage[] = [];
  for (let first = 0, last = 0; last < pieces.length; last++) {
    const { start } = pieces[first];
    while (pieces[last + 1]?.end - start <= maxLength) last++;
    const { end } = pieces[last];
    passages.push({ text: text.slice(start, end), start, end });
    // The overlap gives way, so that the next passage has room for something new.
    const earliest = Math.max(end - overlap, (pieces[last + 1]?.end ?? 0) - maxLength);
    while (first <= last && pieces[first].start < earliest) first++;
  }
  return passages;
}
