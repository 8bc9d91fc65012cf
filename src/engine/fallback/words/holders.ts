// The documents of one segment that hold a word.
import { EXTRAS, FIRST_WORD, LONG_TOKEN } from '../../../analysis/constants.js';
import { longToken } from '../../../analysis/tokens.js';
import type { Steps } from '../../../scheduling/pacing.js';
import { clearBit, fullBitmap, hasBit } from '../../bitmap.js';
import type { Bitmap } from '../../engine.js';
import { SEGMENT_CAPACITY } from '../../format.js';
import type { FieldNumbers } from '../../query.js';
import { decoded } from '../segment/postings.js';
import type { SegmentReader } from '../segment/reader.js';

/** For each document, the last count that met it. */
const lastVisit = new Float64Array(SEGMENT_CAPACITY);
let visits = 0;

/** It may stop once it has counted `enough`. */
export function countHolders(
  segment: SegmentReader,
  ordinal: number,
  mask: Bitmap | null,
  fields: FieldNumbers,
  enough = SEGMENT_CAPACITY,
): number {
  if (!mask && !fields) return segment.statisticsOf(ordinal).documents;
  // A document stands in the list once for each field that has the word.
  const visit = ++visits;
  let count = 0;
  for (const postings = segment.wordPostings(ordinal); count < enough && postings.next(); ) {
    if (fields && !fields.includes(postings.field)) continue;
    for (let at = postings.decode() - 1; at >= 0; at--) {
      if (lastVisit[decoded[at]] !== visit && (!mask || hasBit(mask, decoded[at]))) count++;
      lastVisit[decoded[at]] = visit;
    }
  }
  return count;
}

/** Whether a token stream has the word anywhere but among a field's extra words. */
function hasPlace(units: Uint16Array, word: number): boolean {
  for (let at = 0, isExtra = false; at < units.length; at++) {
    const token = units[at] < LONG_TOKEN ? units[at] : longToken(units[at], units[++at]);
    if (token < FIRST_WORD) isExtra = token === EXTRAS;
    if (token === word && !isExtra) return true;
  }
  return false;
}

/** Whether a live document has the word as it was written, and not just as an extra word. */
export function* isWritten(segment: SegmentReader, ordinal: number, live: Bitmap | null): Steps<boolean> {
  if (segment.isOnlyExtra(ordinal)) return false;
  if (!live) return true;
  for (const postings = segment.wordPostings(ordinal); postings.next(); ) {
    // A copy, since another search may decode during a pause.
    for (const document of decoded.slice(0, postings.decode())) {
      if (!hasBit(live, document)) continue;
      if (hasPlace(segment.tokensOf(document), segment.tokenOf(ordinal))) return true;
      yield;
    }
  }
  return false;
}

/** The documents that lack a word in some fields. */
export function outsidersOf(segment: SegmentReader, ordinal: number, fields: FieldNumbers): Bitmap {
  const outsiders = fullBitmap(segment.documentCount);
  for (const postings = segment.wordPostings(ordinal); postings.next(); ) {
    if (fields && !fields.includes(postings.field)) continue;
    for (let at = 0, size = postings.decode(); at < size; at++) clearBit(outsiders, decoded[at]);
  }
  return outsiders;
}
