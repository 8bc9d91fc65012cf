import { describe, expect, it } from 'vitest';
import { createEncoder } from '../../src/index.js';
import { expectFailure } from '../support/index.js';

describe.each(['paper', 'text'])('under %s', (profile) => {
  const encoder = createEncoder({ profile, dimension: 1001 });

  it('gives one vector in three forms', () => {
    const { indices, values } = encoder.sparse('Brass desk lamps');
    const dense = encoder.dense('Brass desk lamps');
    const binary = encoder.binary('Brass desk lamps');
    expect([dense.length, binary.length]).toEqual([1001, 126]);
    expect([...dense.keys()].filter((at) => dense[at] !== 0)).toEqual([...indices]);
    expect(dense.filter((value) => value !== 0)).toEqual(values);
    expect([...dense.keys()].filter((at) => (binary[at >> 3] >> (at & 7)) & 1)).toEqual([...indices]);
  });

  it('finds a text most like itself, and like nothing when it has no words', () => {
    expect(encoder.similarity('desk lamp', 'DESK LAMP')).toBeCloseTo(1, 6);
    expect(encoder.similarity('desk lamp', 'desk lamps')).toBeGreaterThan(encoder.similarity('desk lamp', 'oak table'));
    expect(encoder.similarity(' ', ' ')).toBe(0);
  });

  it('reads a lone surrogate as U+FFFD', () => {
    expect(encoder.sparse('ab\ud800cd')).toEqual(encoder.sparse('ab\ufffdcd'));
  });
});

it('keeps all 32 bits under text, and folds dense vectors to 32,768', () => {
  const encoder = createEncoder();
  expect(encoder.sparse('a few ordinary words').indices.at(-1)).toBeGreaterThan(2 ** 24);
  expect(encoder.dense('a few ordinary words')).toHaveLength(32768);
  expect(encoder.sparse('desk lamp', { as: 'query' }).values).not.toEqual(encoder.sparse('desk lamp').values);
});

it('refuses bad input', async () => {
  await expectFailure(() => createEncoder({ dimension: 0 }), 'INVALID_OPTION', /dimension/);
  await expectFailure(() => createEncoder().sparse(7), 'INVALID_DOCUMENT', /string/);
  await expectFailure(() => createEncoder().sparse('a', { as: 'poem' }), 'INVALID_OPTION', /as must/);
  await expectFailure(() => createEncoder({ dimension: 2 ** 30 }).dense('a'), 'LIMIT_EXCEEDED');
});
