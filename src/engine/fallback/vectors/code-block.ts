import { CODE_BLOCK } from '../../format.js';

/** The 32-bit items of a cluster in its section. The last is a float: the length of its longest vector. */
export const ClusterAt = { firstBlock: 0, vectors: 1, longest: 2, size: 3 } as const;

export const blockBytes = (width: number): number => CODE_BLOCK * ((width >>> 3) + 10);

/**
 * The parts of a run of blocks. A block has sixteen bytes for each four values, with vectors 0 to 15 in their low halves
 * and the rest in the high. Then come each vector's `along`, each one's `spread`, and each one's document.
 */
export class CodeBlocks {
  readonly floats: Float32Array;
  readonly units: Uint16Array;

  constructor(
    readonly bytes: Uint8Array,
    readonly width: number,
  ) {
    this.floats = new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
    this.units = new Uint16Array(bytes.buffer, bytes.byteOffset, bytes.length / 2);
  }

  /** Where a vector's first byte lies. `vector` counts through all the blocks, here and below. */
  codeAt(vector: number): number {
    return this.startOf(vector) + (vector & 15);
  }

  /** How far up its bytes its bits lie. */
  shiftOf(vector: number): number {
    return (vector & 16) >>> 2;
  }

  /** In `floats`. Its `spread` is CODE_BLOCK further on. */
  alongAt(vector: number): number {
    return (this.startOf(vector) >>> 2) + this.width + (vector % CODE_BLOCK);
  }

  /** In `units`. */
  documentAt(vector: number): number {
    return (this.startOf(vector) >>> 1) + 2 * this.width + 4 * CODE_BLOCK + (vector % CODE_BLOCK);
  }

  private startOf(vector: number): number {
    return ((vector / CODE_BLOCK) | 0) * blockBytes(this.width);
  }
}
