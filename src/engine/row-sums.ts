// The one matrix product behind a learnt model: each sum is of some rows of a table, each times a weight. Every step is
// rounded to 32 bits, in a fixed order, so that all engines and kernels give the same bits.

export interface Terms {
  /** Where each sum's terms start, and where the last one's end. */
  readonly starts: Uint32Array;
  readonly rows: Uint32Array;
  readonly weights: Float32Array;
}

export interface RowSums extends Terms {
  readonly table: Float32Array;
  /** Of the table's rows and of the sums. A multiple of ROW_STEP. */
  readonly width: number;
  readonly sums: Float32Array;
}

/** Writes the sums from `first` up to `end`. */
export function sumRows({ table, width, starts, rows, weights, sums }: RowSums, first: number, end: number): void {
  const { fround } = Math;
  for (let sum = first; sum < end; sum++) {
    // Four columns at a time, so that the additions do not wait for one another.
    for (let column = 0; column < width; column += 4) {
      let [a, b, c, d] = [0, 0, 0, 0];
      for (let term = starts[sum], last = starts[sum + 1]; term < last; term++) {
        const [at, weight] = [rows[term] * width + column, weights[term]];
        a = fround(a + fround(weight * table[at]));
        b = fround(b + fround(weight * table[at + 1]));
        c = fround(c + fround(weight * table[at + 2]));
        d = fround(d + fround(weight * table[at + 3]));
      }
      const at = sum * width + column;
      [sums[at], sums[at + 1], sums[at + 2], sums[at + 3]] = [a, b, c, d];
    }
  }
}
