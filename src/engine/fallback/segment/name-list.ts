// The names of a segment, sorted by how they start. It leads a search straight to the few that are worth reading.
import { EXTRAS, FIRST_WORD, LONG_TOKEN, MAX_FIELDS } from '../../../analysis/constants.js';
import { Growing } from '../../../analysis/growing.js';
import { longToken } from '../../../analysis/tokens.js';
import type { Steps } from '../../../scheduling/pacing.js';
import { ascendingOrder } from '../../../scheduling/radix-sort.js';
import { HEAVY_STEP, inSteps } from '../../../scheduling/steps.js';
import { MOST_LISTED_NAMES, NAME_START_LETTERS } from '../../format.js';
import { type Corpus, startsName } from './corpus.js';
import type { Sections } from './sections.js';

export const OUTLINE_LETTERS = 2 * NAME_START_LETTERS;
export const LONGEST_OUTLINE = 255;
const HASH_BITS = 12;

/** What the name list knows of a name. */
export class Outline {
  /** The low four bits of each of its first code points, with the first highest. */
  start = 0;
  tail = 0;
  /** A bit for each of those that ends a word, with the first lowest. */
  ends = 0;
  /** In code points. */
  length = 0;

  /** `word` is a byte string. */
  append(word: string): void {
    for (let at = 0; at < word.length; at++) {
      if ((word.charCodeAt(at + 1) & 0xc0) === 0x80) continue;
      // A shift counts modulo 32.
      const sign = (word.charCodeAt(at) & 15) << (-4 * ++this.length);
      if (this.length <= NAME_START_LETTERS) this.start |= sign;
      else if (this.length <= OUTLINE_LETTERS) this.tail |= sign;
    }
    if (this.length <= OUTLINE_LETTERS) this.ends |= 1 << (this.length - 1);
  }

  signAt(position: number): number {
    return ((position < NAME_START_LETTERS ? this.start : this.tail) >>> (28 - 4 * position)) & 15;
  }

  shapeIn(field: number): number {
    return (this.ends << 16) | (field << 8) | Math.min(this.length, LONGEST_OUTLINE);
  }

  /** Becomes that of an entry of a list. */
  load(start: number, tail: number, shape: number): void {
    this.start = start;
    this.tail = tail;
    this.ends = shape >>> 16;
    this.length = shape & 255;
  }
}

export const fieldOfShape = (shape: number): number => (shape >>> 8) & 255;

type AddName = (outline: Outline, document: number, field: number) => void;

function addName(corpus: Corpus, document: number, field: number, first: number, add: AddName): void {
  const units = corpus.tokens.items;
  const outline = new Outline();
  for (let at = first, end = corpus.tokenOffsets[document + 1]; at < end && units[at] >= FIRST_WORD; at++)
    outline.append(corpus.wordOfToken(units[at] < LONG_TOKEN ? units[at] : longToken(units[at], units[++at])));
  add(outline, document, field);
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
  const [starts, tails, shapes, documents, hashes] = [0, 1, 2, 3, 4].map(() => new Growing(Uint32Array));
  const add: AddName = (outline, document, field) => {
    const shape = outline.shapeIn(field);
    starts.push(outline.start);
    tails.push(outline.tail);
    shapes.push(shape);
    documents.push(document);
    hashes.push((Math.imul(outline.tail, 0x9e3779b1) + Math.imul(shape, 0x85ebca6b)) >>> (32 - HASH_BITS));
  };
  yield* corpus.forEachDocument((document) => addNames(corpus, document, add));
  // The hash brings together those that look alike.
  const order = yield* ascendingOrder([hashes.view(), starts.view()]);
  const looks = [starts, tails, shapes];
  const listed = looks.map(() => new Growing(Uint32Array));
  const nameDocuments = new Growing(Uint16Array);
  let repeats = 0;
  yield* inSteps(0, order.length, HEAVY_STEP, (from, to) => {
    for (let at = from; at < to; at++) {
      repeats = at > 0 && looks.every(({ items }) => items[order[at]] === items[order[at - 1]]) ? repeats + 1 : 0;
      if (repeats > MOST_LISTED_NAMES) continue;
      for (let part = 0; part < looks.length; part++) listed[part].push(looks[part].items[order[at]]);
      nameDocuments.push(documents.items[order[at]]);
    }
  });
  const [nameStarts, nameTails, nameShapes] = listed.map((part) => part.view());
  return { nameStarts, nameTails, nameShapes, nameDocuments: nameDocuments.view() };
}
