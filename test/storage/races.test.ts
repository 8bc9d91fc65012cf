import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished, vi } from 'vitest';
import { openIndex } from '../../src/index.js';
import { temporaryFolder } from '../support/index.js';
import { SimulatedDisk } from '../support/simulated-disk.js';

const numbered = (count) => Array.from({ length: count }, (_, id) => ({ id, text: `entry ${id}` }));
const range = (first, end) => Array.from({ length: end - first }, (_, at) => first + at);

async function committedIn(folder) {
  await using reader = await openIndex(folder, { readOnly: true });
  return [reader.size, reader.metadata];
}

it('commits metadata with the writes before it, and none after', async () => {
  const folder = temporaryFolder();
  await using index = await openIndex(folder);
  await index.add(numbered(10));
  await Promise.all([index.commit({ metadata: 10 }), index.remove(range(0, 5))]);
  expect(await committedIn(folder)).toEqual([10, 10]);
  await index.commit();
  expect(await committedIn(folder)).toEqual([5, 10]);
});

it('leaves no merge running after close, whatever was under way', async () => {
  const folder = temporaryFolder();
  const index = await openIndex(folder);
  await index.add(numbered(3000));
  await index.remove(0);
  await Promise.all([index.compact(), index.remove(range(1, 2000)), index.close()]);
  const names = readdirSync(folder);
  await sleep(50);
  expect([readdirSync(folder), await committedIn(folder)]).toEqual([names, [1000, undefined]]);
});

it('tries a failed merge again while it is idle', async () => {
  const folder = temporaryFolder();
  await using index = await openIndex(folder);
  await index.add(numbered(30_000));
  await index.commit();
  const warning = vi.spyOn(process, 'emitWarning').mockImplementation(() => undefined);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers() ?? warning.mockRestore());
  const disk = new SimulatedDisk(folder);
  disk.beforeCall = () => {
    throw new Error('simulated');
  };
  await index.remove(range(0, 10_000));
  disk.remove();
  expect([warning.mock.calls.length, index.info().segments[0].removed]).toEqual([1, 10_000]);
  vi.advanceTimersByTime(5000);
  vi.useRealTimers();
  await vi.waitFor(() => expect(index.info().segments[0].removed).toBe(0), 30_000);
});

it('drops what is uncommitted when it is told to, and frees the folder', async () => {
  const folder = temporaryFolder();
  const index = await openIndex(folder, { autoCommit: 60_000 });
  await Promise.all([index.add(numbered(20_000)), index.close({ commit: false })]);
  expect(readdirSync(folder).filter((name) => !name.endsWith('.lock'))).toEqual(['manifest.numen']);
  await (await openIndex(folder)).close();
});

it('backs up every earlier write, and can be tried again after any failed call', async () => {
  await using index = await openIndex(temporaryFolder());
  const adding = index.add(numbered(2000));
  for (let failing = 0, failed = true; failed; failing++) {
    const target = temporaryFolder();
    const disk = new SimulatedDisk(target);
    disk.beforeCall = (count) => {
      if (count === failing) throw new Error('simulated');
    };
    const error = await index.backup(target).catch((failure) => failure);
    disk.remove();
    if (error) await index.backup(target);
    expect(await committedIn(target)).toEqual([2000, undefined]);
    failed = failing === 0 || error?.code === 'IO_ERROR';
  }
  await adding;
});
