// The inverse cloze task, which needs no labels: a span of a text is a query, and the rest of the text its answer.
import type { Task } from './batch.js';
import type { Random } from './random.js';

const [SHORTEST_SPAN, LONGEST_SPAN] = [3, 24];
/** So often the answer keeps the span, which teaches that a word also matches itself. */
const KEPT_SHARE = 0.1;

/** Where a random span starts and ends. It is at most half of the text. */
export function spanOf({ length }: ArrayLike<number>, random: Random): [start: number, end: number] {
  const size = Math.min(SHORTEST_SPAN + random.below(LONGEST_SPAN - SHORTEST_SPAN + 1), length >> 1);
  const start = random.below(length - size + 1);
  return [start, start + size];
}

export function inverseCloze(texts: readonly Uint32Array[], random: Random): Task {
  const next = random.dealer(texts.length);
  return ({ queries, answers, targets }) => {
    const text = texts[next()];
    const [start, end] = spanOf(text, random);
    const parts = random.fraction() < KEPT_SHARE ? [text] : [text.subarray(0, start), text.subarray(end)];
    queries.add(text.subarray(start, end));
    targets.push([[answers.add(...parts), 1]]);
  };
}
