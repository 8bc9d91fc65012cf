import type { FieldWeight, TextQuery } from '../../engine/engine.js';

import type { Snapshot } from '../../storage/snapshot.js';
import type { Plan } from '../expand/plan.js';
import type { Contribution } from '../results.js';
import { rank, type Work } from '../work.js';
import { wordMatcher } from './highlight.js';

/** For each address, what each term gave. A score is a sum over terms, so each is ranked alone. */
export function* explain(
  snapshot: Snapshot,
  plan: Plan,
  fields: readonly FieldWeight[],
  addresses: number[],
): Work<Contribution[][]> {
  const masks = snapshot.masksOf(addresses);
  const words: string[][] = [];
  for (const address of addresses) {
    words.push([...new Set(snapshot.searcher.wordsAt(address, fields))]);
    yield;
  }
  const explanations = addresses.map((): Contribution[] => []);
  for (const [i, { text, lookups }] of plan.sources().entries()) {
    const query = plan.query as TextQuery;
    // The term before is there only to form the pair.
    const before = i > 0 ? [{ ...query.terms[i - 1], weight: 0, exactWeight: 0, leadWeight: 0, pairWeight: 0 }] : [];
    const ranking = { query: { ...query, terms: [...before, query.terms[i]] }, fields, limit: addresses.length };
    const ranked = query.terms[i].matched.length > 0 ? yield* rank(ranking, masks, plan.cost) : [];
    const scores = new Map<number, number>();
    for (let at = 0; at < ranked.length; at += 2) scores.set(ranked[at], ranked[at + 1]);
    const matcher = wordMatcher(lookups);
    for (const [hit, address] of addresses.entries()) {
      explanations[hit].push({
        word: text,
        matched: words[hit].filter((word) => matcher(word).length > 0),
        score: scores.get(address) ?? 0,
      });
      yield;
    }
  }
  return explanations;
}
