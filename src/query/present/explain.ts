import type { FieldWeight, TextQuery } from '../../engine/engine.js';
import type { EngineCalls, Scored } from '../execute/engine-calls.js';
import type { Plan } from '../expand/plan.js';
import type { Contribution } from '../results.js';
import type { Work } from '../work.js';
import { wordMatcher } from './highlight.js';

/** For each hit, what each term gave. A score is a sum over terms, so each is ranked alone. */
export function* explain(
  engine: EngineCalls,
  plan: Plan,
  fields: readonly FieldWeight[],
  hits: readonly Scored[],
): Work<Contribution[][]> {
  const { snapshot } = engine;
  const addresses = hits.map(({ address }) => address);
  const masks = snapshot.masksOf(addresses);
  const words: string[][] = [];
  for (const address of addresses) {
    words.push([...new Set(snapshot.searcher.wordsAt(address, fields))]);
    yield;
  }
  const explanations = addresses.map((): Contribution[] => []);
  for (const [i, { text, lookups }] of plan.sources().entries()) {
    const query = plan.scoring as TextQuery;
    // The term before is there only to form the pair.
    const before = i > 0 ? [{ ...query.terms[i - 1], weight: 0, exactWeight: 0, leadWeight: 0, pairWeight: 0 }] : [];
    const ranking = { query: { ...query, terms: [...before, query.terms[i]] }, fields, limit: addresses.length };
    const ranked = query.terms[i].matched.length > 0 ? yield* engine.rank(ranking, masks, plan.cost) : [];
    const scores = new Map(ranked.map(({ address, score }) => [address, score]));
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
