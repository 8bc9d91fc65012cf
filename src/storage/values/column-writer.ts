// Makes a value column from the values of a segment's documents. An _entry_ is one value of one document.
import type { Steps } from '../../scheduling/pacing.js';
import { orderOfNumbers } from '../../scheduling/radix-sort.js';
import { HEAVY_STEP, inSteps, LIGHT_STEP, sortedOrder } from '../../scheduling/steps.js';
import { pointOf } from '../../schema/points.js';
import type { Value, Values } from '../../schema/values.js';
import { type ColumnParts, layOut } from './column-layout.js';
import { writeKeywords } from './keyword-dictionary.js';
import { LongList } from './long-list.js';
import { writeNumbers } from './number-dictionary.js';
import { writePoints } from './point-list.js';
import { invert } from './value-order.js';

/** Repeats of this many keywords are found by hashing, and those of any more by the sort. A large Map stalls as it grows. */
const MOST_HASHED = 16384;

interface Numbered {
  readonly dictionary: ColumnParts;
  /** By entry. */
  readonly ordinals: Uint32Array;
}

/** By document, where its entries start, and then where the last one's end. */
function offsetsOf(documents: readonly Values[]): Uint32Array {
  const offsets = new Uint32Array(documents.length + 1);
  for (let document = 0; document < documents.length; document++) {
    const values = documents[document];
    offsets[document + 1] = offsets[document] + (typeof values === 'object' ? values.length : +(values !== undefined));
  }
  return offsets;
}

function forEachEntry(
  documents: readonly Values[],
  offsets: Uint32Array,
  visit: (value: Value, entry: number) => void,
): Steps<void> {
  let document = 0;
  return inSteps(0, offsets[documents.length], HEAVY_STEP, (from, to) => {
    for (let entry = from; entry < to; entry++) {
      while (offsets[document + 1] <= entry) document++;
      const values = documents[document];
      visit(typeof values === 'object' ? values[entry - offsets[document]] : (values as Value), entry);
    }
  });
}

function* numberNumbers(documents: readonly Values[], offsets: Uint32Array): Steps<Numbered> {
  const numbers = new Float64Array(offsets[documents.length]);
  yield* forEachEntry(documents, offsets, (value, entry) => {
    numbers[entry] = value as number;
  });
  const order = yield* orderOfNumbers(numbers);
  const distinct = new Float64Array(numbers.length);
  const ordinals = new Uint32Array(numbers.length);
  let size = 0;
  yield* inSteps(0, order.length, LIGHT_STEP, (from, to) => {
    for (let at = from; at < to; at++) {
      const number = numbers[order[at]];
      if (size === 0 || number !== distinct[size - 1]) distinct[size++] = number;
      ordinals[order[at]] = size - 1;
    }
  });
  return { dictionary: yield* writeNumbers(distinct.subarray(0, size)), ordinals };
}

function* numberKeywords(documents: readonly Values[], offsets: Uint32Array): Steps<Numbered> {
  const keywords = new LongList<string>();
  const hashed = new Map<Value, number>();
  // Places in `keywords` at first.
  const ordinals = new Uint32Array(offsets[documents.length]);
  yield* forEachEntry(documents, offsets, (keyword, entry) => {
    const known = hashed.get(keyword);
    ordinals[entry] = known ?? keywords.add(keyword as string);
    if (known === undefined && hashed.size < MOST_HASHED) hashed.set(keyword, ordinals[entry]);
  });
  const order = yield* sortedOrder(keywords.length, (a, b) => keywords.at(a) < keywords.at(b));
  const distinct = new LongList<string>();
  const ordinalByPlace = new Uint32Array(keywords.length);
  yield* inSteps(0, order.length, HEAVY_STEP, (from, to) => {
    for (let at = from; at < to; at++) {
      const keyword = keywords.at(order[at]);
      if (at === 0 || keyword !== distinct.at(distinct.length - 1)) distinct.add(keyword);
      ordinalByPlace[order[at]] = distinct.length - 1;
    }
  });
  yield* inSteps(0, ordinals.length, LIGHT_STEP, (from, to) => {
    for (let entry = from; entry < to; entry++) ordinals[entry] = ordinalByPlace[ordinals[entry]];
  });
  return { dictionary: yield* writeKeywords(distinct.length, (ordinal) => distinct.at(ordinal)), ordinals };
}

function* numberPoints(documents: readonly Values[], offsets: Uint32Array): Steps<Numbered> {
  const [lats, lons] = [0, 1].map(() => new Float64Array(offsets[documents.length]));
  yield* forEachEntry(documents, offsets, (value, entry) => {
    ({ lat: lats[entry], lon: lons[entry] } = pointOf(value as string));
  });
  return yield* writePoints(lats, lons);
}

function* finish({ dictionary, ordinals }: Numbered, offsets: Uint32Array): Steps<Uint8Array> {
  const { facts, lists } = yield* invert(dictionary.facts.distinct as number, offsets, ordinals);
  return yield* layOut({ facts: { ...dictionary.facts, ...facts }, lists: { ...dictionary.lists, ...lists } });
}

/** The same values always give the same bytes. */
export function* writeColumn(documents: readonly Values[], holdsPoints = false): Steps<Uint8Array> {
  const offsets = offsetsOf(documents);
  if (holdsPoints) return yield* finish(yield* numberPoints(documents, offsets), offsets);
  const some = documents.find((_, document) => offsets[document + 1] > 0);
  const holdsKeywords = typeof (typeof some === 'object' ? some[0] : some) === 'string';
  return yield* finish(yield* (holdsKeywords ? numberKeywords : numberNumbers)(documents, offsets), offsets);
}

/** The same for values that are sorted and numbered already. `offsets` divide `ordinals` among the documents. */
export function* writeNumberedColumn(
  values: readonly Value[],
  offsets: Uint32Array,
  ordinals: Uint32Array,
): Steps<Uint8Array> {
  const dictionary = yield* typeof values[0] === 'string'
    ? writeKeywords(values.length, (ordinal) => values[ordinal] as string)
    : writeNumbers(new Float64Array(values as number[]));
  return yield* finish({ dictionary, ordinals }, offsets);
}
