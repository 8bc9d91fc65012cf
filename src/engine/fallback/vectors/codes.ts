// A rotated vector is some multiple of its cluster's centre, and a rest at right angles to that. Its code is the signs of
// the rest, as in RaBitQ. Two numbers then give an estimate of its product with a query q:
//   along × (q · centre) + spread × (q · signs)
import { corrupt } from '../../../errors.js';
import type { Steps } from '../../../scheduling/pacing.js';
import { CODE_BLOCK, VECTORS_PER_CLUSTER } from '../../format.js';
import { rowBytes, type VectorSpace } from '../../vectors.js';
import type { Sections } from '../segment/sections.js';
import { type Centres, findCentres } from './clustering.js';
import { blockBytes, ClusterAt, CodeBlocks } from './code-block.js';
import { Rotation, roundToBytes, widthOf } from './rotation.js';

/** Writes one vector into its place among the blocks, and gives its length. */
function writeCode(vector: Float32Array, centres: Centres, cluster: number, blocks: CodeBlocks, place: number): number {
  const [centre, scale] = [centres.valuesOf(cluster), centres.scaleOf(cluster)];
  let [product, squares] = [0, 0];
  for (let at = 0; at < vector.length; at++) {
    product += vector[at] * centre[at];
    squares += vector[at] * vector[at];
  }
  const along = product * scale;
  const step = along * scale;
  const [first, shift] = [blocks.codeAt(place), blocks.shiftOf(place)];
  let [restSquares, restSize, signedCentre] = [0, 0, 0];
  for (let at = 0; at < vector.length; at++) {
    const rest = vector[at] - step * centre[at];
    const isPositive = Number(rest > 0);
    restSquares += rest * rest;
    restSize += Math.abs(rest);
    signedCentre = (signedCentre + Math.imul(2 * isPositive - 1, centre[at])) | 0;
    blocks.bytes[first + (at >>> 2) * 16] |= isPositive << (shift + (at & 3));
  }
  const spread = restSize > 0 ? restSquares / restSize : 0;
  // The signs lean a little toward the centre or away from it. Taking that out here leaves only the error across it.
  blocks.floats[blocks.alongAt(place)] = along - spread * signedCentre * scale;
  blocks.floats[blocks.alongAt(place) + CODE_BLOCK] = spread;
  return Math.sqrt(squares);
}

/** The clusters and codes of a segment's rows. A small segment has none. */
export function* writeCodes(space: VectorSpace, rows: Uint8Array, count: number): Steps<Sections> {
  if (count < VECTORS_PER_CLUSTER) return {};
  const [width, stride, rotation] = [widthOf(space), rowBytes(space), new Rotation(space)];
  if (rows.length !== count * stride) throw corrupt('A segment', 'its vectors have another size');
  const rotated = (document: number): Float32Array =>
    rotation.of(rows.subarray(document * stride, (document + 1) * stride));
  const points = new Int8Array(count * width);
  for (let document = 0; document < count; document++) {
    roundToBytes(rotated(document), points.subarray(document * width));
    yield;
  }
  const centres = yield* findCentres(points, width);
  const members = Array.from({ length: centres.count }, (): number[] => []);
  for (const [document, cluster] of (yield* centres.nearestTo(points)).entries()) members[cluster].push(document);

  const blocksOf = ({ length }: readonly number[]): number => Math.ceil(length / CODE_BLOCK);
  const blockCount = members.reduce((sum, documents) => sum + blocksOf(documents), 0);
  const blocks = new CodeBlocks(new Uint8Array(blockCount * blockBytes(width)), width);
  const clusters = new Uint32Array(members.length * ClusterAt.size);
  let firstBlock = 0;
  for (const [cluster, documents] of members.entries()) {
    let longest = 0;
    for (const [at, document] of documents.entries()) {
      const place = firstBlock * CODE_BLOCK + at;
      longest = Math.max(longest, writeCode(rotated(document), centres, cluster, blocks, place));
      blocks.units[blocks.documentAt(place)] = document;
      yield;
    }
    clusters.set([firstBlock, documents.length], cluster * ClusterAt.size);
    new Float32Array(clusters.buffer)[cluster * ClusterAt.size + ClusterAt.longest] = longest;
    firstBlock += blocksOf(documents);
  }
  return { centres: centres.rows, clusters, codes: blocks.bytes };
}
