import { checkInteger, checkOptions, wrongOption } from '../api/options/checks.js';
import { beforeOpeners, type Span, sentencesOf, trimmed } from './sentences.js';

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

/** So much on each side of a cut is enough for the segmenter's dictionary. */
const CONTEXT = 64;

let segmenter: Intl.Segmenter | undefined;

/** The last place up to `limit` that is between words: at a space, or in a script that has none, by its dictionary. */
function cutBefore(text: string, from: number, limit: number): number {
  let space = limit;
  while (space > from && !/\s/.test(text[space])) space--;
  if (space > from) return space;
  segmenter ??= new Intl.Segmenter('en', { granularity: 'word' });
  const first = Math.max(from, limit - CONTEXT);
  const word = segmenter.segment(text.slice(first, limit + CONTEXT)).containing(limit - first);
  return word?.index ? first + word.index : limit - Number((text.codePointAt(limit - 1) as number) > 0xffff);
}

/** Cuts a sentence that is too long between words, or failing that between code points. */
function* piecesOf(text: string, { start, end }: Span, maxLength: number): Generator<Span> {
  for (let from = start; from < end; ) {
    const cut = from + maxLength < end ? beforeOpeners(text, from, cutBefore(text, from, from + maxLength)) : end;
    const piece = trimmed(text, from, cut);
    if (piece) yield piece;
    from = cut;
    while (from < end && /\s/.test(text[from])) from++;
  }
}

export function checkSplit(
  text: unknown,
  options: unknown,
  call: string,
  others: readonly string[] = [],
): Required<SplitOptions> {
  const given = checkOptions(options, ['maxLength', 'overlap', ...others], call);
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
