import { signsOf } from '../../analysis/signs.js';
import { foldedWordOf } from '../../analysis/spelling-words.js';
import { SEGMENT_CAPACITY } from '../../engine/format.js';
import type { Scored } from '../../engine/query.js';
import { boostFactors } from '../execute/boost.js';
import type { EngineCalls } from '../execute/engine-calls.js';
import type { Plan, TermSource } from '../plan/plan.js';
import type { SearchRequest } from '../request.js';
import type { Contribution } from '../results.js';
import type { Work } from '../work.js';

/** No word of a query starts with a bracket. */
const BOOST_WORD = '(boost)';

function addContribution(explanation: Contribution[], source: TermSource, held: string[], score: number): void {
  const { text, words } = source;
  const isPhrase = words.length > 1;
  const matched = isPhrase && score === 0 ? [] : held.filter((word) => words.some((set) => set.has(word)));
  // An entry for an alternative that the hit lacks would tell that some other document has it.
  if (!source.isTyped && matched.length === 0 && score === 0) return;
  // A word's accents, the words that it was split into and a code's joined form count with what was typed.
  let entry = source.isTyped ? undefined : explanation.find(({ word }) => word === text);
  if (!entry) {
    entry = { word: text, matched: [], score: 0 };
    explanation.push(entry);
  }
  entry.matched = [...new Set([...entry.matched, ...matched.map((word) => signsOf(foldedWordOf(word)))])];
  entry.score += score;
}

/** The score by words is a sum over the sources, so each is ranked alone. */
function* explainWords(
  engine: EngineCalls,
  plan: Plan,
  { fields }: SearchRequest,
  addresses: readonly number[],
): Work<Contribution[][]> {
  const { snapshot } = engine;
  const masks = snapshot.masksOf(addresses);
  const [limit, cost] = [addresses.length, { cost: plan.cost }];
  const held: string[][] = [];
  for (const address of addresses) {
    held.push([...new Set(snapshot.searcher.wordsAt(address, fields))]);
    yield;
  }
  const explanations = addresses.map((): Contribution[] => []);
  const rankings = new Map<string, Map<number, number>>();
  for (const source of plan.sources()) {
    const key = source.key();
    let scores = rankings.get(key);
    if (!scores) {
      const ranking = { query: source.query(), fields, limit, factors: undefined, shownFrom: limit };
      const ranked = source.words.some(({ isEmpty }) => isEmpty) ? [] : yield* engine.rank(ranking, masks, cost);
      scores = new Map(ranked.map(({ address, score }) => [address, score]));
      rankings.set(key, scores);
    }
    for (const [hit, address] of addresses.entries()) {
      addContribution(explanations[hit], source, held[hit], scores.get(address) ?? 0);
      yield;
    }
  }
  return explanations;
}

/** Shares out what a name added, in proportion to what the words earned, or evenly if only the name matched. */
function spreadUpTo(total: number, explanation: readonly Contribution[]): void {
  const byWords = explanation.reduce((sum, { score }) => sum + score, 0);
  for (const entry of explanation) entry.score = total * (byWords > 0 ? entry.score / byWords : 1 / explanation.length);
}

/** For each hit, what each word of the query gave, and then what the boost did. */
export function* explain(
  engine: EngineCalls,
  plan: Plan,
  request: SearchRequest,
  hits: readonly Scored[],
): Work<Contribution[][]> {
  if (hits.length === 0) return [];
  const { snapshot } = engine;
  const addresses = hits.map(({ address }) => address);
  const explanations = yield* explainWords(engine, plan, request, addresses);
  const factors = yield* boostFactors(snapshot, request.boosts);
  const paths = request.boosts.map(({ field }) => snapshot.settings.filterable[field][0]);
  for (const [hit, { address, score }] of hits.entries()) {
    const factor = factors?.[Math.floor(address / SEGMENT_CAPACITY)][address % SEGMENT_CAPACITY] ?? 1;
    const unboosted = plan.scoring ? score / factor : 0;
    spreadUpTo(unboosted, explanations[hit]);
    if (factors) explanations[hit].push({ word: BOOST_WORD, matched: [...paths], score: score - unboosted });
    yield;
  }
  return explanations;
}
