import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it, vi } from 'vitest';
import { openIndex } from '../../src/index.js';
import { collect, expectFailure, found, ON_WINDOWS, temporaryFolder } from '../support/index.js';
import { segmentHashesIn, segmentsOf } from '../support/segment-hashes.js';

async function writeIndex(path, text, options = {}) {
  await using index = await openIndex(path, options);
  await index.add({ id: text, text });
}

const sizeOf = (folder) => readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);

it('reopens with no options, and names an option that differs', async () => {
  const path = join(temporaryFolder(), 'new', 'ünï cödé'.repeat(20));
  await writeIndex(pathToFileURL(path), 'kept', { fields: { text: 2 }, store: ['text'] });
  await expectFailure(() => openIndex(path, { profile: 'paper' }), 'INDEX_MISMATCH', /profile is "paper".*"text"/);
  await expectFailure(() => openIndex(path, { fields: ['text'] }), 'INDEX_MISMATCH', /fields/);
  await using index = await openIndex(path);
  expect((await index.search('kept')).hits).toMatchObject([{ id: 'kept', document: { text: 'kept' } }]);
});

it('keeps odd ids and documents through a file', async () => {
  const folder = temporaryFolder();
  const documents = ['\ud800', '__proto__', 'a\nb', 7, '7'].map((id) => ({ id, text: `${id}\u2028`, at: new Date(1) }));
  const writer = await openIndex(folder);
  await writer.add(documents);
  await writer.close();
  await using index = await openIndex(folder);
  expect(await Promise.all(documents.map(({ id }) => index.get(id)))).toEqual(documents);
});

it("refuses a folder of other people's files, and deletes nothing", async () => {
  const folder = temporaryFolder();
  writeFileSync(join(folder, 'thesis.docx'), 'precious');
  await expectFailure(() => openIndex(folder), 'INVALID_OPTION', /thesis\.docx/);
  await expectFailure(() => openIndex(join(folder, 'thesis.docx')), 'IO_ERROR');
  expect(readdirSync(folder)).toEqual(['thesis.docx']);
});

it('creates nothing as a reader, or with a wrong option', async () => {
  const path = join(temporaryFolder(), 'absent');
  await expectFailure(() => openIndex(path, { readOnly: true }), 'INDEX_NOT_FOUND');
  await expectFailure(() => openIndex(path, { store: 3 }), 'INVALID_OPTION');
  expect(existsSync(path)).toBe(false);
});

it('shows a reader only commits, when it refreshes', async () => {
  const folder = temporaryFolder();
  await using writer = await openIndex(folder);
  await using reader = await openIndex(folder, { readOnly: true });
  await writer.add({ id: 1, text: 'news' });
  expect([await reader.refresh(), reader.size]).toEqual([false, 0]);
  await writer.commit({ metadata: { cursor: 5 } });
  expect([reader.size, await reader.refresh(), reader.metadata]).toEqual([0, true, { cursor: 5 }]);
  expect(await found(reader, 'news')).toEqual([1]);
  await expectFailure(() => reader.remove(1), 'INDEX_READ_ONLY');
  await writer.add({ id: 2, text: 'other' }, { replace: 'all' });
  await writer.commit();
  // The writer has deleted the file that this reads.
  expect(await collect(reader.documents())).toEqual([{ id: 1, text: 'news' }]);
});

it('commits and refreshes by itself', async () => {
  const folder = temporaryFolder();
  await using writer = await openIndex(folder, { autoCommit: 5 });
  await using reader = await openIndex(folder, { readOnly: true, autoRefresh: 5 });
  for (const id of [1, 2]) {
    await writer.add({ id });
    await vi.waitFor(() => expect(reader.size).toBe(id), 10_000);
  }
});

it.skipIf(ON_WINDOWS)('follows an index that is swapped in by rename or by symlink', async () => {
  const [live, next, link] = ['live', 'next', 'link'].map((name, _, __, root = temporaryFolder()) => join(root, name));
  await writeIndex(live, 'first');
  symlinkSync(live, link);
  await using reader = await openIndex(link, { readOnly: true });
  await writeIndex(next, 'second', { profile: 'paper' });
  renameSync(live, `${live}.old`);
  renameSync(next, live);
  expect([await reader.refresh(), await found(reader, 'second')]).toEqual([true, ['second']]);
  rmSync(link);
  await expectFailure(() => reader.refresh(), 'INDEX_NOT_FOUND');
  symlinkSync(`${live}.old`, link);
  expect([await reader.refresh(), await found(reader, '')]).toEqual([true, ['first']]);
});

it.skipIf(ON_WINDOWS)('never writes into an index that took the place of its own', async () => {
  const path = join(temporaryFolder(), 'live');
  const writer = await openIndex(path);
  renameSync(path, `${path}.old`);
  mkdirSync(path);
  await writer.add({ id: 1 });
  await expectFailure(() => writer.commit(), 'IO_ERROR', /moved or replaced/);
  expect(readdirSync(path)).toEqual([]);
  rmSync(path, { recursive: true });
  renameSync(`${path}.old`, path);
  await writer.close();
});

it('backs up a live index as of one moment', async () => {
  const [folder, target] = [temporaryFolder(), temporaryFolder()];
  await using index = await openIndex(folder);
  await index.add({ id: 1, text: 'committed' });
  await index.commit();
  await index.add({ id: 2, text: 'pending' });
  await Promise.all([index.backup(target), index.add({ id: 3 }, { replace: 'all' }), index.compact(), index.commit()]);
  await expectFailure(() => index.backup(target), 'INVALID_OPTION', /not empty/);
  await using copy = await openIndex(target);
  expect(await found(copy, 'committed pending')).toEqual([1, 2]);
});

it('merges in the background, so that rewriting everything does not grow the folder', async () => {
  const folder = temporaryFolder();
  const sizes = [];
  for (let round = 0; round < 5; round++) {
    const index = await openIndex(folder);
    for (let id = 0; id < 3000; id++) {
      await index.add({ id: (id * 7) % 3000, text: `document number ${id} of round ${round}` });
      if (id % 200 === 0) await index.commit();
    }
    await index.close();
    sizes.push(sizeOf(folder));
  }
  expect(Math.max(...sizes)).toBeLessThan(2 * sizes[0]);
  expect(readdirSync(folder).length).toBeLessThan(20);
});

it('merges single writes into the segment that one load gives, whatever their values', async () => {
  const settings = { filterable: { tags: 'keyword', size: 'number', place: 'point' } };
  const list = Array.from({ length: 40 }, (_, id) => ({
    id,
    text: `entry ${id}`,
    tags: [[], ['z', 'a', 'z'], 'm', undefined][id % 4],
    size: [-0, [3, 1], null][id % 3],
    place: [
      { lat: id, lon: 1 },
      { lat: -id, lon: 2 },
    ].slice(id % 3),
  }));
  const folder = temporaryFolder();
  const index = await openIndex(folder, settings);
  for (const document of list) await index.add(document).then(() => index.search('entry'));
  await index.compact();
  await index.close();
  expect(segmentHashesIn(folder)).toEqual(await segmentsOf(list, settings));
});
