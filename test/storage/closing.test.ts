import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { openIndex } from '../../src/index.js';
import { expectFailure, filesIn, temporaryFolder } from '../support/index.js';

const numbered = (count) => Array.from({ length: count }, (_, id) => ({ id, text: `entry ${id}` }));

it('takes its files back from an iterator that was left unfinished', async () => {
  const folder = temporaryFolder();
  const index = await openIndex(folder);
  await index.add(numbered(100));
  await index.commit();
  const iterator = index.documents();
  await iterator.next();
  await index.add(numbered(50), { replace: 'all' });
  await index.close();
  expect(filesIn(folder)).toHaveLength(2);
  if (process.platform === 'linux') expect(readFileSync('/proc/self/maps', 'utf8')).not.toContain(folder);
  await expectFailure(() => iterator.next(), 'INDEX_CLOSED');
});

it.each([false, true])('closes only after a backup has ended, with readOnly %s', async (readOnly) => {
  const [folder, target] = [temporaryFolder(), temporaryFolder()];
  const writer = await openIndex(folder);
  await writer.add(numbered(5000));
  await writer.close();
  const index = await openIndex(folder, { readOnly });
  const backup = index.backup(target);
  await index.close();
  expect(filesIn(target)).toContain('manifest.numen');
  await backup;
  await using copy = await openIndex(target);
  expect(copy.size).toBe(5000);
});
