// Trains a table of rows so that the sum of a query's rows is nearest to that of its answer. The loss is the cross-entropy
// of a softmax over the cosines of a batch, and the optimiser is Adagrad, with one rate for each row.
import type { Engine } from '../engine/engine.js';
import type { Terms } from '../engine/row-sums.js';
import { WordModel, widthOf } from '../engine/word-model.js';
import type { Steps } from '../scheduling/pacing.js';
import { inSteps } from '../scheduling/steps.js';
import { Bags, type Batch } from './batch.js';
import { normalise, Scratch, throughNormalisation, transposed, transposedTerms } from './matrices.js';
import type { Random } from './random.js';
import type { Sample } from './sample.js';

const TEMPERATURE = 0.25;
const RATE = 0.15;
/** The values start evenly spread over so wide a range. */
const FIRST_SPREAD = 0.35;
/** Multiplications between two chances to pause, as the TypeScript engine makes them. */
const WORK_PER_STEP = 2 ** 20;
const ROWS_PER_STEP = 512;

export class Trainer {
  readonly width: number;
  readonly batch: Batch;
  private readonly table: Float32Array;
  /** By row, the sum of its squared gradients so far. */
  private readonly squares: Float32Array;
  private readonly scratch = new Scratch();

  constructor(
    private readonly engine: Engine,
    readonly sample: Sample,
    readonly dimension: number,
  ) {
    const { rarities } = sample;
    this.width = widthOf(dimension);
    this.table = new Float32Array(rarities.length * this.width);
    this.squares = new Float32Array(rarities.length);
    this.batch = { queries: new Bags(rarities), answers: new Bags(rarities), targets: [], placed: new Map() };
  }

  /** Random rows are nearly at right angles, so a start from them already matches words with themselves. */
  randomise(random: Random): Steps<void> {
    const { table, width, dimension } = this;
    return inSteps(0, this.squares.length, ROWS_PER_STEP, (from, to) => {
      for (let row = from; row < to; row++)
        for (let at = 0; at < dimension; at++) table[row * width + at] = FIRST_SPREAD * (random.fraction() - 0.5);
    });
  }

  /** Learns from the batch, and empties it. */
  *step(): Steps<void> {
    const { batch, width, scratch } = this;
    scratch.reset();
    const [queries, answers] = [batch.queries.terms, batch.answers.terms];
    const [queryCount, answerCount] = [batch.queries.size, batch.answers.size];
    // The queries' vectors and then the answers', in one array, and likewise their gradients.
    const [vectors, gradients] = [0, 1].map(() => scratch.floats((queryCount + answerCount) * width));
    const split = (both: Float32Array): Float32Array[] => [
      both.subarray(0, queryCount * width),
      both.subarray(queryCount * width),
    ];
    const [[asked, answered], [ofQueries, ofAnswers]] = [split(vectors), split(gradients)];
    yield* this.multiply(queries, this.table, width, asked);
    yield* this.multiply(answers, this.table, width, answered);
    const lengths = normalise(vectors, width);

    const errors = yield* this.cosines(asked, answered);
    const stride = widthOf(answerCount);
    yield* inSteps(0, queryCount, 64, (from, to) => this.toErrors(errors, stride, from, to));
    yield* this.multiply(scratch.dense(errors, queryCount, stride, answerCount), answered, width, ofQueries);
    const byAnswer = transposed(errors, queryCount, stride, queryCount, scratch);
    yield* this.multiply(scratch.dense(byAnswer, answerCount, queryCount, queryCount), asked, width, ofAnswers);
    throughNormalisation(gradients, vectors, lengths, width);
    yield;
    yield* this.descend([queries, answers], gradients);
    batch.queries.clear();
    batch.answers.clear();
    batch.targets.length = 0;
    batch.placed.clear();
  }

  /** The vectors of some texts, at unit length. */
  *embed(bags: Bags): Steps<Float32Array> {
    const vectors = new Float32Array(bags.size * this.width);
    yield* this.multiply(bags.terms, this.table, this.width, vectors);
    normalise(vectors, this.width);
    return vectors;
  }

  /** A row for each query, of `widthOf` the number of answers. It lasts until the next step. */
  *cosines(queries: Float32Array, answers: Float32Array): Steps<Float32Array> {
    const { width, scratch } = this;
    const [count, stride] = [queries.length / width, widthOf(answers.length / width)];
    const cosines = scratch.floats(count * stride);
    yield;
    const columns = transposed(answers, answers.length / width, width, stride, scratch);
    yield* this.multiply(scratch.dense(queries, count, width, width), columns, stride, cosines);
    return cosines;
  }

  /** With a byte for each value. */
  *toModel(): Steps<WordModel> {
    const { table, width, dimension } = this;
    const { words, rows, rarities } = this.sample;
    const [weights, values] = [new Float32Array(rarities.length), new Int8Array(table.length)];
    yield* inSteps(0, rarities.length, ROWS_PER_STEP, (from, to) => {
      for (let row = from; row < to; row++) {
        const own = table.subarray(row * width, (row + 1) * width);
        const unit = own.reduce((most, value) => Math.max(most, Math.abs(value)), Number.MIN_VALUE) / 127;
        weights[row] = unit * rarities[row];
        for (let at = 0; at < width; at++) values[row * width + at] = Math.round(own[at] / unit);
      }
    });
    return yield* WordModel.of({ dimension, words, rows, weights, values });
  }

  private *multiply(terms: Terms, table: Float32Array, width: number, sums: Float32Array): Steps<void> {
    const { starts, rows, weights } = terms;
    const product = { starts, rows, weights, table, width, sums };
    for (let first = 0, end = 0; end < starts.length - 1; first = end) {
      while (end < starts.length - 1 && (starts[end] - starts[first]) * width < WORK_PER_STEP) end++;
      this.engine.sumRows(product, first, end);
      yield;
    }
  }

  /** Turns some queries' cosines into the gradients of the loss: each answer's probability, less its share. */
  private toErrors(cosines: Float32Array, stride: number, from: number, to: number): void {
    const { answers, targets } = this.batch;
    const { size } = answers;
    for (let query = from; query < to; query++) {
      const [start, end] = [query * stride, query * stride + size];
      let total = 0;
      for (let at = start; at < end; at++) {
        cosines[at] = Math.exp(cosines[at] / TEMPERATURE);
        total += cosines[at];
      }
      for (let at = start; at < end; at++) cosines[at] /= total;
      cosines.fill(0, end, start + stride);
      for (const [answer, share] of targets[query]) cosines[start + answer] -= share;
    }
  }

  /** Hands each text's gradient on to its rows, and moves those. */
  private *descend(texts: readonly Terms[], gradients: Float32Array): Steps<void> {
    const { table, width, squares, dimension, scratch } = this;
    const { used, terms } = transposedTerms(texts, squares.length, scratch);
    const sums = scratch.floats(ROWS_PER_STEP * width);
    for (let first = 0; first < used.length; first += ROWS_PER_STEP) {
      const starts = terms.starts.subarray(first, first + ROWS_PER_STEP + 1);
      yield* this.multiply({ ...terms, starts }, gradients, width, sums);
      descendRows(table, squares, used.subarray(first, first + ROWS_PER_STEP), sums, width, dimension);
    }
  }
}

function descendRows(
  table: Float32Array,
  squares: Float32Array,
  rows: Uint32Array,
  sums: Float32Array,
  width: number,
  dimension: number,
): void {
  for (let at = 0; at < rows.length; at++) {
    const [from, to] = [at * width, rows[at] * width];
    let [even, odd] = [0, 0];
    for (let column = 0; column < width; column += 2) {
      even += sums[from + column] * sums[from + column];
      odd += sums[from + column + 1] * sums[from + column + 1];
    }
    squares[rows[at]] += (even + odd) / dimension;
    const rate = squares[rows[at]] > 0 ? RATE / Math.sqrt(squares[rows[at]]) : 0;
    for (let column = 0; column < width; column++) table[to + column] -= rate * sums[from + column];
  }
}
