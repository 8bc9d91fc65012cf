// Distillation: a reranker scores each query's candidates, and the model learns to share its probability out alike.
import type { Reranker } from '../query/results.js';
import type { Work } from '../query/work.js';
import type { Example } from './examples.js';
import type { Random } from './random.js';
import type { Sample } from './sample.js';
import type { Source } from './source.js';

/** A teacher is slow, so it is asked about this many queries at most. */
const MOST_TAUGHT = 1024;
const [SPAN_WORDS, SPAN_CANDIDATES] = [10, 8];
/** In standard deviations of the teacher's scores, whose own scale is not known. */
const TEMPERATURE = 0.5;

/** Where there are no queries: spans of the documents, each with its best hits. */
export function* spanExamples(
  source: Source,
  { texts }: Sample,
  addresses: readonly number[],
  random: Random,
): Work<Example[]> {
  const examples: Example[] = [];
  const next = random.dealer(addresses.length);
  for (let count = Math.min(MOST_TAUGHT, texts.length); count > 0; count--) {
    const words = source.snapshot.searcher.wordsAt(addresses[next()], source.fields).filter((word) => word[0] !== '~');
    const start = random.below(Math.max(1, words.length / 2 - SPAN_WORDS));
    const query = words.slice(start, start + SPAN_WORDS).join(' ');
    const hits = query === '' ? [] : yield* source.search(query, SPAN_CANDIDATES);
    if (hits.length > 1) examples.push({ query, shares: new Map(hits.map((address) => [address, 0])) });
    yield;
  }
  return examples;
}

/** The same examples with the teacher's shares. Where they had shares of their own, each counts for half. */
export function* taught(
  examples: readonly Example[],
  teacher: Reranker,
  source: Source,
  report: (done: number, total: number) => void,
): Work<Example[]> {
  const asked = examples.slice(0, MOST_TAUGHT);
  const deviations: number[][] = [];
  for (const { query, shares } of asked) {
    report(deviations.length, asked.length);
    const scores = Array.from(yield* source.score(teacher, query, [...shares.keys()]));
    deviations.push(scores.map((score) => score - sumOf(scores) / scores.length));
  }
  const all = deviations.flat();
  const spread = Math.sqrt(sumOf(all.map((one) => one * one)) / all.length) || 1;
  return examples.map(({ query, shares }, at) => {
    if (at >= asked.length) return { query, shares };
    const greatest = Math.max(...deviations[at]);
    const odds = deviations[at].map((one) => Math.exp((one - greatest) / spread / TEMPERATURE));
    const total = 1 + sumOf([...shares.values()]);
    return {
      query,
      shares: new Map(Array.from(shares, ([address, own], i) => [address, (own + odds[i] / sumOf(odds)) / total])),
    };
  });
}

const sumOf = (numbers: readonly number[]): number => numbers.reduce((sum, one) => sum + one, 0);
