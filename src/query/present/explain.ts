import { signsOf } from '../../analysis/signs.js';
import { foldedWordOf } from '../../analysis/spelling-words.js';
import { factorOf } from '../../engine/factors.js';
import { SEGMENT_CAPACITY } from '../../engine/format.js';
import type { FieldWeight, Scored, TextQuery } from '../../engine/query.js';
import { factorsOf } from '../execute/boost.js';
import type { EngineCalls } from '../execute/engine-calls.js';
import type { Plan, TermSource } from '../plan/plan.js';
import { TermTable } from '../plan/term-table.js';
import type { SearchRequest } from '../request.js';
import type { Contribution, FieldMatch } from '../results.js';
import type { Work } from '../work.js';

/** No word of a query starts with a bracket. */
const [BOOST_WORD, PREFER_WORD] = ['(boost)', '(prefer)'];

/** The distinct words of one field of a hit. */
interface HeldField {
  readonly field: number;
  readonly path: string;
  readonly words: readonly string[];
}

/** What the words of the query gave one hit. */
class Explanation {
  readonly entries: Contribution[] = [];
  private readonly typed = new Map<string, Contribution>();

  constructor(private readonly held: readonly HeldField[]) {}

  add(source: TermSource, score: number): void {
    const { text, words, typedAt } = source;
    const found = words.length > 1 && score === 0 ? [] : this.foundBy(source);
    // An entry for an alternative that the hit lacks would tell that some other document has it.
    if (typedAt === undefined && found.length === 0 && score === 0) return;
    // A word's accents, the words that it was split into and a code's joined form count with what was typed.
    let entry = typedAt === undefined ? this.entries.find(({ word }) => word === text) : this.typed.get(typedAt);
    if (!entry) {
      entry = { word: text, matched: [], matches: [], score: 0 };
      this.entries.push(entry);
      if (typedAt !== undefined) this.typed.set(typedAt, entry);
    }
    for (const match of found)
      if (!entry.matches.some(({ field, word }) => field === match.field && word === match.word))
        entry.matches.push(match);
    entry.matched = [...new Set(entry.matches.map(({ word }) => word))];
    entry.score += score;
  }

  /** Shares out what a name added, in proportion to what the words earned, or evenly if only the name matched. */
  spreadUpTo(total: number): void {
    const { entries } = this;
    const byWords = entries.reduce((sum, { score }) => sum + score, 0);
    for (const entry of entries) entry.score = total * (byWords > 0 ? entry.score / byWords : 1 / entries.length);
  }

  private foundBy({ words: sets, fields, ruleOf }: TermSource): FieldMatch[] {
    return this.held
      .filter(({ field }) => fields?.includes(field) ?? true)
      .flatMap(({ path, words }) =>
        words
          .filter((word) => sets.some((set) => set.has(word)))
          .map((word) => ({ field: path, word: signsOf(foldedWordOf(word)), rule: ruleOf(word) })),
      );
  }
}

/** The score by words is a sum over the sources, so each is ranked alone. */
function* explainWords(engine: EngineCalls, plan: Plan, addresses: readonly number[]): Work<Explanation[]> {
  const { snapshot } = engine;
  const masks = snapshot.masksOf(addresses);
  const [limit, cost] = [addresses.length, { cost: plan.cost }];
  function* scoresBy(query: TextQuery, fields: readonly FieldWeight[]): Work<Map<number, number>> {
    const ranked = yield* engine.rank({ query, fields, limit, factors: undefined, shownFrom: limit }, masks, cost);
    return new Map(ranked.map(({ address, score }) => [address, score]));
  }
  const explanations: Explanation[] = [];
  for (const address of addresses) {
    const held: HeldField[] = [];
    for (const searched of plan.fields) {
      const { field } = searched;
      held.push({
        field,
        path: snapshot.fields[field],
        words: [...new Set(snapshot.searcher.wordsAt(address, [searched]))],
      });
      yield;
    }
    explanations.push(new Explanation(held));
  }
  const rankings = new Map<string, Map<number, number>>();
  for (const source of plan.marks().sources()) {
    const key = source.key();
    const isAbsent = source.words.some(({ isEmpty }) => isEmpty);
    const scores =
      rankings.get(key) ?? (isAbsent ? new Map<number, number>() : yield* scoresBy(source.query(), plan.fields));
    rankings.set(key, scores);
    for (const [hit, address] of addresses.entries()) {
      explanations[hit].add(source, scores.get(address) ?? 0);
      yield;
    }
  }
  const unmatched = explanations.map(({ entries }) => entries.filter(({ matches }) => matches.length === 0));
  const { names = [] } = plan.scoring as Partial<TextQuery>;
  for (const searched of names.length > 0 && unmatched.some(({ length }) => length > 0) ? plan.fields : []) {
    const named = yield* scoresBy(new TermTable().queryWith(names), [searched]);
    for (const [hit, address] of addresses.entries())
      for (const { word, matches } of named.has(address) ? unmatched[hit] : [])
        matches.push({ field: snapshot.fields[searched.field], word, rule: 'name' });
  }
  return explanations;
}

/** For each hit, what each word of the query gave, and then what `boost` and `prefer` did. */
export function* explain(
  engine: EngineCalls,
  plan: Plan,
  request: SearchRequest,
  hits: readonly Scored[],
): Work<Contribution[][]> {
  if (hits.length === 0) return [];
  const { snapshot } = engine;
  const addresses = hits.map(({ address }) => address);
  const explanations = plan.scoring
    ? yield* explainWords(engine, plan, addresses)
    : hits.map(() => new Explanation([]));
  const factors = yield* factorsOf(snapshot, request);
  const paths = request.boosts.map(({ field }) => snapshot.settings.filterable[field][0]);
  for (const [hit, { address, score }] of hits.entries()) {
    const [position, document] = [Math.floor(address / SEGMENT_CAPACITY), address % SEGMENT_CAPACITY];
    const factor = factorOf(factors, position, document);
    const byWords = plan.scoring ? score / factor : 0;
    const isPreferring = request.preferred.length > 0;
    const boosted = !factors?.boosts
      ? byWords
      : isPreferring
        ? (score / factor) * factors.boosts[position][document]
        : score;
    const { entries } = explanations[hit];
    explanations[hit].spreadUpTo(byWords);
    if (factors?.boosts) entries.push({ word: BOOST_WORD, matched: [...paths], matches: [], score: boosted - byWords });
    if (isPreferring) entries.push({ word: PREFER_WORD, matched: [], matches: [], score: score - boosted });
    yield;
  }
  return explanations.map(({ entries }) => entries);
}
