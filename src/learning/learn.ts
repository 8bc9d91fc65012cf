// Learns a model from an index, in stages. docs/benchmark-tables.md has what each is worth.

import type { WordModel } from '../engine/word-model.js';
import { invalidOption } from '../errors.js';
import type { Reranker } from '../query/results.js';
import type { Work } from '../query/work.js';
import type { Task } from './batch.js';
import { inverseCloze } from './cloze.js';
import { answering, answersOf, type Example, examplesOf, RowReader } from './examples.js';
import type { LearnProgress, Pair } from './public-types.js';
import { Random } from './random.js';
import { chooseAddresses, sampleOf } from './sample.js';
import type { Source } from './source.js';
import { spanExamples, taught } from './teacher.js';
import { Trainer } from './trainer.js';

const LEAST_TEXTS = 20;
const BATCH = 256;
/** Over the sample: how many passes, within how many steps. */
const [PASSES, LEAST_STEPS, MOST_STEPS] = [24, 150, 4000];
/** The same for examples, and how many of those join each batch. The rest of it keeps the other words in training. */
const [EXAMPLE_PASSES, MOST_EXAMPLE_STEPS, EXAMPLES_PER_BATCH] = [40, 2000, 32];

export interface Lesson {
  readonly pairs: readonly Pair[];
  readonly teacher: Reranker | undefined;
  readonly dimension: number;
  readonly seed: number;
  readonly onProgress: ((progress: LearnProgress) => void) | undefined;
}

/** One run of learning. Its stages are called in order. */
export class Learning {
  private constructor(
    readonly trainer: Trainer,
    readonly random: Random,
    readonly reader: RowReader,
    private readonly onProgress: Lesson['onProgress'],
  ) {}

  static *start(source: Source, { dimension, seed, onProgress }: Lesson): Work<Learning> {
    const random = new Random(seed);
    const sample = yield* sampleOf(source.snapshot, source.fields, random);
    if (sample.texts.length < LEAST_TEXTS)
      throw invalidOption(
        `The index is too small to learn from. It needs ${LEAST_TEXTS} documents with two or more words that are not one-off codes, and has ${sample.texts.length}`,
      );
    const trainer = new Trainer(source.snapshot.engine, sample, dimension);
    yield* trainer.randomise(random);
    return new Learning(trainer, random, new RowReader(source, sample), onProgress);
  }

  /** With no labels. */
  *train(task = inverseCloze(this.trainer.sample.texts, this.random)): Work<void> {
    const { length } = this.trainer.sample.texts;
    const steps = Math.min(Math.max(LEAST_STEPS, Math.ceil((PASSES * length) / BATCH)), MOST_STEPS);
    yield* this.run('training', steps, [[task, Math.min(BATCH, length)]]);
  }

  *tune(examples: readonly Example[]): Work<void> {
    const { texts } = this.trainer.sample;
    const count = Math.min(EXAMPLES_PER_BATCH, examples.length);
    if (count === 0) return;
    yield* this.run('tuning', Math.min(Math.ceil((EXAMPLE_PASSES * examples.length) / count), MOST_EXAMPLE_STEPS), [
      [answering(examples, this.reader, this.random), count],
      [inverseCloze(texts, this.random), Math.min(BATCH / 4, texts.length >> 1)],
    ]);
  }

  private *run(stage: LearnProgress['stage'], total: number, tasks: readonly [Task, count: number][]): Work<void> {
    const { trainer } = this;
    for (let done = 1; done <= total; done++) {
      for (const [task, count] of tasks) for (let at = 0; at < count; at++) yield task(trainer.batch);
      yield* trainer.step();
      this.onProgress?.({ stage, done, total });
    }
  }
}

export interface Learnt {
  readonly model: WordModel;
  /** How many it was learnt from. */
  readonly texts: number;
}

export function* learnModel(source: Source, lesson: Lesson): Work<Learnt> {
  const { pairs, teacher, onProgress } = lesson;
  const answers = yield* answersOf(pairs, source);
  const learning = yield* Learning.start(source, lesson);
  const { trainer, random } = learning;
  yield* learning.train();
  let examples = yield* examplesOf(answers, source.search, random);
  if (teacher) {
    if (examples.length === 0)
      examples = yield* spanExamples(source, trainer.sample, yield* chooseAddresses(source.snapshot, random), random);
    examples = yield* taught(examples, teacher, source, (done, total) =>
      onProgress?.({ stage: 'scoring', done, total }),
    );
  }
  yield* learning.tune(examples);
  return { model: yield* trainer.toModel(), texts: trainer.sample.texts.length };
}
