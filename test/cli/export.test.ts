import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { importIndex, openIndex } from '../../src/index.js';
import { found, temporaryFolder } from '../support/index.js';
import { frozenCopy } from '../support/old-index.js';
import { numen } from '../support/processes.js';

const exportTo = (folder, file) => numen(['export', '--index', folder, '--to', file]);

it('exports beside a writer, with no trace of what was removed', async () => {
  const [folder, file] = [temporaryFolder(), join(temporaryFolder(), 'shop.numen')];
  await using index = await openIndex(folder);
  await index.add([
    { id: 1, text: 'brass lamp' },
    { id: 2, text: 'unannounced kettle' },
  ]);
  await index.remove(2);
  await index.commit();
  expect(exportTo(folder, file).stdout).toMatch(/^Exported 1 document/);
  const bytes = readFileSync(file);
  expect([bytes.includes('brass'), bytes.includes('unannounced')]).toEqual([true, false]);
  expect(await found(await importIndex(bytes), 'lmap')).toEqual([1]);
});

it("leaves out the command's own notes, and keeps a program's metadata", async () => {
  const [folder, file] = [temporaryFolder(), join(temporaryFolder(), 'shop.numen')];
  await using index = await openIndex(folder);
  await index.commit({ metadata: { cursor: 3, numenCommand: { embedder: { model: '/home/ann/model' } } } });
  expect(exportTo(folder, file).status).toBe(0);
  expect((await importIndex(readFileSync(file))).metadata).toEqual({ cursor: 3 });
});

it.each(['text', 'int8'])('exports the %s index of format 1', async (name) => {
  const file = join(temporaryFolder(), 'old.numen');
  expect(exportTo(frozenCopy(name), file).status).toBe(0);
  expect(await importIndex(readFileSync(file))).toMatchObject({ size: 12, metadata: { cursor: 42 } });
});

it('names the cause and leaves no file, with no index or no folder to write to', () => {
  const out = temporaryFolder();
  expect(exportTo(join(out, 'none'), join(out, 'a'))).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/no index/),
  });
  expect(exportTo(frozenCopy('text'), join(out, 'none/a'))).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/write .*none/),
  });
  expect(readdirSync(out)).toEqual([]);
});
