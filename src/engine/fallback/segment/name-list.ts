// The names of a segment, sorted by how they start. It leads a search straight to the few that are worth reading.
import { EXTRAS, FIRST_WORD, LONG_TOKEN, MAX_FIELDS } from '../../../analysis/constants.js';
import { Growing } from '../../../analysis/growing.js';
import { longToken } from '../../../analysis/tokens.js';
import { countPoints } from '../../../analysis/word-match.js';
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

/** A name's start, and its shape: its field in the high byte, and its number of code points, up to 255, in the low. */
type AddName = (start: number, document: number, shape: number) => void;

function addName(corpus: Corpus, document: number, field: number, first: number, add: AddName): void {
  const units = corpus.tokens.items;
  const signs: number[] = [];
  let length = 0;
  for (let at = first, end = corpus.tokenOffsets[document + 1]; at < end && units[at] >= FIRST_WORD; at++) {
    const word = corpus.wordOfToken(units[at] < LONG_TOKEN ? units[at] : longToken(units[at], units[++at]));
    appendSigns(word, NAME_START_LETTERS, signs);
    length += countPoints(word, word.length);
  }
  add(nameStartOf(signs, 0), document, (field << 8) | Math.min(length, 255));
}

function addNames(corpus: Corpus, document: number, add: AddName): void {
  const units = corpus.tokens.items;
  for (let at = corpus.tokenOffsets[document], end = corpus.tokenOffsets[document + 1], field = 0; at + 1 < end; at++) {
    if (units[at] < MAX_FIELDS) field = units[at];
    if (units[at] >= LONG_TOKEN) at++;
    else if (units[at] < FIRST_WORD && units[at] !== EXTRAS && units[at + 1] >= FIRST_WORD)
      if (startsName(units, at + 1, end)) addName(corpus, document, field, at + 1, add);
  }
}

export function* writeNameList(corpus: Corpus): Steps<Sections> {
  const [starts, lengths, entries] = [0, 1, 2].map(() => new Growing(Uint32Array));
  const add: AddName = (start, document, shape) => {
    starts.push(start);
    lengths.push(shape & 255);
    entries.push((shape << 16) | document);
  };
  yield* corpus.forEachDocument((document) => addNames(corpus, document, add));
  const order = yield* ascendingOrder([lengths.view(), starts.view()]);
  const nameStarts = new Growing(Uint32Array);
  const [nameDocuments, nameShapes] = [new Growing(Uint16Array), new Growing(Uint16Array)];
  yield* inSteps(0, order.length, LIGHT_STEP, (from, to) => {
    for (let at = from; at < to; at++) {
      const start = starts.items[order[at]];
      if (at > MOST_LISTED_NAMES && starts.items[order[at - MOST_LISTED_NAMES - 1]] === start) continue;
      nameStarts.push(start);
      nameDocuments.push(entries.items[order[at]] & 0xffff);
      nameShapes.push(entries.items[order[at]] >>> 16);
    }
  });
  return { nameStarts: nameStarts.view(), nameDocuments: nameDocuments.view(), nameShapes: nameShapes.view() };
}
