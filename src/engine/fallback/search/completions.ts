import { EXTRAS, FIRST_WORD, LONG_TOKEN } from '../../../analysis/constants.js';
import { longToken } from '../../../analysis/tokens.js';
import { fromByteString } from '../../../platform/bytes.js';
import type { Steps } from '../../../scheduling/pacing.js';
import { hasBit } from '../../bitmap.js';
import type { ListedWord, Masks } from '../../engine.js';
import { decoded } from '../segment/postings.js';
import type { SegmentReader } from '../segment/reader.js';
import { Lexicon } from './lexicon.js';

const WORDS_PER_STEP = 1024;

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
function* isWritten(word: string, segments: readonly SegmentReader[], live: Masks): Steps<boolean> {
  for (const [position, segment] of segments.entries()) {
    const [ordinal, mask] = [segment.firstWordFrom(word), live[position]];
    if (ordinal === segment.wordCount || segment.word(ordinal) !== word || segment.isOnlyExtra(ordinal)) continue;
    if (!mask) return true;
    for (const postings = segment.wordPostings(ordinal); postings.next(); ) {
      // A copy, since another search may decode during a pause.
      for (const document of decoded.slice(0, postings.decode())) {
        if (!hasBit(mask, document)) continue;
        if (hasPlace(segment.tokensOf(document), segment.tokenOf(ordinal))) return true;
        yield;
      }
    }
  }
  return false;
}

function commonestOf(totals: ReadonlyMap<string, number>, limit: number): [string, number][] {
  const least = new Uint32Array(totals.values()).sort().at(-limit) ?? 0;
  return [...totals]
    .filter(([, documents]) => documents >= least)
    .sort(([a, aCount], [b, bCount]) => bCount - aCount || (a < b ? -1 : 1))
    .slice(0, limit);
}

/**
 * The words that start with a byte string and that the most documents under the masks hold. Ties go to the lesser bytes.
 * A word that the live documents have only as an extra word is left out.
 */
export function* commonestCompletions(
  segments: readonly SegmentReader[],
  masks: Masks,
  live: Masks,
  prefix: string,
  limit: number,
): Steps<ListedWord[]> {
  const totals = new Map<string, number>();
  for (const [position, segment] of segments.entries()) {
    const lexicon = new Lexicon(segment);
    for (const [at, ordinal] of lexicon.completions(prefix).entries()) {
      const documents = lexicon.countHolders(ordinal, masks[position], null);
      const word = segment.word(ordinal);
      if (documents > 0) totals.set(word, (totals.get(word) ?? 0) + documents);
      if (at % WORDS_PER_STEP === 0) yield;
    }
  }
  const listed: ListedWord[] = [];
  // The first round nearly always fills the list.
  for (let wanted = 2 * limit; listed.length < limit && totals.size > 0; wanted *= 4) {
    for (const [word, documents] of commonestOf(totals, wanted)) {
      if (listed.length === limit) break;
      totals.delete(word);
      if (yield* isWritten(word, segments, live)) listed.push({ word: fromByteString(word), documents });
      yield;
    }
  }
  return listed;
}
