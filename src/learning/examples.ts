// Training on queries whose answers someone has judged: a caller's pairs, or a teacher.

import { NumenError } from '../errors.js';
import { firstFailing } from '../platform/bisection.js';
import { toByteString } from '../platform/bytes.js';
import type { Work } from '../query/work.js';
import { HEAVY_STEP } from '../scheduling/steps.js';
import { describe } from '../schema/values.js';
import type { Task } from './batch.js';
import type { Pair } from './public-types.js';
import type { Random } from './random.js';
import { LONGEST_TEXT, type Sample } from './sample.js';
import type { Source } from './source.js';

/** Of a longer log, a random sample of the queries is used. */
const MOST_QUERIES = 2 ** 15;
/** For one query: how many of its answers are kept, and how many wrong ones. */
const [MOST_ANSWERS, NEGATIVES] = [8, 8];
const MOST_CACHED_ROWS = 2 ** 23;

export interface Example {
  readonly query: string;
  /** By address, each document's share of the query's probability. A wrong answer has none. */
  readonly shares: ReadonlyMap<number, number>;
}

/** By query, how often each address answers it. */
export type Answers = Map<string, Map<number, number>>;

export function* answersOf(pairs: readonly Pair[], { snapshot }: Source): Work<Answers> {
  const answers: Answers = new Map();
  for (let first = 0; first < pairs.length; first += HEAVY_STEP) {
    const some = pairs.slice(first, first + HEAVY_STEP);
    for (const [at, address] of (yield* snapshot.addressesOf(some.map(({ id }) => id))).entries()) {
      const { query, id } = some[at];
      if (address < 0)
        throw Object.assign(
          new NumenError(
            'INVALID_OPTION',
            `The pair at position ${first + at} has the id ${describe(id)}, which no document has`,
          ),
          { id, position: first + at },
        );
      if (query.trim() === '') continue;
      const counts = answers.get(query) ?? new Map<number, number>();
      answers.set(query, counts.set(address, (counts.get(address) ?? 0) + 1));
    }
    yield;
  }
  return answers;
}

/** Each query with its commonest answers. Its wrong ones are the first of the others that `find` gives. */
export function* examplesOf(answers: Answers, find: Source['search'], random: Random): Work<Example[]> {
  const examples: Example[] = [];
  for (const [query, counts] of answers) {
    if (random.fraction() * answers.size >= MOST_QUERIES) continue;
    const right = [...counts].sort((a, b) => b[1] - a[1]).slice(0, MOST_ANSWERS);
    const total = right.reduce((sum, [, count]) => sum + count, 0);
    const shares = new Map(right.map(([address, count]) => [address, count / total]));
    const wrong = (yield* find(query, NEGATIVES + counts.size)).filter((address) => !counts.has(address));
    for (const address of wrong.slice(0, NEGATIVES)) shares.set(address, 0);
    examples.push({ query, shares });
    yield;
  }
  return examples;
}

/** Reads queries and documents as the rows of a sample. */
export class RowReader {
  private readonly documents = new Map<number, Uint32Array>();
  private cachedRows = 0;

  constructor(
    private readonly source: Source,
    private readonly sample: Sample,
  ) {}

  ofQuery(text: string): Uint32Array {
    return this.rowsOf(this.source.snapshot.analyser.wordsOf(text).map((word) => word.text));
  }

  ofDocument(address: number): Uint32Array {
    const { snapshot, fields } = this.source;
    const known = this.documents.get(address);
    if (known) return known;
    const rows = this.rowsOf(snapshot.searcher.wordsAt(address, fields));
    this.cachedRows += rows.length;
    if (this.cachedRows <= MOST_CACHED_ROWS) this.documents.set(address, rows);
    return rows;
  }

  private rowsOf(given: readonly string[]): Uint32Array {
    const { words, rows } = this.sample;
    return Uint32Array.from(
      given.slice(0, LONGEST_TEXT).flatMap((text) => {
        const word = toByteString(text);
        const at = firstFailing(0, words.length, (other) => words[other] < word);
        return words[at] === word ? rows[at] : [];
      }),
    );
  }
}

export function answering(examples: readonly Example[], reader: RowReader, random: Random): Task {
  const next = random.dealer(examples.length);
  return ({ queries, answers, targets, placed }) => {
    const { query, shares } = examples[next()];
    queries.add(reader.ofQuery(query));
    for (const address of shares.keys())
      if (!placed.has(address)) placed.set(address, answers.add(reader.ofDocument(address)));
    targets.push(Array.from(shares, ([address, share]) => [placed.get(address) as number, share]));
  };
}
