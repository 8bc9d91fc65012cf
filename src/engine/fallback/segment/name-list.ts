// The names of a segment, sorted by how they start. It leads a search straight to the few that are worth reading.
import { EXTRAS, FIRST_WORD, LONG_TOKEN } from '../../../analysis/constants.js';
import { Growing } from '../../../analysis/growing.js';
import { longToken } from '../../../analysis/tokens.js';
import type { Steps } from '../../../scheduling/pacing.js';
import { ascendingOrder } from '../../../scheduling/radix-sort.js';
import { inSteps, LIGHT_STEP } from '../../../scheduling/steps.js';
import { MOST_LISTED_NAMES, NAME_START_LETTERS } from '../../format.js';
import { type Corpus, startsName } from './corpus.js';
import type { Sections } from './sections.js';

const SPACE = 0x20;

/** Appends the low four bits of each code point but a space, until there are `most`. `text` is a byte string. */
export function appendSigns(text: string, most: number, signs: number[]): void {
  for (let at = 0; at < text.length && signs.length < most; at++) {
    const endsPoint = at + 1 === text.length || (text.charCodeAt(at + 1) & 0xc0) !== 0x80;
    if (endsPoint && text.charCodeAt(at) !== SPACE) signs.push(text.charCodeAt(at) & 15);
  }
}

/** The first signs as one integer that orders as they do. `padding` stands in for any that are missing. */
export function nameStartOf(signs: readonly number[], padding: number): number {
  let start = 0;
  for (let at = 0; at < NAME_START_LETTERS; at++) start = (start << 4) | (at < signs.length ? signs[at] : padding);
  return start >>> 0;
}

function startOfText(corpus: Corpus, first: number, end: number): number {
  const units = corpus.tokens.items;
  const signs: number[] = [];
  for (let at = first; at < end && units[at] >= FIRST_WORD && signs.length < NAME_START_LETTERS; at++) {
    const token = units[at] < LONG_TOKEN ? units[at] : longToken(units[at], units[++at]);
    appendSigns(corpus.wordOfToken(token), NAME_START_LETTERS, signs);
  }
  return nameStartOf(signs, 0);
}

function addStarts(corpus: Corpus, document: number, add: (start: number, document: number) => void): void {
  const units = corpus.tokens.items;
  for (let at = corpus.tokenOffsets[document], end = corpus.tokenOffsets[document + 1]; at + 1 < end; at++) {
    if (units[at] >= LONG_TOKEN) at++;
    else if (units[at] < FIRST_WORD && units[at] !== EXTRAS && units[at + 1] >= FIRST_WORD)
      if (startsName(units, at + 1, end)) add(startOfText(corpus, at + 1, end), document);
  }
}

export function* writeNameList(corpus: Corpus): Steps<Sections> {
  const [starts, documents] = [new Growing(Uint32Array), new Growing(Uint16Array)];
  const add = (start: number, document: number): void => {
    starts.push(start);
    documents.push(document);
  };
  yield* corpus.forEachDocument((document) => addStarts(corpus, document, add));
  const order = yield* ascendingOrder([starts.view()]);
  const [nameStarts, nameDocuments] = [new Growing(Uint32Array), new Growing(Uint16Array)];
  yield* inSteps(0, order.length, LIGHT_STEP, (from, to) => {
    for (let at = from; at < to; at++) {
      const start = starts.items[order[at]];
      if (at > MOST_LISTED_NAMES && starts.items[order[at - MOST_LISTED_NAMES - 1]] === start) continue;
      nameStarts.push(start);
      nameDocuments.push(documents.items[order[at]]);
    }
  });
  return { nameStarts: nameStarts.view(), nameDocuments: nameDocuments.view() };
}
