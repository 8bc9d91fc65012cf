// A word list serves many segments, and has to follow whatever happens to them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { createIndex, importIndex, openIndex } from '../../src/index.js';
import { listsOf } from '../../src/storage/words/listing-policy.js';
import { filesIn, found, temporaryFolder } from '../support/index.js';
import { manifestIn, namedFilesOf } from '../support/old-index.js';

/** A word of letters that no other number has, and that is no slip away from theirs. */
const wordOf = (number) =>
  `w${[...String(number).padStart(5, '0')].map((digit) => 'bcdfghjklm'[digit].repeat(2)).join('')}`;
const documentsOf = (first, count) =>
  Array.from({ length: count }, (_, at) => ({ id: first + at, text: `${wordOf(first + at)} common` }));
const misspelt = (number) => `${wordOf(number).slice(0, 3)}a${wordOf(number).slice(3)}`;
const bestFor = async (index, number) => (await found(index, misspelt(number)))[0];
const countLists = (index) => index.withSnapshot(({ segments }) => listsOf(segments).size);

/** Counts the lists that an index makes from now on. */
function watchListing(index) {
  const { engine } = index.withSnapshot((snapshot) => snapshot);
  const spies = ['listWords', 'listWordsSync'].map((method) => vi.spyOn(engine, method));
  return () => spies.reduce((sum, { mock }) => sum + mock.calls.length, 0);
}

async function twoSegments(folder) {
  const index = await openIndex(folder);
  await index.add(documentsOf(0, 3000));
  await index.add(documentsOf(3000, 3000));
  return index;
}

it('spares a folder, its backup and its export the making of a list', async () => {
  const [folder, backup] = [temporaryFolder(), temporaryFolder()];
  const writer = await twoSegments(folder);
  const bytes = await writer.export();
  await writer.backup(backup);
  await writer.close();
  for (const open of [() => openIndex(folder, { readOnly: true }), () => openIndex(backup), () => importIndex(bytes)]) {
    await using index = await open();
    const made = watchListing(index);
    expect([await bestFor(index, 7), await bestFor(index, 4567), made()]).toEqual([7, 4567, 0]);
    await index.check();
  }
  for (const written of [folder, backup]) expect(filesIn(written).sort()).toEqual(namedFilesOf(written));
});

it('lists a large load before its first search', async () => {
  await using index = createIndex({ store: false });
  await index.add(documentsOf(0, 50_000));
  const made = watchListing(index);
  expect([index.searchSync(misspelt(49_000)).hits[0].id, made()]).toEqual([49_000, 0]);
});

it('keeps few lists, however often it is searched between writes, and finds just the live words', async () => {
  await using index = createIndex();
  for (let first = 0; first < 3000; first += 20) {
    await index.add(documentsOf(first, 20));
    await index.remove(first + 1);
    expect(await bestFor(index, first)).toBe(first);
    expect(await index.suggest(wordOf(first + 1).slice(0, -1))).toEqual([]);
    expect(countLists(index)).toBeLessThan(9);
  }
});

it('lets a reader keep a list that a commit leaves alone, and take up the one that replaces it', async () => {
  const folder = temporaryFolder();
  await (await twoSegments(folder)).close();
  await using reader = await openIndex(folder, { readOnly: true });
  await using writer = await openIndex(folder);
  const firstList = () => reader.withSnapshot(({ segments }) => segments[0].listed.list);
  const before = firstList();
  await writer.add(documentsOf(6000, 1));
  await writer.commit();
  await reader.refresh();
  expect([await bestFor(reader, 6000), firstList()]).toEqual([6000, before]);
  await writer.compact();
  await reader.refresh();
  expect([await bestFor(reader, 6000), firstList().entry.name]).toEqual([6000, manifestIn(folder).wordLists[0].name]);
});

it('erases from the lists too, even the words of a segment that was dropped whole', async () => {
  const folder = temporaryFolder();
  await (await twoSegments(folder)).close();
  await using index = await openIndex(folder);
  const isOnDisk = (word) => filesIn(folder).some((name) => readFileSync(join(folder, name)).includes(word));
  await index.remove(documentsOf(3000, 3000).map(({ id }) => id));
  expect(Buffer.from(await index.export()).includes(wordOf(4567))).toBe(false);
  expect(await found(index, wordOf(4567), { tolerate: { typos: false, forms: false } })).toEqual([]);
  await index.commit();
  await index.compact();
  expect([isOnDisk(wordOf(4567)), isOnDisk(wordOf(7)), await bestFor(index, 7)]).toEqual([false, true, 7]);
});

it('erases a saved list that a search has replaced', async () => {
  const folder = temporaryFolder();
  const plain = (first) => Array.from({ length: 65_536 }, (_, at) => ({ id: `plain${first + at}`, text: 'common' }));
  const first = await openIndex(folder, { fields: ['text'] });
  await first.add(plain(0));
  await first.add(documentsOf(0, 4000));
  await first.close();
  await using index = await openIndex(folder);
  await index.add(plain(100_000));
  await index.remove(documentsOf(0, 4000).map(({ id }) => id));
  await index.commit();
  await index.search('common');
  await index.compact();
  await index.commit();
  expect(filesIn(folder).filter((name) => readFileSync(join(folder, name)).includes(wordOf(1234)))).toEqual([]);
});

it('keeps a shared list through a search in a scope that lacks some of its segments', async () => {
  const folder = temporaryFolder();
  const first = await openIndex(folder, { fields: ['text'], filterable: { id: 'number' } });
  await first.add(documentsOf(0, 3000));
  await first.add(documentsOf(3000, 3000));
  await first.close();
  await using index = await openIndex(folder);
  const lists = () => index.withSnapshot(({ segments }) => segments.slice(0, 2).map(({ listed }) => listed.list));
  const [shared] = lists();
  await index.add(documentsOf(6000, 1));
  expect(await bestFor(index.scope({ id: { gte: 3000 } }), 4567)).toBe(4567);
  expect(lists().map((list) => list === shared)).toEqual([true, true]);
});

it('scores alike, however the segments are listed', async () => {
  await using index = createIndex();
  const joined = (first) => documentsOf(0, 100).map(({ id }) => ({ id: first + id, text: `python3-${wordOf(id)}` }));
  await index.add([...joined(0), ...documentsOf(1000, 5000)]);
  await index.search('common');
  await index.add(joined(100));
  await using copy = await importIndex(await index.export());
  const [own, copied] = [await index.search('python3'), await copy.search('python3')];
  expect([countLists(index), countLists(copy), own.hits]).toEqual([2, 1, copied.hits]);
});

it('leaves a prefix to a thread where its completions must be counted segment by segment', async () => {
  await using index = createIndex({ fields: ['text'], filterable: { id: 'number' }, store: false });
  await index.add(documentsOf(0, 15_000));
  await index.add(documentsOf(15_000, 15_000));
  await using copy = await importIndex(await index.export());
  await copy.search('common');
  const inline = vi.spyOn(Object.getPrototypeOf(copy.withSnapshot(({ searcher }) => searcher)), 'lookUpSync');
  const { hits } = await copy.scope({ id: { gte: 15_000 } }).search('w', { prefix: true });
  const [{ value: firstAnswer }] = inline.mock.results;
  inline.mockRestore();
  expect([hits.length, firstAnswer]).toEqual([10, undefined]);
});

it('makes none under the paper profile', async () => {
  const folder = temporaryFolder();
  const index = await openIndex(folder, { profile: 'paper' });
  const made = watchListing(index);
  await index.add(documentsOf(0, 4000));
  await index.compact();
  await index.export();
  await index.close();
  expect([made(), manifestIn(folder).wordLists]).toEqual([0, []]);
});
