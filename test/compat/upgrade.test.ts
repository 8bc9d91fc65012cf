import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { createIndex, openIndex, openVectorIndex } from '../../src/index.js';
import { collect, expectFailure, filesIn, found, ON_WINDOWS, temporaryFolder } from '../support/index.js';
import { changeManifest, frozenCopy, manifestIn, namedFilesOf, oldIndexOf } from '../support/old-index.js';
import { SimulatedDisk } from '../support/simulated-disk.js';

const versionsOf = (index) => [index.info().format, index.info().analyser];
const segmentsIn = (folder) => manifestIn(folder).segments.map(({ name }) => readFileSync(join(folder, name)));
/** The bytes of each section of the records, and all that comes before them. The write numbers tell of removals too. */
function contentsOfSegments(folder) {
  return manifestIn(folder).segments.map(({ name, tableOffset, byteLength }) => {
    const bytes = readFileSync(join(folder, name));
    const { writeNumbers: _, ...table } = JSON.parse(bytes.subarray(tableOffset, byteLength));
    const extents = [[0, table.idHashes[0]], ...Object.values(table)];
    return extents.map(([offset, length]) => bytes.toString('base64', offset, offset + length));
  });
}
const formatsIn = (folder) => [manifestIn(folder).format, manifestIn(folder).segments.map(({ format = 1 }) => format)];
const contentOf = (folder) => filesIn(folder).map((name) => [name, readFileSync(join(folder, name), 'base64')]);
const many = (count) => Array.from({ length: count }, (_, id) => ({ id, text: `Tür ${id}GB can't` }));
/** Only analyser 1 finds the word `can` in "can't". */
const holdingCan = async (index) => (await index.search('"can"', { syntax: true, count: true })).total;

describe('the format', () => {
  it('is 3 for every new index', async () => {
    const opens = [
      [(folder) => openIndex(folder), 3, { text: 'tea' }],
      [(folder) => openIndex(folder, { profile: 'paper' }), 1, { text: 'tea' }],
      [(folder) => openVectorIndex(folder, { dimension: 2 }), 1, { vector: [1, 0] }],
    ];
    for (const [open, analyser, content] of opens) {
      const folder = temporaryFolder();
      await using index = await open(folder);
      expect(manifestIn(folder).format).toBe(3);
      await index.add({ id: 1, ...content });
      expect(await index.upgrade()).toEqual({ analyser });
      expect(versionsOf(index)).toEqual([3, analyser]);
      await index.close();
      expect(manifestIn(folder)).toMatchObject({ format: 3, segments: [{ format: 3, documents: 1 }] });
    }
    expect(await createIndex().upgrade()).toEqual({ analyser: 3 });
  });

  it.each([1, 2])('stays %i, in a backup too, under a writer that changes nothing', async (format) => {
    const [folder, backup] = [frozenCopy('text', format), temporaryFolder()];
    const before = contentOf(folder);
    const index = await openIndex(folder, { profile: 'text' });
    await index.search('lamp');
    await index.remove('missing');
    await index.commit();
    await index.backup(backup);
    expect(versionsOf(index)).toEqual([format, format]);
    await index.close();
    expect(contentOf(folder)).toEqual(before);
    if (format === 1) expect([formatsIn(backup), segmentsIn(backup)]).toEqual([[1, [1, 1]], segmentsIn(folder)]);
  });

  it.each([1, 2])(
    'goes from %i to 3 at the first commit, with old segments beside the new until they merge',
    async (format) => {
      const [folder, backup] = [frozenCopy('text', format), temporaryFolder()];
      await using reader = await openIndex(folder, { readOnly: true });
      await using index = await openIndex(folder);
      const documents = [...(await collect(index.documents())), { id: 'new', title: "can't" }];
      await index.add(documents.at(-1));
      await index.backup(backup);
      await index.commit();
      for (const written of [folder, backup])
        expect(formatsIn(written)).toEqual([3, expect.arrayContaining([format, 3])]);
      await reader.refresh();
      expect(await collect(reader.documents())).toEqual(documents);
      await index.compact();
      await reader.refresh();
      expect(formatsIn(folder)).toEqual([3, [3]]);
      for (const each of [index, reader]) {
        expect([versionsOf(each), await holdingCan(each)]).toEqual([[3, format], 2 - format]);
        expect(await collect(each.documents())).toEqual(documents);
      }
    },
  );

  it.each([
    [2, 3],
    [2, '2'],
    [1, 2],
  ])('%s with a segment of format %j is refused', async (format, segmentFormat) => {
    const folder = frozenCopy('paper');
    changeManifest(folder, (manifest) => {
      manifest.format = format;
      manifest.segments[0].format = segmentFormat;
    });
    await expectFailure(() => openIndex(folder), 'FORMAT_UNSUPPORTED');
  });

  it.each([
    [4, 2],
    [3, 4],
    [2, 3],
    [2, '2'],
    [2, null],
    [1, 1],
  ])('%s with the analyser %j is refused', async (format, analyser) => {
    const folder = frozenCopy('text');
    changeManifest(folder, (manifest) => {
      manifest.format = format;
      manifest.settings.profile.analyser = analyser;
    });
    for (const readOnly of [false, true])
      await expectFailure(() => openIndex(folder, { readOnly }), 'FORMAT_UNSUPPORTED');
  });
});

describe('upgrade', () => {
  it('gives a frozen index the segment of a new one, and readers follow', async () => {
    const [folder, freshFolder] = [frozenCopy('text'), temporaryFolder()];
    await using reader = await openIndex(folder, { readOnly: true });
    await using index = await openIndex(folder);
    const documents = await collect(index.documents());
    const underWay = index.documents();
    const first = await underWay.next();
    expect(await index.upgrade()).toEqual({ analyser: 3 });
    expect([first.value, ...(await collect(underWay))]).toEqual(documents);

    await using fresh = await openIndex(freshFolder, index.info().options);
    await fresh.add(documents);
    await fresh.commit();
    await fresh.compact();
    expect(contentsOfSegments(folder)).toEqual(contentsOfSegments(freshFolder));
    expect(versionsOf(reader)).toEqual([1, 1]);
    expect(await reader.refresh()).toBe(true);
    for (const upgraded of [index, reader]) {
      expect([versionsOf(upgraded), upgraded.metadata]).toEqual([[3, 3], { cursor: 42 }]);
      expect(await upgraded.search('café lamp')).toEqual(await fresh.search('café lamp'));
    }
    await expectFailure(() => reader.upgrade(), 'INDEX_READ_ONLY');
  });

  it('keeps vectors, and the ids and filter values that are not stored, with no embedder', async () => {
    const embedder = { id: 'sums', dimension: 2, embed: async (texts) => texts.map(({ length }) => [length, 9]) };
    const filterable = { tags: 'keyword', added: 'date', sold: 'boolean' };
    const options = { embedder, filterable, fields: ['text', 'id'], store: ['text'] };
    const documents = many(300).map((item, at) => ({
      ...item,
      ...(at % 3 > 0 && { tags: [`t${at % 7}`, 'all'], added: new Date(at), sold: at % 2 === 0 }),
    }));
    const [folder, freshFolder] = [await oldIndexOf(documents, options), temporaryFolder()];
    await using index = await openIndex(folder);
    await index.remove([0, 17]);
    expect(await index.upgrade()).toEqual({ analyser: 3 });
    await using fresh = await openIndex(freshFolder, options);
    await fresh.add(documents.filter(({ id }) => id !== 0 && id !== 17));
    await fresh.commit();
    await fresh.compact();
    expect(contentsOfSegments(folder)).toEqual(contentsOfSegments(freshFolder));
  });

  it.each(['embedded', 'wide'])('keeps the words of %s, which does not store its text', async (name) => {
    const folder = frozenCopy(name);
    const { settings, metadata } = manifestIn(folder);
    await using index = await openIndex(folder);
    const before = await found(index, 'lamp', { mode: 'lexical' });
    for (let round = 0; round < 2; round++) {
      expect(await index.upgrade()).toEqual({ analyser: 1, reason: expect.stringMatching(/not stored.*notes\.text/) });
      expect(manifestIn(folder)).toMatchObject({ format: 3, settings, metadata });
    }
    expect(versionsOf(index)).toEqual([3, 1]);
    expect(formatsIn(folder)).toEqual([3, [3, 3]]);
    expect(await found(index, 'lamp', { mode: 'lexical' })).toEqual(before);
  });

  it('loses no text that JSON left out, and gains no field that JSON added', async () => {
    const withGetter = Object.assign(Object.create({ title: 'inherited' }), { id: 7 });
    await using lacking = await openIndex(await oldIndexOf([withGetter], { fields: ['title'] }));
    expect(await lacking.upgrade()).toEqual({
      analyser: 1,
      reason: expect.stringMatching(/"title" of the document 7/),
    });
    expect(await found(lacking, 'inherited')).toEqual([7]);

    await using numbers = await openIndex(await oldIndexOf([{ id: 1, size: Number.NaN }], { fields: ['size'] }));
    expect(await numbers.upgrade()).toEqual({ analyser: 3 });

    await using gaining = await openIndex(await oldIndexOf([{ id: 1, link: { toJSON: () => 'hidden' }, text: 'tea' }]));
    expect(await gaining.upgrade()).toEqual({ analyser: 3 });
    expect([gaining.info().fields, await found(gaining, 'tea')]).toEqual([['text'], [1]]);
  });

  it('gives an empty index the newest analyser, whatever it stores', async () => {
    await using index = await openIndex(await oldIndexOf([], { fields: ['text'], store: false }));
    expect(await index.upgrade()).toEqual({ analyser: 3 });
  });

  it('takes its turn among writes and merges, while searches go on', async () => {
    const folder = await oldIndexOf(many(9000));
    const index = await openIndex(folder, { autoCommit: 0 });
    const [progress, searches] = [[], []];
    const onProgress = ({ documents }) => {
      progress.push(documents);
      searches.push(holdingCan(index));
    };
    await Promise.all([
      index.add({ id: 'before', text: "can't" }),
      index.remove(5),
      index.compact(),
      index.upgrade({ onProgress }),
      index.add({ id: 'after', text: "can't" }),
      index.compact(),
    ]);
    expect(progress).toEqual([4096, 8192, 9000]);
    expect(await Promise.all(searches)).toEqual([9000, 9000, 9000]);
    await index.close();
    await using reader = await openIndex(folder, { readOnly: true });
    expect((await collect(reader.documents())).slice(-3).map(({ id }) => id)).toEqual([8999, 'before', 'after']);
    expect([reader.size, await holdingCan(reader)]).toEqual([9001, 0]);
    expect(filesIn(folder).sort()).toEqual(namedFilesOf(folder));
  });

  it('leaves the index as it was after an abort, or a callback that throws', async () => {
    const folder = await oldIndexOf(many(17_000));
    const before = contentOf(folder);
    const index = await openIndex(folder);
    for (const stopAt of [4096, 17_000]) {
      const controller = new AbortController();
      const onProgress = ({ documents }) => documents === stopAt && controller.abort(new Error('stop'));
      await expect(index.upgrade({ signal: controller.signal, onProgress })).rejects.toThrow('stop');
    }
    await expect(index.upgrade({ onProgress: () => JSON.parse('') })).rejects.toThrow(SyntaxError);
    await expectFailure(() => index.upgrade({ onProgress: 1 }), 'INVALID_OPTION');
    await expectFailure(() => index.upgrade({ force: true }), 'INVALID_OPTION');
    expect([versionsOf(index), await holdingCan(index)]).toEqual([[3, 1], 17_000]);
    await index.close();
    expect(contentOf(folder)).toEqual(before);
  });
});

describe.skipIf(ON_WINDOWS).each(['text', 'paper'])('upgrade of %s on a failing disk', (name) => {
  async function attempt(beforeCall) {
    const folder = frozenCopy(name);
    const index = await openIndex(folder);
    await index.add({ id: 'new', title: "can't" });
    const disk = new SimulatedDisk(folder);
    disk.beforeCall = (count) => beforeCall(count, disk);
    const result = await index.upgrade().catch((error) => error);
    disk.remove();
    return { folder, index, disk, result };
  }

  async function stateOf(folder) {
    await using reader = await openIndex(folder, { readOnly: true });
    await reader.check();
    return [reader.info().format, reader.size];
  }
  const [OLD, NEW] = [
    [1, 12],
    [3, 13],
  ];

  it('leaves the old commit or the new after a power cut at any call', async () => {
    const [images, folders] = [temporaryFolder(), []];
    const { index, disk } = await attempt((_, disk) => folders.push(...disk.afterPowerCut(images)));
    await index.close();
    expect(folders.length).toBeGreaterThan(10);
    for (const folder of folders) expect([OLD, NEW]).toContainEqual(await stateOf(folder));
    for (const folder of disk.afterPowerCut(temporaryFolder())) expect(await stateOf(folder)).toEqual(NEW);
  });

  it('leaves the old commit after any failed call, and can be tried again', async () => {
    let failures = 0;
    for (let failing = 1, calls = 1; failing <= calls; failing++) {
      const { folder, index, disk, result } = await attempt((count) => {
        if (count === failing) throw Object.assign(new Error('No space left'), { code: 'ENOSPC' });
      });
      calls = Math.max(calls + Number(result instanceof Error), disk.calls.length);
      if (result instanceof Error) {
        failures++;
        expect([result.code, versionsOf(index), index.size]).toEqual(['IO_ERROR', [1, 1], 13]);
        if (name === 'text') expect(await holdingCan(index)).toBe(1);
        expect(await stateOf(folder)).toEqual(OLD);
        await index.upgrade();
      }
      await index.close();
      expect(await stateOf(folder)).toEqual(NEW);
    }
    expect(failures).toBeGreaterThan(10);
  });
});

it.each([undefined, 2])(
  'keeps codes whole under the analyser %s, and finds signs after an upgrade',
  async (analyser) => {
    const texts = ['uses curl-7.88.1 now', 'uses 7.88.1-10 now', 'uses 7.1.88 now', 'uses 1.2.1-1 now', 'a ?? b'];
    await using index = await openIndex(
      await oldIndexOf(
        texts.map((text, id) => ({ id, text })),
        {},
        analyser,
      ),
    );
    const hits = async (query) => (await found(index, query, { syntax: true })).sort();
    const all = () => Promise.all(['7.88.1', '"7.88.1"', 'uses -1.2.11', '??'].map(hits));
    expect(await all()).toEqual([[0, 1], [0, 1], [0, 1, 2, 3], []]);
    await index.upgrade();
    expect(await all()).toEqual([[0, 1], [0, 1], [0, 1, 2, 3], [4]]);
  },
);
