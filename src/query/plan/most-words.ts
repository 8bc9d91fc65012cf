// The order in which `match: 'most'` gives words up.
import { Reach, RowAt } from '../../analysis/constants.js';
import { FULL_SIMILARITY } from '../../engine/format.js';
import type { Answers, Asker, Questions } from '../../engine/lookup.js';
import type { Searched } from '../request.js';
import { Round } from '../words/probes.js';
import { type PlannedText, requiredIn } from './planned-text.js';
import type { TextPlan } from './text-plan.js';
import { clauseNumber, type Tree } from './tree-plan.js';
import type { Vocabulary } from './vocabulary.js';
import { waysOf } from './word-graph.js';
import type { WordMatch } from './word-match.js';

/** How common a query word is goes by at most this many of its closest matches. */
const COUNTED_WORDS = 4;

export function closestIds({ matched: { ids, similarities } }: WordMatch): number[] {
  const best = similarities.reduce((most, similarity) => Math.max(most, similarity), 0);
  const least = Math.max(1, Math.min(best, FULL_SIMILARITY / 2));
  const close = [...ids.keys()].filter((at) => similarities[at] >= least);
  return close
    .sort((a, b) => similarities[b] - similarities[a])
    .slice(0, COUNTED_WORDS)
    .map((at) => ids[at]);
}

/** Counts the holders of one text's words. Only live ones count, since the order decides what matches. */
export class ClauseCounts implements Asker {
  /** Each match's first probe, and the one after its last. */
  private readonly probes = new Map<WordMatch, [number, number]>();
  private holders: number[] | undefined;
  private probeCount = 0;

  constructor(
    private readonly plans: readonly TextPlan[],
    private readonly vocabulary: Vocabulary,
  ) {}

  /** The fields of all its groups, so that a document counts once. */
  get searched(): Searched {
    if (this.plans.length === 1) return this.plans[0].request;
    const fields = this.plans.flatMap(({ request }) => request.fields);
    return { fields, fieldNumbers: fields.map(({ field }) => field) };
  }

  questions(): Questions | undefined {
    if (this.holders) return undefined;
    const ids: number[] = [];
    for (const { graph } of this.plans)
      for (const match of new Set([...graph.matches, ...graph.edges.flatMap((way) => way.matches)]))
        this.probes.set(match, [ids.length, ids.push(...closestIds(match))]);
    const round = new Round();
    for (const word of this.vocabulary.textsOf(ids)) round.first(word, Reach.exact, true);
    this.probeCount = ids.length;
    return round.isEmpty ? undefined : round;
  }

  learn(answers: Answers): void {
    this.holders = Array.from({ length: this.probeCount }, (_, probe) =>
      answers.firstRow(probe) < answers.endRow(probe) ? answers.numbers[answers.firstRow(probe) + RowAt.holders] : 0,
    );
  }

  /** The completions of a short start are too many to count, and so are commoner than any word. */
  of(clause: number): number {
    const countOf = (match: WordMatch): number =>
      match.matched.completions
        ? Number.MAX_SAFE_INTEGER
        : (this.holders ?? [])
            .slice(...(this.probes.get(match) as [number, number]))
            .reduce((sum, one) => sum + one, 0);
    const countIn = ({ graph }: TextPlan): number =>
      waysOf(graph, clause).reduce((sum, { matches }) => sum + Math.min(...matches.map(countOf)), 0);
    return Math.max(...this.plans.map(countIn));
  }
}

/** The numbers of the required clauses that some document meets, rarest first. `counts` are by text. */
export function rarestFirst(texts: readonly PlannedText[], counts: readonly (ClauseCounts | undefined)[]): number[] {
  const clauses = counts.flatMap((own, at) =>
    own ? requiredIn(texts[at]).map((clause) => ({ number: clauseNumber(at, clause), holders: own.of(clause) })) : [],
  );
  return clauses
    .filter(({ holders }) => holders > 0)
    .sort((a, b) => a.holders - b.holders)
    .map(({ number }) => number);
}

/** The parts of each `any`, inner ones first. */
export function alternativesIn(tree: Tree): Tree[] {
  if (!('parts' in tree) || tree.kind === 'not') return [];
  return [...tree.parts.flatMap(alternativesIn), ...(tree.kind === 'any' ? tree.parts : [])];
}
