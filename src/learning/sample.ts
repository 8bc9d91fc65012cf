// The texts to learn from: a random sample of an index's documents, as the rows of their stems.
import { stem as stemOf } from 'porter2';
import { Growing } from '../analysis/growing.js';
import { listBits } from '../engine/bitmap.js';
import { SEGMENT_CAPACITY } from '../engine/format.js';
import type { FieldWeight } from '../engine/query.js';
import { toByteString } from '../platform/bytes.js';
import type { Steps } from '../scheduling/pacing.js';
import { HEAVY_STEP, inSteps, sortedInSteps } from '../scheduling/steps.js';
import { liveBits } from '../storage/segment.js';
import type { Snapshot } from '../storage/snapshot.js';
import type { Random } from './random.js';

const [MOST_DOCUMENTS, MOST_WORDS, MOST_DISTINCT_WORDS] = [2 ** 17, 2 ** 23, 2 ** 19];
/** So that one huge document cannot be most of the sample. */
const MOST_WORDS_OF_ONE = 2 ** 16;
/** A longer document is cut into several texts, whose words have more to do with one another. */
export const LONGEST_TEXT = 512;
/** A stem that one text alone has teaches little, and gets a row only if it is all letters and there are few rows. */
const [MOST_ROWS, FEW_ROWS] = [2 ** 16, 2 ** 15];
const LETTERS = /^[\p{L}\p{M}]+$/u;

export interface Sample {
  /** Each has two rows or more. */
  readonly texts: readonly Uint32Array[];
  /** Byte strings, ascending, and the row of each. */
  readonly words: readonly string[];
  readonly rows: readonly number[];
  /** By row: the square root of the inverse document frequency. */
  readonly rarities: Float32Array;
}

export function* chooseAddresses({ views, size }: Snapshot, random: Random): Steps<number[]> {
  const chosen: number[] = [];
  for (const [position, view] of views.entries()) {
    for (const document of listBits(liveBits(view)))
      if (random.fraction() * size < MOST_DOCUMENTS) chosen.push(position * SEGMENT_CAPACITY + document);
    yield;
  }
  return chosen;
}

/** Texts as the numbers of their words, which go by first appearance. */
function* readTexts(
  snapshot: Snapshot,
  fields: readonly FieldWeight[],
  random: Random,
): Steps<[Uint32Array[], string[]]> {
  const addresses = yield* chooseAddresses(snapshot, random);
  const numbers = new Map<string, number>();
  const [all, ends] = [new Growing(Uint32Array), [0]];
  const next = random.dealer(addresses.length);
  for (let count = 0; count < addresses.length && all.length < MOST_WORDS; count++) {
    const words = snapshot.searcher.wordsAt(addresses[next()], fields).slice(0, MOST_WORDS_OF_ONE);
    const length = Math.ceil(words.length / Math.ceil(words.length / LONGEST_TEXT));
    for (let from = 0; from < words.length; from += length) {
      for (const word of words.slice(from, from + length)) {
        if (!numbers.has(word) && numbers.size < MOST_DISTINCT_WORDS) numbers.set(word, numbers.size);
        const number = numbers.get(word);
        if (number !== undefined) all.push(number);
      }
      ends.push(all.length);
      yield;
    }
  }
  const texts = ends.slice(1).map((end, at) => all.items.subarray(ends[at], end));
  return [texts, [...numbers.keys()]];
}

/** By word, the number of the first word with its stem. A word that is not English is mostly its own stem. */
function* stemsOf(words: readonly string[]): Steps<Uint32Array> {
  const stems = new Uint32Array(words.length);
  const firstWords = new Map<string, number>();
  yield* inSteps(0, words.length, HEAVY_STEP, (from, to) => {
    for (let at = from; at < to; at++) {
      const key = stemOf(words[at]);
      if (!firstWords.has(key)) firstWords.set(key, at);
      stems[at] = firstWords.get(key) as number;
    }
  });
  return stems;
}

/** By stem, how many texts have it. */
function* countTexts(texts: readonly Uint32Array[], stems: Uint32Array): Steps<Uint32Array> {
  const [counts, lastText] = [new Uint32Array(stems.length), new Int32Array(stems.length).fill(-1)];
  yield* inSteps(0, texts.length, 256, (from, to) => {
    for (let text = from; text < to; text++)
      for (const word of texts[text]) {
        if (lastText[stems[word]] !== text) counts[stems[word]]++;
        lastText[stems[word]] = text;
      }
  });
  return counts;
}

export function* sampleOf(snapshot: Snapshot, fields: readonly FieldWeight[], random: Random): Steps<Sample> {
  const [texts, distinct] = yield* readTexts(snapshot, fields, random);
  const bytes: string[] = [];
  yield* inSteps(0, distinct.length, HEAVY_STEP, (from, to) =>
    bytes.push(...distinct.slice(from, to).map(toByteString)),
  );
  const order = yield* sortedInSteps([...bytes.keys()], (a, b) => bytes[a] < bytes[b]);
  const stems = yield* stemsOf(distinct);
  const counts = yield* countTexts(texts, stems);
  const fit: number[] = [];
  yield* inSteps(0, counts.length, 4 * HEAVY_STEP, (from, to) => {
    for (let stem = from; stem < to; stem++)
      if (counts[stem] > 1 || (counts[stem] === 1 && LETTERS.test(distinct[stem]))) fit.push(stem);
  });
  const commonestFirst = yield* sortedInSteps(fit, (a, b) => counts[fit[a]] > counts[fit[b]]);
  const kept = commonestFirst.slice(0, MOST_ROWS).filter((stem, row) => counts[stem] > 1 || row < FEW_ROWS);
  const rowOfStem = new Int32Array(stems.length).fill(-1);
  for (const [row, stem] of kept.entries()) rowOfStem[stem] = row;
  const rowOf = (word: number): number => rowOfStem[stems[word]];

  const asRows: Uint32Array[] = [];
  yield* inSteps(0, texts.length, 256, (from, to) => {
    for (const text of texts.slice(from, to)) {
      let length = 0;
      for (const word of text) if (rowOf(word) >= 0) text[length++] = rowOf(word);
      if (length >= 2) asRows.push(text.subarray(0, length));
    }
  });
  const [words, rows]: [string[], number[]] = [[], []];
  yield* inSteps(0, order.length, 8 * HEAVY_STEP, (from, to) => {
    for (const word of order.slice(from, to)) if (rowOf(word) >= 0) rows[words.push(bytes[word]) - 1] = rowOf(word);
  });
  return {
    texts: asRows,
    words,
    rows,
    rarities: Float32Array.from(kept, (stem) => Math.sqrt(Math.log((texts.length + 1) / (counts[stem] + 0.5)))),
  };
}
