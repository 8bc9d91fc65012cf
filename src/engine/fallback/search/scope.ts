import { type Bitmap, type FieldWeight, MemberAt, type Members } from '../../engine.js';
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
  readonly documents: number;
}

/** The members that belong to one segment, most similar first. */
export function membersIn(members: Members, position: number): Member[] {
  let low = 0;
  for (let high = members.length / MemberAt.size; low < high; ) {
    const middle = (low + high) >>> 1;
    if (members[middle * MemberAt.size] < position) low = middle + 1;
    else high = middle;
  }
  const found: Member[] = [];
  for (let at = low * MemberAt.size; at < members.length && members[at] === position; at += MemberAt.size) {
    found.push({
      ordinal: members[at + MemberAt.ordinal],
      similarity: members[at + MemberAt.similarity],
      documents: members[at + MemberAt.documents],
    });
  }
  return found;
}
