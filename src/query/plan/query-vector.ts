// A query's vector under a learnt model. It is made of the words that the query matched, so a typo is mended, a new form of
// a word takes the row of a known one, and a scope can tell nothing of the words that only others have.
import { Reach, RowAt } from '../../analysis/constants.js';
import { Role } from '../../analysis/text-words.js';
import type { Answers, Asker } from '../../engine/lookup.js';
import type { VectorSpace } from '../../engine/vectors.js';
import type { WordModel } from '../../engine/word-model.js';
import { toByteString } from '../../platform/bytes.js';
import type { Planning } from '../executor.js';
import type { Searched } from '../request.js';
import { Round } from '../words/probes.js';
import type { Work } from '../work.js';
import { closestIds } from './most-words.js';
import type { Plan } from './plan.js';
import { TreePlan } from './tree-plan.js';
import type { WordMatch } from './word-match.js';

/** A shorter start could become too many words to mean anything. */
const SHORTEST_START = 3;

/** Finds the row of the commonest word that an unfinished one may become. */
class LikeliestCompletion implements Asker {
  row: number | undefined;
  private isAnswered = false;

  constructor(
    private readonly start: string,
    private readonly model: WordModel,
  ) {}

  questions(): Round | undefined {
    if (this.isAnswered) return undefined;
    const round = new Round();
    round.first(this.start, Reach.completions, true);
    return round;
  }

  learn(answers: Answers): void {
    this.isAnswered = true;
    let best = { holders: 0, word: '' };
    for (let at = answers.firstRow(0); at < answers.endRow(0); at += RowAt.size) {
      const holders = answers.numbers[at + RowAt.holders];
      if (holders < best.holders) continue;
      const word = toByteString(answers.textOf(at));
      const row = holders > best.holders || word < best.word ? this.model.rowOf(word) : -1;
      if (row >= 0) [this.row, best] = [row, { holders, word }];
    }
  }
}

/** Undefined if the model knows none of its words. */
export function* vectorOfPlan(
  plan: Plan,
  model: WordModel,
  planning: Planning,
  searched: Searched,
): Work<Uint8Array | undefined> {
  const { vocabulary } = planning;
  const texts = (plan instanceof TreePlan ? plan.texts : []).filter(
    ({ plans, place }) => place !== 'negated' && plans.length > 0,
  );
  const completed = new Map<WordMatch, number | undefined>();
  for (const match of texts.flatMap(({ plans }) => plans.flatMap(({ graph }) => graph.matches))) {
    const start = match.matched.completions?.start ?? '';
    if (match.documents > 0 || start.length < SHORTEST_START) continue;
    const completion = new LikeliestCompletion(start, model);
    yield* planning.lookUp(completion, searched);
    completed.set(match, completion.row);
  }
  const rowOf = (match: WordMatch): number | undefined => {
    const own = match.documents > 0 ? model.rowOf(toByteString(match.meant)) : (completed.get(match) ?? -1);
    if (own >= 0) return own;
    return vocabulary
      .textsOf(closestIds(match))
      .sort()
      .map((word) => model.rowOf(toByteString(word)))
      .find((row) => row >= 0);
  };
  const counts = new Map<number, number>();
  for (const { plans } of texts) {
    const ofClauses = plans[0].graph.matches.map((_, at) =>
      plans.map(({ graph }) => rowOf(graph.matches[at])).find((row) => row !== undefined),
    );
    // A join or a split stands in for words that have no row. Pairs of characters are the words of their scripts.
    const ofEdges = plans[plans.length - 1].graph.edges
      .filter(
        ({ edge: { words, from, to } }) => words[0].role === Role.span || ofClauses.slice(from, to).includes(undefined),
      )
      .flatMap(({ matches }) => matches.map(rowOf));
    for (const row of [...ofClauses, ...new Set(ofEdges.filter((row) => !ofClauses.includes(row)))])
      if (row !== undefined) counts.set(row, (counts.get(row) ?? 0) + 1);
  }
  return counts.size > 0 ? model.embed(counts, vocabulary.settings.vectors as VectorSpace) : undefined;
}
