import { corrupt } from '../../../errors.js';
import { joinViews } from '../../../platform/views.js';
import type { Steps } from '../../../scheduling/pacing.js';
import { countWordBits } from '../../bitmap.js';
import { rowBytes, type VectorSpace, valueBytes } from '../../vectors.js';
import type { TopHits } from '../search/top-hits.js';
import { allows, type VectorScope } from './scope.js';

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

/** Scores dense rows exactly against some queries, and offers each to the hits of every one. */
export class ExactScan {
  private readonly queries: Uint8Array;
  private readonly offers = new Map<VectorScope, (document: number) => void>();

  constructor(
    private readonly space: VectorSpace,
    rows: readonly Uint8Array[],
    private readonly tops: readonly TopHits[],
  ) {
    this.queries = joinViews(rows);
  }

  offer(scope: VectorScope, document: number): void {
    const offer = this.offers.get(scope) ?? this.offerOf(scope);
    this.offers.set(scope, offer);
    offer(document);
  }

  *offerAll(scope: VectorScope): Steps<void> {
    const offer = this.offerOf(scope);
    for (let document = 0, unpaused = 0; document < scope.segment.documentCount; document++) {
      if (!allows(scope, document)) continue;
      offer(document);
      unpaused += this.queries.length;
      if (unpaused < STRIDE) continue;
      unpaused = 0;
      yield;
    }
  }

  private offerOf({ segment, firstAddress }: VectorScope): (document: number) => void {
    const { space, queries, tops } = this;
    const [stride, length] = [rowBytes(space), valueBytes(space)];
    const { bytes, name } = segment.pages;
    if (segment.rowBytes !== stride) throw corrupt(name, 'its vectors have another size');
    const dot = DOTS[space.precision as keyof typeof DOTS](bytes.buffer, queries.buffer);
    const [rowScales, queryScales] = [new DataView(bytes.buffer), new DataView(queries.buffer)];
    return (document) => {
      const row = segment.vectorOffset(document);
      for (let query = 0; query < tops.length; query++) {
        const scale =
          length < stride
            ? queryScales.getFloat32(query * stride + length, true) * rowScales.getFloat32(row + length, true)
            : 1;
        const product = Math.fround(dot(row, query * stride, length));
        tops[query].offer(firstAddress + document, Math.fround(product * Math.fround(scale)));
      }
    };
  }
}
