import { MOST_IN_TABLE } from '../../format.js';
import { roundToBytes } from './rotation.js';

/**
 * A rotated query, in the forms that meet centres and codes. Each four values have a table of sixteen bytes: their sum
 * under each choice of signs, raised so that the least is 0. So q · signs is `tableUnit` × a sum of entries − `absoluteSum`.
 */
export class QueryTables {
  readonly bytes: Int8Array;
  readonly tables: Uint8Array;
  /** What one unit of `bytes` and of `tables` stands for. */
  readonly byteUnit: number;
  readonly tableUnit: number;
  readonly squares: number;
  readonly absoluteSum: number;

  constructor(rotated: Float32Array) {
    this.bytes = new Int8Array(rotated.length);
    this.byteUnit = roundToBytes(rotated, this.bytes);
    const sizes = new Float64Array(rotated.length / 4);
    for (const [at, value] of rotated.entries()) sizes[at >>> 2] += Math.abs(value);
    this.squares = rotated.reduce((sum, value) => sum + value * value, 0);
    this.absoluteSum = sizes.reduce((sum, size) => sum + size, 0);
    // SIMD code adds the entries up in 16 bits.
    this.tableUnit = (2 * Math.max(...sizes)) / Math.min(MOST_IN_TABLE, Math.floor(0xffff / sizes.length));
    this.tables = new Uint8Array(16 * sizes.length).map((_, entry) => {
      let sum = sizes[entry >>> 4];
      for (let bit = 0; bit < 4; bit++) sum += rotated[(entry >>> 4) * 4 + bit] * ((entry >>> bit) & 1 ? 1 : -1);
      return Math.round(sum / this.tableUnit);
    });
  }

  /** The product with the signs whose first byte is at `first`, and which lie `shift` bits up. */
  productWith(codes: Uint8Array, first: number, shift: number): number {
    const { tables } = this;
    let sum = 0;
    for (let at = 0; at < tables.length; at += 32) {
      sum +=
        tables[at + ((codes[first + at] >>> shift) & 15)] + tables[at + 16 + ((codes[first + at + 16] >>> shift) & 15)];
    }
    return sum * this.tableUnit - this.absoluteSum;
  }
}
