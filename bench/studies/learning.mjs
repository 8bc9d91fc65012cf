// What each stage of `learn` is worth, as nDCG@10 × 100 over three seeds. Its argument is one of these:
//   default   `learn()` on every prose collection
//   tasks     the ways to learn with no labels
//   pairs     training on the first half of a collection's queries, and judging on the second
//   teacher   the same with a cross-encoder, for which NODE_PATH must lead to @huggingface/transformers
import { loadCrossEncoder } from '../../dist/neural.js';
import { sourceOf } from '../../src/api/learning-source.ts';
import { loadDataset, scoreRun } from '../../src/evaluation/index.ts';
import { createIndex } from '../../src/index.ts';
import { Bags } from '../../src/learning/batch.ts';
import { inverseCloze, spanOf } from '../../src/learning/cloze.ts';
import { answersOf, examplesOf } from '../../src/learning/examples.ts';
import { Learning } from '../../src/learning/learn.ts';
import { EngineCalls } from '../../src/query/execute/engine-calls.ts';
import { sum } from '../timing.mjs';
import { collectionPath } from '../workloads.mjs';

const [part = 'default', seedCount = 3] = process.argv.slice(2);
const SEEDS = Array.from({ length: Number(seedCount) }, (_, at) => at + 1);
const MAIN = ['scifact', 'cranfield', 'vaswani'];
const OTHERS = ['pubmedqa', ...['en', 'de', 'ru', 'ar', 'hi', 'th', 'zh'].map((language) => `xquad-${language}`)];

/** A span, and the words that follow or precede it. */
function neighbours(texts, random) {
  const next = random.dealer(texts.length);
  return ({ queries, answers, targets }) => {
    const text = texts[next()];
    const [start, end] = spanOf(text, random);
    const beside =
      text.length - end > start ? text.subarray(end, end + 64) : text.subarray(Math.max(0, start - 64), start);
    queries.add(text.subarray(start, end));
    targets.push([[answers.add(beside), 1]]);
  };
}

/** A text, whose answers are some of its words. The other texts' words are the wrong ones. */
function bagOfWords(texts, random) {
  const next = random.dealer(texts.length);
  return ({ queries, answers, targets, placed }) => {
    const text = texts[next()];
    const rows = Array.from({ length: 4 }, () => text[random.below(text.length)]);
    for (const row of rows) if (!placed.has(row)) placed.set(row, answers.add([row]));
    queries.add(text);
    targets.push(rows.map((row) => [placed.get(row), 1 / rows.length]));
  };
}

/** The documents that the model itself ranks first for a query. */
function* nearestBy({ trainer, reader }, { snapshot }) {
  const embed = (texts) => {
    const bags = new Bags(trainer.sample.rarities);
    for (const text of texts) bags.add(text);
    return trainer.embed(bags);
  };
  const addresses = [...Array(snapshot.size).keys()];
  const documents = yield* embed(addresses.map((address) => reader.ofDocument(address)));
  return function* (query, limit) {
    const vector = yield* embed([reader.ofQuery(query)]);
    const cosines = addresses.map((address) =>
      vector.reduce((total, value, at) => total + value * documents[address * vector.length + at], 0),
    );
    return addresses.toSorted((a, b) => cosines[b] - cosines[a]).slice(0, limit);
  };
}

/** Learns by other stages than the default ones. */
const withStages = (stages) => (index, seed, pairs) =>
  index.open.writer.learn({
    *train(snapshot, signal) {
      const source = sourceOf(new EngineCalls(snapshot, index.open.searches, signal), signal);
      const learning = yield* Learning.start(source, { dimension: 256, seed });
      const tuneWith = function* (find) {
        yield* learning.tune(yield* examplesOf(yield* answersOf(pairs, source), find, learning.random));
      };
      yield* stages({ learning, source, tuneWith });
      return { model: yield* learning.trainer.toModel(), texts: learning.trainer.sample.texts.length };
    },
  });

const withTasks = (...tasks) =>
  withStages(function* ({ learning }) {
    for (const task of tasks) yield* learning.train(task(learning.trainer.sample.texts, learning.random));
  });

/** Each text is scored once, however many seeds ask. */
function remembering(reranker) {
  const known = new Map();
  return {
    async score(query, texts) {
      const key = JSON.stringify([query, texts]);
      return known.set(key, known.get(key) ?? (await reranker.score(query, texts))).get(key);
    },
  };
}

const cloze = (index, seed) => index.learn({ seed });
const teacher =
  part === 'teacher' &&
  remembering(await loadCrossEncoder({ model: 'cross-encoder/ms-marco-MiniLM-L6-v2', maxTokens: 256 }));
const STAGES = {
  default: { 'inverse cloze': cloze },
  tasks: {
    'neighbouring spans': withTasks(neighbours),
    'bag of words': withTasks(bagOfWords),
    'bag of words, then inverse cloze': withTasks(bagOfWords, inverseCloze),
  },
  pairs: {
    'inverse cloze': cloze,
    'pairs, negatives of the batch': withStages(function* ({ learning, tuneWith }) {
      yield* learning.train();
      yield* tuneWith(function* () {
        yield;
        return [];
      });
    }),
    'pairs, negatives by words': (index, seed, pairs) => index.learn({ seed, pairs }),
    'pairs, negatives by words and then by the model': withStages(function* ({ learning, source, tuneWith }) {
      yield* learning.train();
      yield* tuneWith(source.search);
      yield* tuneWith(yield* nearestBy(learning, source));
    }),
  },
  teacher: {
    'pairs and a teacher': (index, seed, pairs) => index.learn({ seed, pairs, teacher }),
    'a teacher alone': (index, seed) => index.learn({ seed, teacher }),
  },
}[part];

const table = {};
for (const name of part === 'default' ? [...MAIN, ...OTHERS] : MAIN) {
  const { documents, queries, judgements } = await loadDataset(collectionPath(name));
  const trained = ['pairs', 'teacher'].includes(part) ? queries.slice(0, queries.length >> 1) : [];
  const judged = queries.slice(trained.length);
  const known = new Set(documents.map(({ id }) => id));
  const pairs = trained.flatMap(({ id: asked, text: query }) =>
    [...judgements.get(asked)].filter(([id, grade]) => grade > 0 && known.has(id)).map(([id]) => ({ query, id })),
  );
  const index = createIndex({ fields: ['text'] });
  await index.add(documents);
  const scoreOf = async (mode) => {
    const results = await index.searchMany(
      judged.map(({ text }) => text),
      { mode },
    );
    const run = new Map(judged.map(({ id }, at) => [id, results[at].hits]));
    return 100 * scoreRun(run, new Map(judged.map(({ id }) => [id, judgements.get(id)]))).ndcg10;
  };
  table[`${name}: words`] = { hybrid: (await scoreOf('lexical')).toFixed(1) };
  for (const [stage, learn] of Object.entries(STAGES)) {
    const [hybrid, semantic] = [[], []];
    for (const seed of SEEDS) {
      await learn(index, seed, pairs);
      hybrid.push(await scoreOf('hybrid'));
      semantic.push(await scoreOf('semantic'));
    }
    const mean = (scores) => (sum(scores) / scores.length).toFixed(1);
    table[`${name}: ${stage}`] = {
      hybrid: mean(hybrid),
      'vectors alone': mean(semantic),
      'by seed': hybrid.map((score) => score.toFixed(1)).join(' '),
    };
  }
  await index.close();
}
console.table(table);
