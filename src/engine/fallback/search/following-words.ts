// Thousands of names may start with one word, as with `python3`. What the key has after that word narrows them down.

import type { NameKey } from '../../../analysis/name-match.js';
import { LEAST_EDITED } from '../../../analysis/name-match.js';
import { countPoints } from '../../../analysis/word-match.js';
import { emptyBitmap, intersect, setBit } from '../../bitmap.js';
import type { Bitmap } from '../../engine.js';
import { decoded } from '../segment/postings.js';
import type { SegmentReader } from '../segment/reader.js';
import { type FoundWord, WordWalk } from '../words/word-walk.js';
import { POSTINGS_PER_DOCUMENT } from './scratch.js';

/** Reading this many documents costs as much as a walk through the words, without edits and with them. */
const [DOCUMENTS_PER_WALK, DOCUMENTS_PER_EDITED_WALK] = [24, 600];

/**
 * The documents under the mask with a word that could follow `first`, which starts this many `names`. There is no answer
 * where it is quicker to read those.
 */
export function holdersOfNext(
  segment: SegmentReader,
  mask: Bitmap | null,
  key: NameKey,
  first: FoundWord,
  names: number,
): Bitmap | undefined {
  const isSpaced = first.rest.startsWith(' ');
  const rest = first.rest.slice(Number(isSpaced));
  const allowsEdit = key.allowsEdit && !first.isEdited;
  if (rest === '' || names < (allowsEdit ? DOCUMENTS_PER_EDITED_WALK : DOCUMENTS_PER_WALK)) return undefined;
  // A walk counts the letters that an edit needs from the start of its own text.
  if (allowsEdit && (countPoints(rest, rest.length) <= LEAST_EDITED || isSpaced)) return undefined;
  const completions = key.unfinished > 0 && (key.allowsEdit || key.respacedShare > 0 || key.text.includes(' '));
  const words = WordWalk.along(segment.words, rest, { beginnings: true, completions, allowsEdit });
  if (words.length > names) return undefined;
  const postingCount = words.reduce((sum, { ordinal }) => sum + segment.statisticsOf(ordinal).documents, 0);
  if (postingCount > names * POSTINGS_PER_DOCUMENT) return undefined;

  const holders = emptyBitmap(segment.documentCount);
  for (const { ordinal } of words) {
    for (const postings = segment.wordPostings(ordinal); postings.next(); )
      for (let at = postings.decode() - 1; at >= 0; at--) setBit(holders, decoded[at]);
  }
  return mask ? intersect(holders, mask) : holders;
}
