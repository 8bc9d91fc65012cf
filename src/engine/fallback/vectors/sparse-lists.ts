// Sparse rows, inverted: for each index in use, the documents that have a value there, and those values.
import { corrupt } from '../../../errors.js';
import type { Steps } from '../../../scheduling/pacing.js';
import { ascendingOrder } from '../../../scheduling/radix-sort.js';
import { Section } from '../../format.js';
import { type SparseVector, sparseRowAt } from '../../vectors.js';
import type { TopHits } from '../search/top-hits.js';
import type { Sections } from '../segment/sections.js';
import { allows, type VectorScope } from './scope.js';

const VALUES_PER_STEP = 2 ** 16;

export function* writeSparseLists(rows: Uint8Array, count: number): Steps<Sections> {
  const total = Math.max(0, Math.floor((rows.length - 4 * count) / 8));
  const [indices, values, documents] = [new Uint32Array(total), new Float32Array(total), new Uint16Array(total)];
  const vectorOffsets = new Uint32Array(count + 1);
  for (let document = 0, filled = 0; document < count; document++) {
    const rest = rows.subarray(vectorOffsets[document]);
    if (rest.length < 4 || filled + new Uint32Array(rest.buffer, rest.byteOffset, 1)[0] > total)
      throw corrupt('A segment', 'a sparse vector is cut short');
    const row = sparseRowAt(rest);
    indices.set(row.indices, filled);
    values.set(row.values, filled);
    documents.fill(document, filled, filled + row.values.length);
    filled += row.values.length;
    vectorOffsets[document + 1] = 4 * (document + 1) + 8 * filled;
    yield;
  }
  const [distinct, starts]: number[][] = [[], []];
  const [sparseDocuments, sparseValues] = [new Uint16Array(total), new Float32Array(total)];
  const order = yield* ascendingOrder([indices]);
  for (let at = 0; at < total; at++) {
    if (at === 0 || indices[order[at]] !== indices[order[at - 1]]) {
      distinct.push(indices[order[at]]);
      starts.push(at);
    }
    sparseDocuments[at] = documents[order[at]];
    sparseValues[at] = values[order[at]];
    if (at % VALUES_PER_STEP === 0) yield;
  }
  starts.push(total);
  return {
    vectorOffsets,
    sparseIndices: new Uint32Array(distinct),
    sparseStarts: new Uint32Array(starts),
    sparseDocuments,
    sparseValues,
  };
}

/** Offers every document's product with the query, which is 0 where they share no index. */
export function* scanSparse(scope: VectorScope, query: SparseVector, top: TopHits): Steps<void> {
  const { segment, firstAddress } = scope;
  const sums = new Float64Array(segment.documentCount);
  for (const [at, weight] of query.values.entries()) {
    const place = segment.placeOf(Section.sparseIndices, query.indices[at]);
    if (place < 0) continue;
    const [start, end] = segment.integersOf(Section.sparseStarts, place, place + 2);
    const documents = segment.unitsOf(Section.sparseDocuments, start, end);
    const values = segment.floatsOf(Section.sparseValues, start, end);
    for (let entry = 0; entry < documents.length; entry++) {
      if (documents[entry] >= sums.length) throw corrupt(segment.pages.name, 'a list names no document');
      sums[documents[entry]] += weight * values[entry];
    }
    yield;
  }
  for (let document = 0; document < sums.length; document++)
    if (allows(scope, document)) top.offer(firstAddress + document, Math.fround(sums[document]));
}
