// A learnt embedder: a row of values for each stem, and the words that have that stem. See docs/format.md.
import { corrupt } from '../errors.js';
import { firstFailing } from '../platform/bisection.js';
import { byteStringReader, bytesOf, bytesOfByteString } from '../platform/bytes.js';
import type { Steps } from '../scheduling/pacing.js';
import { COPY_STEP, HEAVY_STEP, inSteps } from '../scheduling/steps.js';
import { ROW_STEP } from './format.js';
import { toRow, type VectorSpace } from './vectors.js';

const HEADER_INTEGERS = 4;
/** What a stem weighs in a text, by how often the text has it. Any greater count is as the last. */
export const COUNT_WEIGHTS = Float32Array.from({ length: 256 }, (_, count) => Math.log1p(count));

export const widthOf = (dimension: number): number => Math.ceil(dimension / ROW_STEP) * ROW_STEP;

export interface ModelParts {
  readonly dimension: number;
  /** Byte strings, ascending. */
  readonly words: readonly string[];
  /** By word. */
  readonly rows: ArrayLike<number>;
  /** By row: what its values are multiplied by, and those. */
  readonly weights: Float32Array;
  readonly values: Int8Array;
}

export class WordModel {
  readonly dimension: number;
  readonly wordOffsets: Uint32Array;
  readonly rows: Uint32Array;
  readonly weights: Float32Array;
  readonly values: Int8Array;
  readonly wordBytes: Uint8Array;
  private readonly readWord: (start: number, end: number) => string;

  /** It keeps the bytes, which must start their buffer. `name` is for errors. */
  constructor(
    readonly bytes: Uint8Array,
    name = 'The model',
  ) {
    const { buffer, length } = bytes;
    const [dimension, rowCount, wordCount, letters] = new Uint32Array(
      buffer,
      0,
      Math.min(HEADER_INTEGERS, length >>> 2),
    );
    const valuesAt = 4 * (HEADER_INTEGERS + 2 * wordCount + 1 + rowCount);
    const wordsAt = valuesAt + rowCount * widthOf(dimension);
    if (wordsAt + letters !== length) throw corrupt(name, 'it is not a model');
    this.dimension = dimension;
    this.wordOffsets = new Uint32Array(buffer, 4 * HEADER_INTEGERS, wordCount + 1);
    this.rows = new Uint32Array(buffer, 4 * (HEADER_INTEGERS + wordCount + 1), wordCount);
    this.weights = new Float32Array(buffer, valuesAt - 4 * rowCount, rowCount);
    this.values = new Int8Array(buffer, valuesAt, wordsAt - valuesAt);
    this.wordBytes = bytes.subarray(wordsAt);
    this.readWord = byteStringReader(this.wordBytes);
    const { wordOffsets: offsets, rows, weights } = this;
    let isSound = offsets[wordCount] === letters;
    for (let at = 0; at < wordCount; at++) isSound &&= rows[at] < rowCount && offsets[at] <= offsets[at + 1];
    for (let row = 0; row < rowCount; row++) isSound &&= weights[row] >= 0 && weights[row] < 2 ** 32;
    if (!isSound) throw corrupt(name, 'it is not a model');
  }

  static *of({ dimension, words, rows, weights, values }: ModelParts): Steps<WordModel> {
    const offsets = new Uint32Array(words.length + 1);
    for (let at = 0; at < words.length; at++) offsets[at + 1] = offsets[at] + words[at].length;
    const header = Uint32Array.of(dimension, weights.length, words.length, offsets[words.length]);
    const parts = [header, offsets, Uint32Array.from(rows), weights, values, bytesOfByteString(words.join(''))];
    const bytes = new Uint8Array(parts.reduce((sum, { byteLength }) => sum + byteLength, 0));
    let start = 0;
    for (const part of parts.map(bytesOf)) {
      yield* inSteps(0, part.length, COPY_STEP, (from, to) => bytes.set(part.subarray(from, to), start + from));
      start += part.length;
    }
    return new WordModel(bytes);
  }

  /** A byte string. */
  wordAt(position: number): string {
    return this.readWord(this.wordOffsets[position], this.wordOffsets[position + 1]);
  }

  /** For a byte string. It is -1 if the model lacks the word. */
  rowOf(word: string): number {
    const position = firstFailing(0, this.rows.length, (at) => this.wordAt(at) < word);
    return position < this.rows.length && this.wordAt(position) === word ? this.rows[position] : -1;
  }

  /** The vector of a text, given how often it has each row, in the order of their first words. */
  embed(counts: ReadonlyMap<number, number>, space: VectorSpace): Uint8Array {
    const { values, dimension } = this;
    const sum = new Float32Array(dimension);
    for (const [row, count] of counts) {
      const weight = Math.fround(COUNT_WEIGHTS[Math.min(count, COUNT_WEIGHTS.length - 1)] * this.weights[row]);
      for (let column = 0, at = row * widthOf(dimension); column < dimension; column++)
        sum[column] += Math.fround(weight * values[at + column]);
    }
    return toRow(space, sum);
  }

  /** The model of only the words at some ascending positions, with no row that none of them has. */
  *keeping(positions: readonly number[]): Steps<WordModel> {
    const { dimension } = this;
    const width = widthOf(dimension);
    const [words, rows]: [string[], number[]] = [[], []];
    const renumbered = new Map<number, number>();
    yield* inSteps(0, positions.length, HEAVY_STEP, (from, to) => {
      for (const position of positions.slice(from, to)) {
        const row = this.rows[position];
        if (!renumbered.has(row)) renumbered.set(row, renumbered.size);
        words.push(this.wordAt(position));
        rows.push(renumbered.get(row) as number);
      }
    });
    const [weights, values] = [new Float32Array(renumbered.size), new Int8Array(renumbered.size * width)];
    for (const [old, row] of renumbered) {
      weights[row] = this.weights[old];
      values.set(this.values.subarray(old * width, (old + 1) * width), row * width);
      if (row % HEAVY_STEP === 0) yield;
    }
    return yield* WordModel.of({ dimension, words, rows, weights, values });
  }
}
