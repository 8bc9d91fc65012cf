import fc from 'fast-check';
import { expect, it } from 'vitest';
import { compaction, isBehind, nextMerge } from '../../src/indexing/merge-policy.js';
import { seeded } from '../support/index.js';

const view = (count, liveCount = count, charactersEach = 100, storedEach = 50) => ({
  segment: { count, characters: count * charactersEach, storedBytes: count * storedEach },
  live: liveCount < count ? new Uint32Array() : null,
  liveCount,
});
const alike = (length, count) => Array.from({ length }, () => view(count));
const sizesOf = (run) => run?.map(({ liveCount }) => liveCount);

it('merges eight segments of a size, and not seven', () => {
  expect(nextMerge(alike(7, 10))).toBeUndefined();
  expect(nextMerge(alike(8, 10))).toHaveLength(8);
});

it('does not rewrite a large segment for the sake of small ones', () => {
  expect(nextMerge([view(5000), ...alike(7, 10)])).toBeUndefined();
  expect(sizesOf(nextMerge([view(5000), ...alike(8, 10)]))).toEqual(Array(8).fill(10));
});

it('merges large segments once no later write could join them', () => {
  expect(nextMerge(alike(2, 30_000))).toBeUndefined();
  expect(sizesOf(nextMerge(alike(3, 30_000)))).toEqual([30_000, 30_000]);
});

it('does not merge more stored bytes than one segment may hold', () => {
  const heavy = (length) => Array.from({ length }, () => view(50, 50, 100, 2 ** 20));
  expect(nextMerge(heavy(8))).toHaveLength(2);
});

it('rewrites a segment that is more than 15% dead', () => {
  expect(nextMerge([view(1000, 850)])).toBeUndefined();
  expect(sizesOf(nextMerge([view(1000, 849)]))).toEqual([849]);
});

it('holds writes back for dead documents and for small segments, but not for full ones', () => {
  expect([[view(100, 80)], [view(100, 79)]].map(isBehind)).toEqual([false, true]);
  expect([alike(40, 1), alike(41, 1), alike(500, 65_536)].map(isBehind)).toEqual([false, true, false]);
});

it('rewrites a document a few times at most, however many single writes there are', () => {
  const views = [];
  let rewritten = 0;
  for (let writes = 0; writes < 5000; writes++) {
    views.push(view(1));
    for (let run = nextMerge(views); run; run = nextMerge(views)) {
      const count = sizesOf(run).reduce((sum, size) => sum + size);
      views.splice(views.indexOf(run[0]), run.length, view(count));
      rewritten += count;
    }
    expect(views.length).toBeLessThan(30);
  }
  expect(rewritten / 5000).toBeLessThan(8);
});

it('only ever merges neighbours that fit one segment', () => {
  const anyView = fc
    .tuple(fc.oneof(fc.integer({ min: 1, max: 65_536 }), fc.integer({ min: 1, max: 99 })), fc.nat(30), fc.nat(640))
    .map(([count, deadPercent, each]) => view(count, Math.ceil((count * (100 - deadPercent)) / 100), each));
  const property = fc.property(fc.array(anyView, { maxLength: 40, size: 'max' }), (views) => {
    const runs = compaction(views);
    expect(runs.flat()).toEqual(expect.arrayContaining(views.filter(({ live }) => live)));
    for (const run of [...runs, nextMerge(views)].filter(Boolean)) {
      const total = (sizeOf) => run.reduce((sum, item) => sum + sizeOf(item), 0);
      expect(run.map((item) => views.indexOf(item) - views.indexOf(run[0]))).toEqual([...run.keys()]);
      expect(total(({ liveCount }) => liveCount)).toBeLessThanOrEqual(65_536);
      expect(total(({ segment, liveCount }) => (segment.characters / segment.count) * liveCount)).toBeLessThanOrEqual(
        40 * 2 ** 20,
      );
    }
  });
  fc.assert(property, seeded(200));
});
