import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { EngineCalls } from '../../src/query/execute/engine-calls.js';
import { found, indexOf, seeded } from '../support/index.js';

const WORDS = ['red', 'green', 'blue', 'box'];
const text = (words, minLength, maxLength) =>
  fc.array(fc.constantFrom(...words), { minLength, maxLength, size: 'max' }).map((list) => list.join(' '));
const cycle = (words, length) =>
  Array.from({ length }, (_, at) => words[(at * at + (at >> 3)) % words.length]).join(' ');

it('gives an engine little more to do for a thousand repeats than for each word once', async () => {
  const index = await indexOf(['red box', 'green blue box red', 'redbox']);
  const [rank, match] = ['rank', 'match'].map((name) => vi.spyOn(EngineCalls.prototype, name));
  await index.search(cycle(WORDS, 1000), { count: true, match: 'all', explain: true });
  await index.search(
    cycle(
      WORDS.map((word) => `-${word}`),
      1000,
    ),
    { syntax: true },
  );
  const [rankings, conditions] = [
    rank.mock.calls.map(([{ query }]) => query),
    match.mock.calls.map(([{ query }]) => query.conditions[0]),
  ];
  vi.restoreAllMocks();
  expect([rankings.length > 1, conditions.length]).toEqual([true, 2]);
  expect(Math.max(rankings.length, ...rankings.map(({ terms }) => terms.length))).toBeLessThan(24);
  const partsOf = ({ kind, parts }) => (kind === 'all' || kind === 'not' ? parts.flatMap(partsOf) : [kind]);
  expect(Math.max(...conditions.map((condition) => partsOf(condition).length))).toBeLessThan(10);
});

it('scores repeated words as the sum of their parts', async () => {
  // Two words make four pairs, all of which fit. No document is a name, since each has over 16 words.
  const words = WORDS.slice(0, 2);
  const documents = fc.array(text(WORDS, 17, 25), { minLength: 1, maxLength: 6 });
  await fc.assert(
    fc.asyncProperty(documents, text(words, 17, 60), async (texts, query) => {
      const index = await indexOf(texts);
      const scoresOf = async (part) => new Map((await index.search(part)).hits.map(({ id, score }) => [id, score]));
      const names = await Promise.all(words.map(async (word) => [word, await scoresOf(`${word} zzz`)]));
      const alone = (word, id) => new Map(names).get(word).get(id) ?? 0;
      const typed = query.split(' ');
      const pairs = await Promise.all(typed.slice(1).map((word, at) => scoresOf(`zzz ${typed[at]} ${word}`)));
      for (const [id, score] of await scoresOf(query)) {
        const bonuses = pairs.map(
          (scores, at) => (scores.get(id) ?? 0) - alone(typed[at], id) - alone(typed[at + 1], id),
        );
        const expected = [...typed.map((word) => alone(word, id)), ...bonuses].reduce((sum, part) => sum + part);
        expect(score / expected).toBeCloseTo(1, 4);
      }
    }),
    seeded(20),
  );
});

it('ranks every match of a long query, whichever repeats are folded', async () => {
  const words = [...WORDS, 'icecream', 'ice', 'cream', 'nyc', '数据库', '数', 'absent'];
  const documents = fc.array(text([...words.slice(0, -1), 'new york'], 1, 3), { minLength: 1, maxLength: 9 });
  await fc.assert(
    fc.asyncProperty(documents, text(words, 17, 50), async (texts, query) => {
      const index = await indexOf(texts, { synonyms: [['nyc', 'new york']] });
      const { hits, total } = await index.search(query, { count: true });
      expect(hits).toHaveLength(total);
    }),
    seeded(60),
  );
});

it('keeps the rarest pairs of repeated words, wherever they stand', async () => {
  const filler = ['of the town', 'in the end of the day', 'to the north in the rain', 'of a kind in a way to a degree'];
  const index = await indexOf(['england bank', 'bank england', ...filler, ...filler, ...filler]);
  const query = `bank ${filler.join(' ')} england the of the in a of to in bank england`;
  const order = await found(index, query, { limit: 20 });
  expect(order.filter((id) => id < 2)).toEqual([1, 0]);
});
