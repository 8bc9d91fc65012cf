import { SEGMENT_CAPACITY } from '../../engine/format.js';

export type Items = Uint8Array | Uint16Array | Uint32Array | Float64Array;

/** The bytes of one value column, in a file or in memory. */
export interface ColumnBytes {
  readonly byteLength: number;
  /** The bytes may be put in `spare`, if it is given. */
  read(offset: number, length: number, spare?: Uint8Array): Uint8Array;
  /** The error for bytes that make no sense. */
  unreadable(): Error;
}

/** What is read around a single item. */
const WINDOW_BYTES = 2048;
/** What a read counts as at least, since it has a price of its own. */
const LEAST_READ_BYTES = 8192;
/** A longer list is never kept whole. */
const MOST_KEPT_BYTES = 2 ** 20;
const SCRATCH_BYTES = 2 ** 18;
const ARRAYS = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array, 8: Float64Array };
const NO_ITEMS = new Uint16Array();

/** Fresh memory for each range would cost more in page faults than reading it does. */
let scratch: Uint8Array | undefined;
let counting = NO_ITEMS;

/** 0, 1, 2 and so on, shared by all the lists that have no bytes. */
export function countingTo(length: number): Uint16Array {
  if (counting.length < length) {
    counting = new Uint16Array(length > 1024 ? SEGMENT_CAPACITY : 1024);
    for (let at = 0; at < counting.length; at++) counting[at] = at;
  }
  return counting;
}

/** A view of the bytes, or a copy if they are not aligned. */
export function arrayOfWidth(width: number, bytes: Uint8Array): Items {
  const { buffer, byteOffset, length } = bytes.byteOffset % width === 0 ? bytes : new Uint8Array(bytes);
  return new ARRAYS[width as keyof typeof ARRAYS](buffer as ArrayBuffer, byteOffset, length / width);
}

/**
 * A list of numbers in a column. It reads only what is asked for, until that has cost twice as much as reading all of it.
 * From then on it is kept whole, unless it is very long.
 */
export class StoredList {
  /** The items from `windowStart` that were read last, or all of them. */
  private window: Items = NO_ITEMS;
  private windowStart = 0;
  private bytesRead = 0;

  constructor(
    private readonly bytes: ColumnBytes,
    private readonly offset: number,
    readonly width: number,
    readonly length: number,
  ) {}

  at(index: number): number {
    const place = index - this.windowStart;
    if (place >= 0 && place < this.window.length) return this.window[place];
    return this.width === 0 && index >= 0 && index < this.length ? index : this.range(index, index + 1)[0];
  }

  /** For a list of places in another, where the last part ends at `end`. */
  startOf(index: number, end: number): number {
    const start = index < this.length ? this.at(index) : end;
    if (start > end) throw this.bytes.unreadable();
    return start;
  }

  /** The items from `from` up to `to`. They are valid only until any list is read again. */
  range(from: number, to: number): Items {
    if (!(from >= 0 && from <= to && to <= this.length)) throw this.bytes.unreadable();
    const { width, length } = this;
    if (width === 0) return countingTo(to).subarray(from, to);
    if (from === to) return NO_ITEMS;
    if (from < this.windowStart || to > this.windowStart + this.window.length) {
      const windowItems = WINDOW_BYTES / width;
      if (this.bytesRead >= 2 * width * length && width * length <= MOST_KEPT_BYTES) this.moveWindow(0, length);
      else if (to - from > windowItems) return this.readInPassing(from, to);
      else this.moveWindow(from - (from % windowItems), Math.min(Math.ceil(to / windowItems) * windowItems, length));
    }
    return this.window.subarray(from - this.windowStart, to - this.windowStart);
  }

  private moveWindow(from: number, to: number): void {
    this.window = this.read(from, to, undefined);
    this.windowStart = from;
  }

  private readInPassing(from: number, to: number): Items {
    scratch ??= new Uint8Array(SCRATCH_BYTES);
    return this.read(from, to, (to - from) * this.width <= SCRATCH_BYTES ? scratch : undefined);
  }

  private read(from: number, to: number, spare: Uint8Array | undefined): Items {
    const byteLength = (to - from) * this.width;
    this.bytesRead += Math.max(byteLength, LEAST_READ_BYTES);
    return arrayOfWidth(this.width, this.bytes.read(this.offset + from * this.width, byteLength, spare));
  }
}
