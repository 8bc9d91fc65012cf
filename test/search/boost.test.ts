import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { createIndex, openIndex } from '../../src/index.js';
import { topicEmbedder } from '../support/embedder.js';
import { ENGINES } from '../support/engines.js';
import { expectFailure, found, idsOf, indexOf, seeded, temporaryFolder } from '../support/index.js';

const DAY = 86_400_000;
const filterable = { votes: 'number', added: 'date', shelf: 'keyword' } as const;
const lamps = (values, options = {}) =>
  indexOf(
    values.map((value, id) => ({ id, text: 'desk lamp', ...value })),
    { fields: ['text'], filterable, ...options },
  );

/** By id, what the boost multiplied the score by. */
async function expectFactors(index, boost, expected) {
  const plain = (await index.search('lamp')).hits[0].score;
  const { hits } = await index.search('lamp', { boost });
  const factors = hits.toSorted((a, b) => a.id - b.id).map(({ score }) => score / plain);
  expect(factors).toEqual(expected.map((factor) => expect.closeTo(factor, 4)));
}

describe.each(ENGINES)('boost on %s', (engine) => {
  it.each(['text', 'paper'])('lifts by the logarithm of a number, under %s', async (profile) => {
    const values = [{}, { votes: 0 }, { votes: -5 }, { votes: 100 }, { votes: [1e6, 3] }];
    const index = await lamps(values, { engine, profile });
    await expectFactors(index, { votes: 1 }, [1, 1, 1, 1.46151, 2.38155]);
    await expectFactors(index, { votes: { weight: -2 } }, [1, 1, 1, 1 / 1.92302, 1 / 3.7631]);
    await expectFactors(index, { votes: 0, added: undefined }, [1, 1, 1, 1, 1]);
  });

  it('lifts by age, and multiplies several boosts', async () => {
    const days = [{}, { added: '2026-03-10' }, { added: '2026-03-08', votes: 100 }, { added: '2030-01-01' }];
    const index = await lamps(days, { engine });
    const added = { weight: 2, halfLife: DAY, now: '2026-03-10' };
    await expectFactors(index, { added }, [1, 3, 1.5, 3]);
    await expectFactors(index, { added, votes: 1 }, [1, 3, 1.5 * 1.46151, 3]);
    vi.useFakeTimers({ toFake: ['Date'], now: new Date('2026-04-09') });
    onTestFinished(() => void vi.useRealTimers());
    const { hits } = await index.search('', { boost: { added: 1 } });
    expect(hits.find(({ id }) => id === 1).score).toBeCloseTo(1.5, 2);
  });

  it('hides no hit and keeps scores finite, whatever the values and weights', async () => {
    const extremes = [{ votes: Number.MAX_VALUE, added: 8.64e15 }, { votes: -Number.MAX_VALUE, added: -8.64e15 }, {}];
    const index = await lamps(extremes, { engine });
    const weights = [Number.MAX_VALUE, -Number.MAX_VALUE, Number.MIN_VALUE];
    for (const [votes, weight] of weights.flatMap((first) => weights.map((second) => [first, second]))) {
      for (const text of [1e-6, 1e6]) {
        const boost = { votes, added: { weight, halfLife: Number.MIN_VALUE } };
        const { hits } = await index.search('desk lamp', { boost, fields: { text } });
        expect(hits.map(({ score }) => score > 0 && Number.isFinite(score))).toEqual([true, true, true]);
      }
    }
  });

  it('orders a listing, and the ties of a sort', async () => {
    const index = await lamps([{ shelf: 'b' }, { shelf: 'a' }, { shelf: 'b', votes: 9 }, { shelf: 'a', votes: 5 }], {
      engine,
    });
    const boost = { votes: 1 };
    expect(await found(index, '', { boost })).toEqual([2, 3, 0, 1]);
    expect(await found(index, '-chair', { boost, syntax: true, offset: 1, limit: 2 })).toEqual([3, 0]);
    expect(await found(index, '?!', { boost })).toEqual([]);
    for (const query of ['', 'lamp'])
      expect(await found(index, query, { boost, sort: { shelf: 'asc' } })).toEqual([3, 1, 2, 0]);
  });

  it('lifts the words of a hybrid search, and chooses what is reranked', async () => {
    const index = await lamps([{}, {}, { votes: 50 }], { engine, embedder: topicEmbedder() });
    const boost = { votes: 1 };
    expect(await found(index, 'lamp', { boost, mode: 'hybrid' })).toEqual([2, 0, 1]);
    const rerank = { reranker: { score: (_, texts) => texts.map(() => 7) }, depth: 1 };
    expect((await index.search('lamp', { boost, rerank })).hits).toMatchObject([{ id: 2, score: 7 }]);
    await expectFailure(() => index.search('lamp', { boost, mode: 'semantic' }), 'INVALID_OPTION', /hybrid/);
  });

  it('is the last entry of an explanation', async () => {
    const index = await lamps([{ votes: 100 }], { engine });
    const [plain] = (await index.search('desk lamp', { explain: true })).hits;
    const [hit] = (await index.search('desk lamp', { explain: true, boost: { votes: 1 } })).hits;
    expect(hit.explanation).toEqual([
      ...plain.explanation.map((part) => ({ ...part, score: expect.closeTo(part.score, 4) })),
      { word: '(boost)', matched: ['votes'], matches: [], score: expect.closeTo(hit.score - plain.score, 4) },
    ]);
    const [listed] = (await index.search('', { explain: true, boost: { votes: 1 } })).hits;
    expect(listed.explanation).toEqual([{ word: '(boost)', matched: ['votes'], matches: [], score: listed.score }]);
  });

  it.each(['text', 'paper'])('gives the head of the full list as the top k, under %s', async (profile) => {
    const word = fc.constantFrom(...'red lamp lamps lantern desk the kettle copper stand'.split(' '));
    const text = fc.array(word, { minLength: 1, maxLength: 6 }).map((words) => words.join(' '));
    const votes = fc.option(fc.integer({ min: -2, max: 20 }).map((power) => Math.sign(power) * 2 ** power));
    const record = fc.record({ title: text, body: text, votes, shelf: fc.constantFrom('a', 'b') });
    const documents = fc.sample(record, seeded(1500, 1500)).map((document, id) => ({ ...document, id }));
    const fields = { title: 2, body: 1 };
    await using index = await openIndex(temporaryFolder(), { engine, profile, fields, filterable });
    for (const [start, end] of [
      [0, 1100],
      [1100, 1400],
      [1400, 1500],
    ]) {
      await index.add(documents.slice(start, end));
      await index.commit();
    }
    await index.remove(documents.map(({ id }) => id).filter((id) => id % 7 === 0));
    expect(index.info().segments.length).toBeGreaterThan(1);

    const wordOptions = profile === 'text' ? { match: fc.constant('all'), prefix: fc.boolean() } : {};
    const others = { where: fc.constant({ shelf: 'a' }), sort: fc.constant({ shelf: 'desc' }), ...wordOptions };
    const query = fc.oneof(text, word, fc.constantFrom('', 'ketle', 'red lan'));
    const weight = fc.constantFrom(0.1, 1, 50, -1, -50);
    const limit = fc.integer({ min: 1, max: 30 });
    const check = async (query, options, weight, limit) => {
      const boosted = { ...options, boost: { votes: weight } };
      const all = await index.search(query, { ...boosted, limit: Infinity });
      expect((await index.search(query, { ...boosted, limit })).hits).toEqual(all.hits.slice(0, limit));
      const plain = await index.search(query, { ...options, limit: Infinity });
      expect(idsOf(all).sort()).toEqual(idsOf(plain).sort());
      const plainScores = new Map(plain.hits.map(({ id, score }) => [id, query === '' ? 1 : score]));
      const errors = all.hits.map(({ id, score }) => {
        const lift = (Math.abs(weight) * Math.log(1 + Math.max(0, documents[id].votes))) / 10;
        return Math.abs(score / plainScores.get(id) / (1 + lift) ** Math.sign(weight) - 1);
      });
      expect(Math.max(0, ...errors)).toBeLessThan(1e-5);
    };
    await fc.assert(fc.asyncProperty(query, fc.record(others, { requiredKeys: [] }), weight, limit, check), seeded(40));
  });

  it('follows writes, and more boosts at once than are cached', async () => {
    const index = await lamps([{ votes: 1 }, { votes: 2 }], { engine });
    const weights = Array.from({ length: 24 }, (_, at) => (at % 12) - 5.5);
    const firsts = () => Promise.all(weights.map((votes) => found(index, 'lamp', { boost: { votes }, limit: 1 })));
    expect(await firsts()).toEqual(weights.map((votes) => [votes > 0 ? 1 : 0]));
    await index.add({ id: 0, text: 'desk lamp', votes: 3 });
    expect(await firsts()).toEqual(weights.map((votes) => [votes > 0 ? 0 : 1]));
  });
});

it.each([
  [{ boost: { text: 1 } }, 'INVALID_QUERY', /"text", which is not a filterable field/],
  [{ boost: { shelf: 1 } }, 'INVALID_QUERY', /a number or a date/],
  [{ boost: 'votes' }, 'INVALID_OPTION', /boost must be an object/],
  [{ boost: { votes: Number.NaN } }, 'INVALID_OPTION', /boost.votes must be a finite number/],
  [{ boost: { votes: { halfLife: DAY } } }, 'INVALID_OPTION', /"halfLife" is not an option of boost.votes/],
  [{ boost: { added: { halfLife: 0 } } }, 'INVALID_OPTION', /boost.added.halfLife/],
  [{ boost: { added: { now: 'today' } } }, 'INVALID_OPTION', /boost.added.now/],
  [{ tolerate: 'none' }, 'INVALID_OPTION', /tolerate must be an object/],
  [{ tolerate: { typo: false } }, 'INVALID_OPTION', /typos, forms, inside/],
  [{ tolerate: { forms: 0 } }, 'INVALID_OPTION', /tolerate.forms/],
  [{ corrections: 'yes' }, 'INVALID_OPTION', /corrections/],
])('refuses %j', (options, code, message) =>
  expectFailure(() => createIndex({ filterable }).search('lamp', options), code, message),
);

it.each([{ tolerate: { typos: false } }, { corrections: true }])('refuses %j under paper', (options) =>
  expectFailure(() => createIndex({ profile: 'paper' }).search('lamp', options), 'INVALID_OPTION', /profile 'text'/),
);
