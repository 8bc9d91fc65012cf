import { fromByteString } from '../../../platform/bytes.js';
import type { Steps } from '../../../scheduling/pacing.js';
import type { ListedWord, Masks } from '../../engine.js';
import type { SegmentReader } from '../segment/reader.js';
import { Lexicon } from './lexicon.js';

const WORDS_PER_STEP = 1024;

/** The words that start with a byte string and that the most documents under the masks hold. Ties go to the lesser bytes. */
export function* commonestCompletions(
  segments: readonly SegmentReader[],
  masks: Masks,
  prefix: string,
  limit: number,
): Steps<ListedWord[]> {
  const totals = new Map<string, number>();
  for (const [position, segment] of segments.entries()) {
    const lexicon = new Lexicon(segment);
    for (const [at, ordinal] of lexicon.completions(prefix).entries()) {
      const documents = lexicon.countDocuments(ordinal, masks[position], null);
      const word = segment.word(ordinal);
      if (documents > 0) totals.set(word, (totals.get(word) ?? 0) + documents);
      if (at % WORDS_PER_STEP === 0) yield;
    }
  }
  const least = new Uint32Array(totals.values()).sort().at(-limit) ?? 0;
  return [...totals]
    .filter(([, documents]) => documents >= least)
    .sort(([a, aCount], [b, bCount]) => bCount - aCount || (a < b ? -1 : 1))
    .slice(0, limit)
    .map(([word, documents]) => ({ word: fromByteString(word), documents }));
}
