import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { openIndex } from '../../src/index.js';
import { collect, filesIn, ON_WINDOWS, temporaryFolder } from '../support/index.js';
import { SimulatedDisk } from '../support/simulated-disk.js';

const batch = (first, count, text) => Array.from({ length: count }, (_, at) => ({ id: first + at, text }));

async function stateOf(folder) {
  await using reader = await openIndex(folder, { readOnly: true });
  await reader.check();
  const { total } = await reader.search('old', { count: true });
  return { documents: await collect(reader.documents()), metadata: reader.metadata, total };
}

async function prepared() {
  const folder = temporaryFolder();
  const index = await openIndex(folder);
  for (const first of [0, 10, 20]) {
    await index.add(batch(first, 10, 'old'));
    await index.commit({ metadata: 'before' });
  }
  return { folder, index };
}

async function change(index) {
  await index.add(batch(28, 5, 'new'));
  await index.remove(3);
}

const OPERATIONS = {
  'a commit': [change, (index) => index.commit({ metadata: 'after' })],
  'a merge': [() => undefined, (index) => index.compact()],
  'a merge and a commit': [change, (index) => index.compact().then(() => index.commit({ metadata: 'after' }))],
};

describe.skipIf(ON_WINDOWS).each(Object.entries(OPERATIONS))('during %s', (_, [prepare, operate]) => {
  /** Runs the operation once on a simulated disk. */
  async function attempt(beforeCall) {
    const { folder, index } = await prepared();
    const before = await stateOf(folder);
    await prepare(index);
    const disk = new SimulatedDisk(folder);
    disk.beforeCall = (count) => beforeCall(count, disk);
    const error = await operate(index).catch((failure) => failure);
    disk.remove();
    return { folder, index, disk, before, error };
  }

  async function undisturbed(beforeCall = () => undefined) {
    const result = await attempt(beforeCall);
    await result.index.close();
    expect(result.disk.calls).toEqual(expect.arrayContaining(['open', 'write', 'sync', 'close', 'rename']));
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
    const { disk, after } = await undisturbed();
    let rejections = 0;
    for (let failing = 1; failing <= disk.calls.length; failing++) {
      const { folder, index, before, error, disk } = await attempt((count) => {
        if (count === failing) throw Object.assign(new Error('simulated'), { code: 'EIO' });
      });
      if (error) expect([error.code, ++rejections]).toEqual(['IO_ERROR', rejections]);
      for (const image of [folder, ...disk.afterPowerCut(temporaryFolder())]) {
        expect(error ? [before, after] : [after]).toContainEqual(await stateOf(image));
      }
      await operate(index);
      const segments = index.info().segments.length;
      await index.close();
      expect(await stateOf(folder)).toEqual(after);
      expect(filesIn(folder)).toHaveLength(segments + 1);
    }
    expect(rejections).toBeGreaterThan(5);
  });
});

it('shares one sync among concurrent commits', async () => {
  const { folder, index } = await prepared();
  const disk = new SimulatedDisk(folder);
  await Promise.all(batch(100, 50, 'new').map((document) => index.add(document).then(() => index.commit())));
  disk.remove();
  expect(disk.calls.filter((call) => call === 'rename').length).toBeLessThanOrEqual(2);
  const copy = join(temporaryFolder(), 'copy');
  cpSync(folder, copy, { recursive: true, filter: (path) => !path.endsWith('.lock') });
  expect((await stateOf(copy)).documents).toHaveLength(80);
  await index.close();
});
