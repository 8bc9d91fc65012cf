import { Nearness } from '../analysis/constants.js';
import { Role } from '../analysis/text-words.js';
import type { Masks } from '../engine/engine.js';
import type { Steps } from '../scheduling/pacing.js';
import type { Snapshot } from '../storage/snapshot.js';
import { commonestFirst, nearestWords } from './expand/corrections.js';
import { lookupOf } from './expand/lookup.js';
import { parseWords } from './parse/parse-query.js';
import type { Suggestion } from './results.js';

const PLAIN = { prefix: false, syntax: false };

/** The query with its last word completed, commonest first. Only documents under the masks lend their words. */
export function* complete(
  { searcher, analyser }: Snapshot,
  query: string,
  masks: Masks | null,
  limit: number,
): Steps<Suggestion[]> {
  const last = (yield* parseWords(query, analyser, PLAIN)).clauses.at(-1)?.word;
  // A script with no spaces is indexed in pairs of characters, and has no words to complete.
  if (last?.role !== Role.word || last.end !== query.length) return [];
  return commonestFirst(searcher.listWords(last.text, Nearness.completion, masks))
    .slice(0, limit)
    .map(({ word, documents }) => ({ text: query.slice(0, last.start) + word, count: documents }));
}

/** The query with each unknown word replaced by its commonest neighbour, or undefined if that changes nothing. */
export function* correct(
  { searcher, analyser }: Snapshot,
  query: string,
  masks: Masks | null,
): Steps<string | undefined> {
  let corrected = '';
  let copied = 0;
  for (const { word } of (yield* parseWords(query, analyser, PLAIN)).clauses) {
    const { length, corrects } = lookupOf(word, false);
    // A word is its own nearest neighbour.
    const nearest = corrects ? nearestWords(searcher, word.text, length, masks) : [];
    yield;
    if (nearest.length === 0 || nearest.some((near) => near.word === word.text)) continue;
    corrected += query.slice(copied, word.start) + nearest[0].word;
    copied = word.end;
  }
  return copied > 0 ? corrected + query.slice(copied) : undefined;
}
