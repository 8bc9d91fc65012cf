import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { openIndex } from '../../src/index.js';
import { ENGINES } from '../support/engines.js';
import { collect, found, rounds, temporaryFolder } from '../support/index.js';
import { frozenCopy } from '../support/old-index.js';
import { startScript } from '../support/processes.js';

/** Batch n rewrites this many of a ring of ids, so that merges and deletions never stop. */
const [BATCH, RING] = [60, 1990];

/** From each to the next, alter keeps the segments, rewrites their values, or rewrites their words. */
const SCHEMAS = [
  { fields: { text: 1 }, filterable: {} },
  { fields: { text: 2 }, filterable: {} },
  { fields: { text: 2 }, filterable: { batch: 'number' } },
  { fields: { batch: 1, text: 1 }, filterable: { text: 'keyword' } },
];

const writer = (folder) => `
  const index = await openIndex(${JSON.stringify(folder)});
  for (let batch = (index.metadata ?? 0) + 1; ; batch++) {
    const documents = Array.from({ length: ${BATCH} }, (_, at) => ({ id: (batch * ${BATCH} + at) % ${RING}, batch, text: 'entry b' + batch }));
    if (batch === 1) await index.add(['a', 'b'].map((id) => ({ id, text: 'entry' })));
    await index.add(batch % 3 ? documents : documents.values());
    await index.update([{ id: 'a', batch }, { id: 'b', batch }]);
    if (batch % 25 === 0) index.compact();
    await index.commit({ metadata: batch });
    // Right after a commit, since it would commit the writes of half a batch too.
    if (batch % 8 === 0) await index.alter(${JSON.stringify(SCHEMAS)}[(batch / 8) % ${SCHEMAS.length}]);
    (await import('node:fs')).writeSync(1, batch + '\\n');
  }`;

function expectedAfter(last) {
  const batches = new Map(last > 0 ? ['a', 'b'].map((id) => [id, last]) : []);
  for (let batch = Math.max(1, last - RING); batch <= last; batch++) {
    for (let at = 0; at < BATCH; at++) batches.set((batch * BATCH + at) % RING, batch);
  }
  return batches;
}

it('loses no acknowledged commit and shows no half batch after SIGKILL', async () => {
  const folder = temporaryFolder();
  const delays = fc.sample(fc.noBias(fc.nat(250)), { seed: 4, numRuns: rounds(10, 200) });
  for (const [round, delay] of delays.entries()) {
    const { child, closed, lines, nextLine } = startScript(writer(folder), {
      NUMEN_ENGINE: ENGINES[round % ENGINES.length],
    });
    // Some kills fall in the opening and recovery.
    let acknowledged = round % 5 === 4 ? 0 : Number(await nextLine());
    await sleep(delay);
    child.kill('SIGKILL');
    for await (const line of lines) acknowledged = Number(line);
    expect(await closed).toEqual([null, 'SIGKILL']);
    await using index = await openIndex(folder, { readOnly: true });
    await index.check();
    expect(index.metadata).toBeGreaterThanOrEqual(acknowledged);
    const documents = await collect(index.documents());
    expect(new Map(documents.map(({ id, batch }) => [id, batch]))).toEqual(expectedAfter(index.metadata));
    expect((await index.search('entry', { count: true })).total).toBe(documents.length);
    const { fields, filterable } = index.info().options;
    expect([{ fields: undefined, filterable: {} }, ...SCHEMAS]).toContainEqual({ fields, filterable });
    for (const name of Object.keys(filterable))
      expect((await index.search('', { where: { not: { [name]: null } }, count: true })).total).toBe(documents.length);
  }
});

it.each([1, 2])(
  'leaves an index of format %i whole, old or new, after SIGKILL while it is converted',
  async (format) => {
    const contentsOf = async (folder) => {
      await using index = await openIndex(folder, { readOnly: true });
      await index.check();
      return [await collect(index.documents()), await found(index, 'hedphones'), index.metadata];
    };
    const expected = await contentsOf(frozenCopy('text', format));
    for (const [round, delay] of fc
      .sample(fc.noBias(fc.nat(30)), { seed: format, numRuns: rounds(4, 100) })
      .entries()) {
      const folder = frozenCopy('text', format);
      const { child, closed, nextLine } = startScript(
        `const index = await openIndex(${JSON.stringify(folder)});
       (await import('node:fs')).writeSync(1, 'open\\n');
       await index.${round % 4 < 2 ? 'upgrade' : 'compact'}();
       setInterval(() => {}, 1000);`,
        { NUMEN_ENGINE: ENGINES[round % ENGINES.length] },
      );
      await nextLine();
      await sleep(delay);
      child.kill('SIGKILL');
      expect(await closed).toEqual([null, 'SIGKILL']);
      expect(await contentsOf(folder)).toEqual(expected);
      await using index = await openIndex(folder);
      await index.upgrade();
      expect([index.info().format, await contentsOf(folder)]).toEqual([3, expected]);
    }
  },
);
