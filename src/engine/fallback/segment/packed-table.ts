import { corrupt } from '../../../errors.js';
import { TABLE_BLOCK } from '../../format.js';
import type { Extent } from '../../segment-header.js';
import type { Pages } from './pages.js';

const BLOCK_BITS = Math.log2(TABLE_BLOCK);

/** The bytes of a `PackedTable`. */
export function packTable(values: Uint32Array): Uint32Array {
  if (values.length === 0) return new Uint32Array();
  const head = [values.length, 0];
  for (let first = 0; first < values.length; first += TABLE_BLOCK) {
    let least = values[first];
    let most = least;
    for (let at = first, end = Math.min(first + TABLE_BLOCK, values.length); at < end; at++) {
      least = Math.min(least, values[at]);
      most = Math.max(most, values[at]);
    }
    head.push(least, head[head.length - 1] + 32 - Math.clz32((most - least) | 1));
  }
  // Eight more bytes let a reader load as many for any value.
  const table = new Uint32Array(head.length + head[head.length - 1] * 2 + 2);
  table.set(head);
  for (let first = 0, block = 1; first < values.length; first += TABLE_BLOCK, block += 2) {
    const start = head.length + head[block] * 2;
    const least = head[block + 1];
    const width = head[block + 2] - head[block];
    for (let at = first, end = Math.min(first + TABLE_BLOCK, values.length), bit = 0; at < end; at++, bit += width) {
      table[start + (bit >>> 5)] |= (values[at] - least) << (bit & 31);
      table[start + (bit >>> 5) + 1] |= ((values[at] - least) >>> 1) >>> (31 - (bit & 31));
    }
  }
  return table;
}

/**
 * Integers that can be read in any order. Each block holds how far its values lie above their least, in as few bits as
 * that takes. A directory gives each block's start and then that least value, and ends with where the last block ends.
 * Starts count in eight bytes, so the difference of two is a block's number of bits to a value.
 */
export class PackedTable {
  private readonly integers: Int32Array;

  constructor(
    private readonly pages: Pages,
    private readonly bitsOffset: number,
    readonly size: number,
    private readonly directory: Uint32Array,
  ) {
    this.integers = new Int32Array(pages.bytes.buffer, bitsOffset, (pages.bytes.length - bitsOffset) >>> 2);
  }

  static open(pages: Pages, { offset, length }: Extent): PackedTable {
    if (length === 0) return new PackedTable(pages, 0, 0, new Uint32Array());
    pages.need(offset, 4);
    const [size] = new Uint32Array(pages.bytes.buffer, offset, 1);
    const headBytes = (Math.ceil(size / TABLE_BLOCK) + 1) * 8;
    if (headBytes > length) throw corrupt(pages.name, 'a table is cut short');
    pages.need(offset, headBytes);
    const directory = new Uint32Array(pages.bytes.buffer, offset + 4, headBytes / 4 - 1);
    return new PackedTable(pages, offset + headBytes, size, directory);
  }

  at(position: number): number {
    if (!(position >= 0 && position < this.size)) throw corrupt(this.pages.name, 'an offset is out of range');
    const { directory, integers } = this;
    const block = (position >>> BLOCK_BITS) * 2;
    const width = (directory[block + 2] - directory[block]) & 63;
    const bit = (position & (TABLE_BLOCK - 1)) * width;
    const first = directory[block] * 2 + (bit >>> 5);
    this.pages.need(this.bitsOffset + first * 4, 8);
    // A shift by 32 would do nothing, so the second integer moves in two steps.
    const bits = (integers[first] >>> (bit & 31)) | ((integers[first + 1] << 1) << (31 - (bit & 31)));
    return (directory[block + 1] + (bits & (-1 >>> (32 - width)))) >>> 0;
  }
}
