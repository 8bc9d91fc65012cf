import { corrupt } from '../../../errors.js';
import type { Steps } from '../../../scheduling/pacing.js';
import { countWordBits, hasBit } from '../../bitmap.js';
import type { Masks, Ranked, VectorQueries } from '../../engine.js';
import { SEGMENT_CAPACITY } from '../../format.js';
import { rowBytes, valueBytes } from '../../vectors.js';
import type { SegmentReader } from '../segment/reader.js';
import { TopHits } from './top-hits.js';

/** Bytes to compare between chances to pause. */
const STRIDE = 2 ** 20;

/** The dot product of `length` bytes at two byte offsets. */
type Dot = (row: number, query: number, length: number) => number;

/** One for each precision, so that each loop sees one type of array. */
const DOTS = {
  float32(rows: ArrayBufferLike, queries: ArrayBufferLike): Dot {
    const [a, b] = [rows, queries].map((buffer) => new Float32Array(buffer, 0, buffer.byteLength >>> 2));
    return (row, query, length) => {
      let [even, odd] = [0, 0];
      for (let i = row >>> 2, j = query >>> 2, end = i + (length >>> 2); i < end; i += 2, j += 2) {
        even += a[i] * b[j];
        odd += a[i + 1] * b[j + 1];
      }
      return even + odd;
    };
  },
  int8(rows: ArrayBufferLike, queries: ArrayBufferLike): Dot {
    const [a, b] = [new Int8Array(rows), new Int8Array(queries)];
    return (row, query, length) => {
      let sum = 0;
      for (let at = 0; at < length; at++) sum += a[row + at] * b[query + at];
      return sum;
    };
  },
  binary(rows: ArrayBufferLike, queries: ArrayBufferLike): Dot {
    const [a, b] = [rows, queries].map((buffer) => new Int32Array(buffer, 0, buffer.byteLength >>> 2));
    return (row, query, length) => {
      let sum = 0;
      for (let i = row >>> 2, j = query >>> 2, end = i + (length >>> 2); i < end; i++, j++) {
        if ((a[i] & b[j]) !== 0) sum += countWordBits(a[i] & b[j]);
      }
      return sum;
    };
  },
};

/** For each query, the documents with the highest dot products, exactly. */
export function* scanVectors(
  segments: readonly SegmentReader[],
  masks: Masks,
  { space, rows, limit }: VectorQueries,
): Steps<Ranked[]> {
  const [stride, length] = [rowBytes(space), valueBytes(space)];
  const tops = Array.from({ length: rows.length / stride }, () => new TopHits(limit, Number.NEGATIVE_INFINITY));
  const queryScales = new DataView(rows.buffer);
  let unpaused = 0;
  for (const [position, segment] of segments.entries()) {
    const { bytes, name } = segment.pages;
    const dot = DOTS[space.precision](bytes.buffer, rows.buffer);
    const rowScales = new DataView(bytes.buffer);
    const mask = masks[position];
    if (segment.rowBytes !== stride) throw corrupt(name, 'its vectors have another size');
    for (let document = 0; document < segment.documentCount; document++) {
      if (mask && !hasBit(mask, document)) continue;
      const row = segment.vectorOffset(document);
      for (let query = 0; query < tops.length; query++) {
        const scale =
          length < stride
            ? queryScales.getFloat32(query * stride + length, true) * rowScales.getFloat32(row + length, true)
            : 1;
        const product = Math.fround(dot(row, query * stride, length));
        tops[query].offer(position * SEGMENT_CAPACITY + document, Math.fround(product * Math.fround(scale)));
      }
      unpaused += rows.length;
      if (unpaused < STRIDE) continue;
      unpaused = 0;
      yield;
    }
  }
  return tops.map((top) => top.ranked());
}
