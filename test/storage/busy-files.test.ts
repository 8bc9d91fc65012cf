// On Windows, a file that is open cannot be renamed over. These hold everywhere, and can fail only there.
import { closeSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { openIndex } from '../../src/index.js';
import { expectFailure, filesIn, ON_WINDOWS, temporaryFolder } from '../support/index.js';
import { startScript } from '../support/processes.js';

it('commits while readers here and in other processes refresh every millisecond', async () => {
  const [folder, count] = [temporaryFolder(), 30];
  await using writer = await openIndex(folder);
  await using reader = await openIndex(folder, { readOnly: true, autoRefresh: 1 });
  const script = `process.on('warning', ({ message }) => console.log(message));
    const reader = await openIndex(${JSON.stringify(folder)}, { readOnly: true, autoRefresh: 1 });
    console.log('open');
    while (reader.size < ${count}) await new Promise((resolve) => setTimeout(resolve, 10));
    await reader.close();
    console.log('saw all');`;
  const others = [startScript(script), startScript(script)];
  for (const { nextLine } of others) expect(await nextLine()).toBe('open');
  for (let id = 0; id < count; id++) {
    await writer.add({ id });
    await writer.commit();
  }
  for (const { nextLine } of others) expect(await nextLine()).toBe('saw all');
  await vi.waitFor(() => expect(reader.size).toBe(count), 10_000);
});

it('commits once another program has let go of the manifest', async () => {
  const folder = temporaryFolder();
  await using writer = await openIndex(folder);
  const descriptor = openSync(join(folder, 'manifest.numen'), 'r');
  setTimeout(() => closeSync(descriptor), 300);
  await writer.commit({ metadata: 'new' });
  await using reader = await openIndex(folder, { readOnly: true });
  expect(reader.metadata).toBe('new');
});

it.runIf(ON_WINDOWS)('gives up on a manifest that stays open, and loses nothing', async () => {
  const folder = temporaryFolder();
  await using writer = await openIndex(folder);
  await writer.add({ id: 1 });
  const descriptor = openSync(join(folder, 'manifest.numen'), 'r');
  await expectFailure(() => writer.commit(), 'IO_ERROR', /replace .*manifest\.numen/);
  closeSync(descriptor);
  await writer.commit();
  await using reader = await openIndex(folder, { readOnly: true });
  expect(reader.size).toBe(1);
});

it('reads an index whose writer died in the middle of a commit', async () => {
  const folder = temporaryFolder();
  await (await openIndex(folder)).close();
  writeFileSync(join(folder, 'manifest.numen.next'), 'half');
  await using reader = await openIndex(folder, { readOnly: true });
  expect([reader.size, await reader.refresh()]).toEqual([0, false]);
});

it('deletes in the end the files that a reader had open', async () => {
  const folder = temporaryFolder();
  const writer = await openIndex(folder);
  await writer.add({ id: 1 });
  await writer.commit();
  const reader = await openIndex(folder, { readOnly: true });
  await writer.add({ id: 2 }, { replace: 'all' });
  await writer.commit();
  await reader.close();
  await writer.close();
  expect(filesIn(folder)).toHaveLength(2);
});
