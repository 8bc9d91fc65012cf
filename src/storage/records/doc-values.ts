import { emptyBitmap, lowestBit, setBit } from '../../engine/bitmap.js';
import type { Bitmap } from '../../engine/engine.js';
import type { Value, Values } from '../../schema/values.js';

const CHECKPOINTS = 32;
const CACHED_RANGES = 16;

interface Inverted {
  /** By ordinal, where its documents start. */
  readonly starts: Uint32Array;
  readonly documents: Uint16Array;
}

/** One filterable field of one segment. A value's ordinal is its place in the sorted dictionary. */
export class DocValues {
  private inverted: Inverted | undefined;
  private readonly checkpoints: Bitmap[] = [];
  private readonly ranges = new Map<string, Bitmap>();
  private readonly isSingleValued: boolean;

  constructor(
    readonly dictionary: readonly Value[],
    /** By document, where its ordinals start. */
    readonly offsets: Uint32Array,
    /** Ascending within a document. */
    readonly ordinals: Uint32Array,
  ) {
    let document = 1;
    while (document < offsets.length && offsets[document] - offsets[document - 1] <= 1) document++;
    this.isSingleValued = document === offsets.length;
  }

  static from(documents: readonly Values[]): DocValues {
    const all: Value[] = [];
    const offsets = new Uint32Array(documents.length + 1);
    for (let document = 0; document < documents.length; document++) {
      const values = documents[document];
      if (Array.isArray(values)) for (const value of values) all.push(value);
      else if (values !== undefined) all.push(values);
      offsets[document + 1] = all.length;
    }
    const distinct = [...new Set(all)];
    const dictionary =
      typeof all[0] === 'string' ? distinct.sort() : [...new Float64Array(distinct as number[]).sort()];
    const ordinalOf = new Map<Value, number>();
    for (const value of dictionary) ordinalOf.set(value, ordinalOf.size);
    const ordinals = new Uint32Array(all.map((value) => ordinalOf.get(value) as number));
    for (let document = 0; document < documents.length; document++) {
      if (offsets[document + 1] - offsets[document] > 1)
        ordinals.subarray(offsets[document], offsets[document + 1]).sort();
    }
    return new DocValues(dictionary, offsets, ordinals);
  }

  valuesOf(document: number): Values {
    const start = this.offsets[document];
    const end = this.offsets[document + 1];
    if (end - start > 1) return Array.from(this.ordinals.subarray(start, end), (ordinal) => this.dictionary[ordinal]);
    return end > start ? this.dictionary[this.ordinals[start]] : undefined;
  }

  /** A document's least or greatest value. */
  extremeOf(document: number, greatest: boolean): Value | undefined {
    const start = this.offsets[document];
    const end = this.offsets[document + 1];
    return start === end ? undefined : this.dictionary[this.ordinals[greatest ? end - 1 : start]];
  }

  /** How many values lie below this one, or up to and including it. */
  countBelow(value: Value, including: boolean): number {
    let low = 0;
    for (let high = this.dictionary.length; low < high; ) {
      const middle = (low + high) >>> 1;
      if (including ? this.dictionary[middle] <= value : this.dictionary[middle] < value) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Sets the bits of the documents with an ordinal from `low` up to `high`. */
  markRange(low: number, high: number, bits: Bitmap): void {
    const { starts, documents } = this.invert();
    for (let at = starts[low], end = starts[high]; at < end; at++) setBit(bits, documents[at]);
  }

  /** The documents with an ordinal from `low` up to `high`. The result is shared, and must not be changed. */
  range(low: number, high: number): Bitmap {
    const key = `${low} ${high}`;
    let bits = this.ranges.get(key);
    if (bits) return bits;
    const { starts } = this.invert();
    bits = emptyBitmap(this.offsets.length - 1);
    if (this.isSingleValued && starts[high] - starts[low] > 2 * bits.length) {
      this.togglePrefix(starts[low], bits);
      this.togglePrefix(starts[high], bits);
    } else this.markRange(low, high, bits);
    if (this.ranges.size === CACHED_RANGES) this.ranges.delete(this.ranges.keys().next().value as string);
    this.ranges.set(key, bits);
    return bits;
  }

  /** By ordinal, how many of these documents have it. */
  count(documents: Bitmap): Uint32Array {
    const { offsets, ordinals } = this;
    const counts = new Uint32Array(this.dictionary.length);
    for (let i = 0; i < documents.length; i++) {
      for (let word = documents[i] | 0; word !== 0; word &= word - 1) {
        const document = i * 32 + lowestBit(word);
        for (let at = offsets[document]; at < offsets[document + 1]; at++) counts[ordinals[at]]++;
      }
    }
    return counts;
  }

  private invert(): Inverted {
    if (this.inverted) return this.inverted;
    const { offsets, ordinals } = this;
    const starts = new Uint32Array(this.dictionary.length + 1);
    for (let at = 0; at < ordinals.length; at++) starts[ordinals[at] + 1]++;
    for (let ordinal = 1; ordinal < starts.length; ordinal++) starts[ordinal] += starts[ordinal - 1];
    const next = starts.slice();
    const documents = new Uint16Array(ordinals.length);
    for (let document = 0, at = 0; document < offsets.length - 1; document++) {
      for (; at < offsets[document + 1]; at++) documents[next[ordinals[at]]++] = document;
    }
    this.inverted = { starts, documents };
    return this.inverted;
  }

  /**
   * Flips the first `count` documents in value order. A range is the difference of two such prefixes, and each is a
   * saved bitmap plus a few documents, so a wide range costs no more than a narrow one.
   */
  private togglePrefix(count: number, bits: Bitmap): void {
    const { documents } = this.invert();
    const step = Math.ceil(documents.length / CHECKPOINTS);
    const nearest = Math.round(count / step);
    while (this.checkpoints.length <= nearest) {
      const saved = this.checkpoints.at(-1)?.slice() ?? new Uint32Array(bits.length);
      const end = this.checkpoints.length * step;
      for (const document of documents.subarray(Math.max(0, end - step), end)) setBit(saved, document);
      this.checkpoints.push(saved);
    }
    const saved = this.checkpoints[nearest];
    for (let i = 0; i < bits.length; i++) bits[i] ^= saved[i];
    const reached = Math.min(nearest * step, documents.length);
    for (let at = Math.min(count, reached); at < Math.max(count, reached); at++) {
      bits[documents[at] >>> 5] ^= 1 << documents[at];
    }
  }
}
