import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { openIndex } from '../../src/index.js';
import { collect, expectFailure, filesIn, ON_WINDOWS, temporaryFolder } from '../support/index.js';
import { SimulatedDisk } from '../support/simulated-disk.js';

const batch = (first, count, text) => Array.from({ length: count }, (_, at) => ({ id: first + at, text }));

async function stateOf(folder) {
  await using reader = await openIndex(folder, { readOnly: true });
  await reader.check();
  const { total } = await reader.search('old', { count: true });
  return { documents: await collect(reader.documents()), metadata: reader.metadata, total };
}

/** Two segments, and a log if `hasLog`. The disk watches the log's file too. */
async function prepared(hasLog = true) {
  const folder = temporaryFolder();
  const index = await openIndex(folder);
  for (const first of [0, 10]) {
    await index.add(batch(first, 10, 'old'));
    await index.commit({ metadata: 'before' });
    await index.alter({ fields: { text: first + 1 } });
  }
  const disk = new SimulatedDisk(folder);
  if (hasLog) await index.add(batch(20, 10, 'old'));
  await index.commit();
  disk.calls = [];
  return { folder, index, disk };
}

async function change(index) {
  await index.add(batch(28, 5, 'new'));
  await index.remove(3);
}

const commit = (index) => index.commit({ metadata: 'after' });
const MANIFEST_CALLS = ['open', 'write', 'sync', 'close', 'rename'];
const OPERATIONS = {
  'a small commit': { prepare: change, operate: commit, calls: ['write', 'datasync'] },
  'the first commit of a log': { prepare: change, operate: commit, hasLog: false },
  'a large commit': { prepare: (index) => index.add(batch(28, 5, 'new'.padEnd(30_000))), operate: commit },
  'a merge': { operate: (index) => index.compact() },
  'a merge and a commit': { prepare: change, operate: (index) => index.compact().then(() => commit(index)) },
};

describe.skipIf(ON_WINDOWS).each(Object.entries(OPERATIONS))('during %s', (_, operation) => {
  const { prepare, operate, hasLog, calls = MANIFEST_CALLS } = operation;

  /** Runs the operation once on a simulated disk. */
  async function attempt(beforeCall) {
    const { folder, index, disk } = await prepared(hasLog);
    const before = await stateOf(folder);
    await prepare?.(index);
    disk.beforeCall = (count) => beforeCall(count, disk);
    const error = await operate(index).catch((failure) => failure);
    disk.remove();
    return { folder, index, disk, before, error, callCount: disk.calls.length };
  }

  async function undisturbed(beforeCall = () => undefined) {
    const result = await attempt(beforeCall);
    expect(result.disk.calls).toEqual(calls === MANIFEST_CALLS ? expect.arrayContaining(calls) : calls);
    await result.index.close();
    return { ...result, after: await stateOf(result.folder) };
  }

  it('a power cut at any call leaves one commit or the other, and the new one once it has resolved', async () => {
    const images = temporaryFolder();
    const folders = [];
    const { disk, before, after } = await undisturbed((_, disk) => folders.push(...disk.afterPowerCut(images)));
    for (const folder of folders) {
      expect([before, after]).toContainEqual(await stateOf(folder));
      await (await openIndex(folder)).close();
    }
    for (const folder of disk.afterPowerCut(temporaryFolder())) expect(await stateOf(folder)).toEqual(after);
  });

  it('any failed call leaves a whole commit, and a retry succeeds', async () => {
    const { callCount, after } = await undisturbed();
    let rejections = 0;
    for (let failing = 1; failing <= callCount; failing++) {
      const { folder, index, before, error, disk } = await attempt((count) => {
        if (count === failing) throw Object.assign(new Error('simulated'), { code: 'EIO' });
      });
      if (error) expect([error.code, ++rejections]).toEqual(['IO_ERROR', rejections]);
      for (const image of [folder, ...disk.afterPowerCut(temporaryFolder())]) {
        expect(error ? [before, after] : [after]).toContainEqual(await stateOf(image));
      }
      await operate(index);
      expect(await stateOf(folder)).toEqual(after);
      const segments = index.info().segments.length;
      await index.close();
      expect(await stateOf(folder)).toEqual(after);
      expect(filesIn(folder)).toHaveLength(segments + 1);
    }
    expect(rejections).toBeGreaterThanOrEqual(calls.length);
  });
});

it('shares one sync among concurrent commits', async () => {
  const { folder, index, disk } = await prepared();
  await Promise.all(batch(100, 50, 'new').map((document) => index.add(document).then(() => index.commit())));
  disk.remove();
  expect(disk.calls).toEqual(['write', 'datasync']);
  const copy = join(temporaryFolder(), 'copy');
  cpSync(folder, copy, { recursive: true, filter: (path) => !path.endsWith('.lock') });
  expect((await stateOf(copy)).documents).toHaveLength(80);
  await index.close();
});

it('drops a commit whose sync failed, if the caller gives up on it', async () => {
  const { folder, index, disk } = await prepared();
  const before = await stateOf(folder);
  await index.add(batch(100, 1, 'new'));
  disk.beforeCall = () => {
    if (disk.calls.at(-1) === 'datasync') throw Object.assign(new Error('I/O error'), { code: 'EIO' });
  };
  await expectFailure(() => index.commit(), 'IO_ERROR');
  disk.remove();
  await index.close({ commit: false });
  expect(await stateOf(folder)).toEqual(before);
});
