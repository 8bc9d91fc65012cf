import { expect, it } from 'vitest';
import { TEXT_ANALYSER_2 } from '../../src/analysis/analyser.js';
import { Tokeniser } from '../../src/analysis/tokeniser.js';
import { PROFILES } from '../../src/api/options/profile.js';
import { SeededCorpus } from '../../src/cli/seeded-corpus.js';
import { buildSegment } from '../../src/engine/fallback/segment/build.js';
import { runAtOnce } from '../../src/scheduling/pacing.js';
import { hasAddon, onVariant, VARIANTS } from '../support/engines.js';
import { indexOf } from '../support/index.js';
import { segmentsOf } from '../support/segment-hashes.js';

it('finds the exact top hits across large segments with removals', async () => {
  const corpus = new SeededCorpus(5);
  const texts = Array.from({ length: 70_000 }, (_, id) => corpus.text().slice(0, id % 10 === 0 ? 900 : 60));
  const queries = Array.from({ length: 40 }, (_, at) =>
    at % 2 ? corpus.query() : corpus.text().slice(0, 10 + at * 3),
  );
  let expected = null;
  for (const variant of VARIANTS) {
    const index = await onVariant(variant, (engine) => indexOf(texts, { engine, store: false }));
    await index.remove(Array.from({ length: 9000 }, (_, at) => at * 7));
    // With no limit, the threshold never rises, so every match is scored.
    expected ??= queries.map((query) => index.searchSync(query, { limit: Infinity }).hits.slice(0, 10));
    expect((await index.searchMany(queries)).map(({ hits }) => hits)).toEqual(expected);
    await index.close();
  }
});

it.runIf(hasAddon)('writes the same bytes on any number of threads', async () => {
  const corpus = new SeededCorpus(7);
  const unspaced = (text) => text.replace(/../g, (pair) => String.fromCharCode(0x4e00 + pair.charCodeAt(1)));
  // Several batches, more words than have short tokens, and then text that is slow enough to get every thread.
  const list = Array.from({ length: 30_000 }, (_, id) => {
    const text = `${corpus.text().slice(0, 100)} code-${id} x${id}y`;
    return { id, text: id < 14_000 ? text : unspaced(text) + text.slice(-20) };
  });
  const expected = await segmentsOf(list, { engine: 'fallback', store: false });
  expect(expected).toHaveLength(1);
  for (const threads of [1, 2, 3, 8])
    expect(await segmentsOf(list, { engine: 'native', store: false, threads })).toEqual(expected);
});

it.runIf(hasAddon)('writes the same bytes where thousands of words share a long start', async () => {
  const list = Array.from({ length: 3000 }, (_, id) => ({ id, text: `catalogue${(id * 7919).toString(36)} каталог` }));
  expect(await segmentsOf(list, { engine: 'fallback' })).toEqual(await segmentsOf(list, { engine: 'native' }));
});

it('pauses within a segment of a few long documents in the fallback', () => {
  const tokeniser = new Tokeniser(TEXT_ANALYSER_2);
  const ends = Array.from({ length: 20 }, (_, at) => at + 1);
  runAtOnce(
    tokeniser.add({ texts: ends.map(() => 'word '.repeat(10_000)), fields: ends.map(() => 0), ends, vectors: [] }),
  );
  // Each of the four passes over the documents pauses at each of them.
  expect([...buildSegment(PROFILES.text, undefined, undefined, [tokeniser], [null])].length).toBeGreaterThan(
    4 * ends.length,
  );
});
