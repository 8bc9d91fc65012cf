import { clearBit, countBits, emptyBitmap, fullBitmap, listBits, lowestBit } from '../../../engine/bitmap.js';
import type { Bitmap } from '../../../engine/engine.js';
import { SEGMENT_CAPACITY } from '../../../engine/format.js';
import type { Steps } from '../../../scheduling/pacing.js';
import type { Snapshot } from '../../../storage/snapshot.js';
import { NO_VALUE, ValueNumbers } from '../value-numbers.js';

/** Marks the groups of some documents, and gives how many of those have no value. */
function markGroups(documents: Bitmap, groups: Uint32Array, marked: Bitmap): number {
  let alone = 0;
  for (let i = 0; i < documents.length; i++) {
    for (let word = documents[i] | 0; word !== 0; word &= word - 1) {
      const group = groups[i * 32 + lowestBit(word)];
      marked[group >>> 5] |= 1 << group;
      if (group === NO_VALUE) alone++;
    }
  }
  return alone;
}

function dropMarked(documents: Bitmap, groups: Uint32Array, marked: Bitmap): void {
  for (let i = 0; i < documents.length; i++) {
    for (let word = documents[i] | 0; word !== 0; word &= word - 1) {
      const group = groups[i * 32 + lowestBit(word)];
      if (marked[group >>> 5] & (1 << group)) documents[i] ^= word & -word;
    }
  }
}

/** The groups of the option `distinct`: the documents that share a value. One with `NO_VALUE` is a group by itself. */
export class Groups {
  private constructor(
    /** For each segment, each document's group. */
    readonly bySegment: readonly Uint32Array[],
    /** Every group is less than this. */
    readonly size: number,
  ) {}

  static *of(snapshot: Snapshot, field: number): Steps<Groups> {
    const numbers = yield* ValueNumbers.of(snapshot, field);
    const bySegment: Uint32Array[] = [];
    for (const { segment } of snapshot.views) bySegment.push(yield* numbers.byDocument(segment, field));
    return new Groups(bySegment, numbers.size);
  }

  at(address: number): number {
    return this.bySegment[Math.floor(address / SEGMENT_CAPACITY)][address % SEGMENT_CAPACITY];
  }

  /** How many groups some documents make. */
  *count(documents: readonly Bitmap[]): Steps<number> {
    const { marked, alone } = yield* this.of(documents);
    return alone + countBits(marked);
  }

  /** The groups that some documents are in, and how many of those have no value. */
  *of(documents: readonly Bitmap[]): Steps<{ marked: Bitmap; alone: number }> {
    const marked = emptyBitmap(this.size);
    let alone = 0;
    for (const [position, bits] of documents.entries()) {
      alone += markGroups(bits, this.bySegment[position], marked);
      yield;
    }
    clearBit(marked, NO_VALUE);
    return { marked, alone };
  }

  /** Takes all but the members of some groups out of `documents`, and tells how many each of those has. */
  *keep(groups: readonly number[], documents: readonly Bitmap[]): Steps<Map<number, number>> {
    const sizes = new Map(groups.map((group) => [group, 0]));
    const others = fullBitmap(this.size);
    for (const group of groups) clearBit(others, group);
    yield* this.drop(others, documents);
    for (const [position, bits] of documents.entries()) {
      for (const document of listBits(bits)) {
        const group = this.bySegment[position][document];
        sizes.set(group, (sizes.get(group) as number) + 1);
      }
      yield;
    }
    return sizes;
  }

  /** Takes the members of some groups out of `documents`. */
  *drop(groups: Bitmap, documents: readonly Bitmap[]): Steps<void> {
    for (const [position, bits] of documents.entries()) {
      dropMarked(bits, this.bySegment[position], groups);
      yield;
    }
  }
}
