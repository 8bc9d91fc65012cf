import { Reach } from '../analysis/constants.js';
import { Role } from '../analysis/text-words.js';
import type { Masks } from '../engine/engine.js';
import type { Steps } from '../scheduling/pacing.js';
import type { Snapshot } from '../storage/snapshot.js';
import type { EngineCalls } from './execute/engine-calls.js';
import { masksOf } from './execute/filter.js';
import { Matches } from './execute/matches.js';
import { nearestWords } from './expand/corrections.js';
import { lookupOf } from './expand/lookup.js';
import { planQuery } from './expand/plan-query.js';
import { WordSource } from './expand/word-source.js';
import { parseWords } from './parse/parse-query.js';
import { isWithin } from './parse/query-tree.js';
import type { SearchRequest } from './request.js';
import type { Suggestion } from './results.js';
import type { Work } from './work.js';

const PLAIN = { prefix: false, syntax: false, matchAll: false, tolerate: { typos: true, forms: true, inside: true } };

/** The documents that a search for the text before the last word finds, or null for all. */
function* matchesOf(earlier: string, engine: EngineCalls, request: SearchRequest): Work<Masks | null> {
  const { snapshot } = engine;
  const masks = yield* masksOf(request.filter, snapshot);
  const tree = yield* parseWords(earlier, snapshot.settings, request);
  if (tree.clauses.length === 0) return masks;
  const plan = yield* planQuery(tree, request, snapshot);
  return yield* new Matches(engine, plan, undefined, request, masks).all();
}

/**
 * The query with its last word completed, commonest first. Only the documents that `request` finds for the earlier words
 * lend their words.
 */
export function* complete(engine: EngineCalls, query: string, request: SearchRequest): Work<Suggestion[]> {
  const { clauses } = yield* parseWords(query, engine.snapshot.settings, PLAIN);
  const last = clauses.at(-1)?.word;
  // A script with no spaces is indexed in pairs of characters, and has no words to complete.
  if (last?.role !== Role.word || last.end !== query.length) return [];
  const earlier = query.slice(0, last.start);
  const masks = yield* matchesOf(earlier, engine, request);
  // Every match holds the earlier words, so `star s` would always begin with "star star".
  const typed = new Set(clauses.slice(0, -1).map(({ word }) => word.text));
  const completions = yield* engine.complete(last.text, request.limit + typed.size, masks);
  const others = completions.filter(({ word }) => !typed.has(word));
  return (others.length > 0 ? others : completions)
    .slice(0, request.limit)
    .map(({ word, documents }) => ({ text: earlier + word, count: documents }));
}

/** The query with each unknown word replaced by its commonest neighbour, or undefined if that changes nothing. */
export function* correct(snapshot: Snapshot, query: string, masks: Masks | null): Steps<string | undefined> {
  let corrected = '';
  let copied = 0;
  const source = new WordSource(snapshot, null);
  const { clauses, synonyms } = yield* parseWords(query, snapshot.settings, PLAIN);
  for (const { word } of clauses) {
    if (synonyms.some(({ start, end }) => isWithin(word, start, end))) continue;
    const { length, reach } = lookupOf(word, query, false, PLAIN.tolerate);
    // A word is its own nearest neighbour.
    const nearest = reach & Reach.forms ? yield* nearestWords(source, word.text, length, masks) : [];
    if (nearest.length === 0 || nearest.some((near) => near.word === word.text)) continue;
    corrected += query.slice(copied, word.start) + nearest[0].word;
    copied = word.end;
  }
  return copied > 0 ? corrected + query.slice(copied) : undefined;
}
