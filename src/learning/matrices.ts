// The steps of training between two matrix products.
import type { Terms } from '../engine/row-sums.js';

/** Lends the same arrays to each step, since fresh ones would cost more in page faults than the step does. */
export class Scratch {
  private readonly buffers: ArrayBuffer[] = [];
  private lent = 0;
  private readonly patterns = new Map<string, Omit<Terms, 'weights'>>();

  reset(): void {
    this.lent = 0;
  }

  /** They hold anything. */
  floats(length: number): Float32Array {
    return new Float32Array(this.next(length), 0, length);
  }

  integers(length: number): Uint32Array {
    return new Uint32Array(this.next(length), 0, length);
  }

  /** A matrix, as the terms of a product with a table of `used` rows. Its other columns must be zero. */
  dense(weights: Float32Array, count: number, stride: number, used: number): Terms {
    const key = `${count} ${stride} ${used}`;
    if (this.patterns.size > 8) this.patterns.clear();
    let pattern = this.patterns.get(key);
    if (!pattern) {
      const [starts, rows] = [new Uint32Array(count + 1), new Uint32Array(count * stride)];
      for (let column = 0; column < used; column++) rows[column] = column;
      for (let row = 1; row <= count; row++) {
        starts[row] = row * stride;
        rows.copyWithin(row * stride, 0, stride);
      }
      pattern = { starts, rows };
      this.patterns.set(key, pattern);
    }
    return { starts: pattern.starts, rows: pattern.rows, weights };
  }

  private next(length: number): ArrayBuffer {
    if (!(this.buffers[this.lent]?.byteLength >= 4 * length))
      this.buffers[this.lent] = new ArrayBuffer(4 * Math.ceil(1.25 * length));
    return this.buffers[this.lent++];
  }
}

/** Brings each row to unit length, and gives the lengths that they had. */
export function normalise(rows: Float32Array, width: number): Float32Array {
  const lengths = new Float32Array(rows.length / width);
  for (let row = 0; row < lengths.length; row++) {
    const [start, end] = [row * width, (row + 1) * width];
    let squares = 0;
    for (let at = start; at < end; at++) squares += rows[at] * rows[at];
    lengths[row] = Math.sqrt(squares) || 1;
    for (let at = start, inverse = 1 / lengths[row]; at < end; at++) rows[at] *= inverse;
  }
  return lengths;
}

/** Turns the gradients of normalised rows into those of the rows as they were. */
export function throughNormalisation(
  gradients: Float32Array,
  rows: Float32Array,
  lengths: Float32Array,
  width: number,
): void {
  for (let row = 0; row < lengths.length; row++) {
    const [start, end] = [row * width, (row + 1) * width];
    let along = 0;
    for (let at = start; at < end; at++) along += gradients[at] * rows[at];
    for (let at = start, inverse = 1 / lengths[row]; at < end; at++)
      gradients[at] = (gradients[at] - along * rows[at]) * inverse;
  }
}

/** Each column as a row, padded with zeros to `stride`. */
export function transposed(
  matrix: Float32Array,
  count: number,
  width: number,
  stride: number,
  scratch: Scratch,
): Float32Array {
  const result = scratch.floats(width * stride).fill(0);
  // Sixteen rows fill a cache line of each column.
  for (let first = 0; first < count; first += 16)
    for (let column = 0, end = Math.min(count, first + 16); column < width; column++)
      for (let row = first; row < end; row++) result[column * stride + row] = matrix[row * width + column];
  return result;
}

/** The rows that some texts use, and for each a sum over those texts, which are numbered through all the lists. */
export function transposedTerms(
  lists: readonly Terms[],
  rowCount: number,
  scratch: Scratch,
): { used: Uint32Array; terms: Terms } {
  const next = scratch.integers(rowCount).fill(0);
  for (const { rows } of lists) for (let at = 0; at < rows.length; at++) next[rows[at]]++;
  const [used, starts] = [scratch.integers(rowCount), scratch.integers(rowCount + 1)];
  let count = 0;
  starts[0] = 0;
  for (let row = 0; row < rowCount; row++) {
    if (next[row] === 0) continue;
    used[count] = row;
    starts[count + 1] = starts[count] + next[row];
    next[row] = starts[count++];
  }
  const [texts, weights] = [scratch.integers(starts[count]), scratch.floats(starts[count])];
  let text = 0;
  for (const list of lists)
    for (let own = 0; own < list.starts.length - 1; own++, text++)
      for (let at = list.starts[own]; at < list.starts[own + 1]; at++) {
        texts[next[list.rows[at]]] = text;
        weights[next[list.rows[at]]++] = list.weights[at];
      }
  return { used: used.subarray(0, count), terms: { starts: starts.subarray(0, count + 1), rows: texts, weights } };
}
