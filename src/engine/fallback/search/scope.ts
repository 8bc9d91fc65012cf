import type { Bitmap, FieldWeight, Members } from '../../engine.js';
import type { SegmentReader } from '../segment/reader.js';

/** One segment, as one search sees it. */
export interface Scope {
  readonly segment: SegmentReader;
  /** Its position among the searcher's segments. */
  readonly position: number;
  readonly mask: Bitmap | null;
  readonly fields: readonly FieldWeight[];
}

export interface Member {
  readonly ordinal: number;
  readonly similarity: number;
}

/** The members that belong to one segment, most similar first. */
export function membersIn(members: Members, position: number): Member[] {
  let low = 0;
  for (let high = members.length / 3; low < high; ) {
    const middle = (low + high) >>> 1;
    if (members[middle * 3] < position) low = middle + 1;
    else high = middle;
  }
  const found: Member[] = [];
  for (let at = low * 3; at < members.length && members[at] === position; at += 3) {
    found.push({ ordinal: members[at + 1], similarity: members[at + 2] });
  }
  return found.sort((a, b) => b.similarity - a.similarity);
}
