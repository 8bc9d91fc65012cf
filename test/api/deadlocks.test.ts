// Code that a write waits for must get an error, and not wait for ever, if it calls the same index.
import { EventEmitter, once } from 'node:events';
import { PassThrough, Readable, Transform } from 'node:stream';
import { expect, it, onTestFinished, vi } from 'vitest';
import { createIndex } from '../../src/index.js';
import { topicEmbedder } from '../support/embedder.js';
import { expectFailure, temporaryFolder } from '../support/index.js';

const CALLS = [
  ['add', (index) => index.add({ id: 9 })],
  ['update', (index) => index.update({ id: 9 })],
  ['remove', (index) => index.remove(9)],
  ['commit', (index) => index.commit()],
  ['compact', (index) => index.compact()],
  ['alter', (index) => index.alter({})],
  ['upgrade', (index) => index.upgrade()],
  ['export', (index) => index.export()],
  ['backup', (index) => index.backup(temporaryFolder())],
  ['close', (index) => index.close()],
];

const stage = (task) =>
  new Transform({
    objectMode: true,
    transform: (document, _, done) => void new Promise(setImmediate).then(task).then(() => done(null, document), done),
  });

function useFakeIntervals() {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => vi.useRealTimers());
}

it.each(CALLS)('refuses %s to an embedder, during add, update and alter', async (_, call) => {
  let isArmed = false;
  const embed = async (texts) => {
    await new Promise(setImmediate);
    if (isArmed) await call(index);
    return topicEmbedder().embed(texts);
  };
  const index = createIndex({ fields: ['text'], embedder: topicEmbedder({ embed }) });
  await index.add({ id: 1, text: 'tea', note: 'cat' });
  isArmed = true;
  for (const write of [
    () => index.add({ id: 2, text: 'car' }),
    () => index.update({ id: 1, text: 'car' }),
    () => index.alter({ fields: ['note'] }),
  ])
    await expectFailure(write, 'INVALID_OPTION', /embedder.*same index/);
  expect([index.size, await index.remove(1)]).toEqual([1, 1]);
});

it.each(CALLS)('refuses %s to the last stage of a pipe', async (_, call) => {
  const index = createIndex();
  const pipe = Readable.from([{ id: 1 }]).pipe(stage(() => call(index)));
  await expectFailure(() => index.add(pipe), 'INVALID_OPTION', /stream.*same index/);
});

it('lets the embedder of a query write', async () => {
  const embed = async (texts, { as }) => {
    if (as === 'query') await index.remove(1);
    return topicEmbedder().embed(texts);
  };
  const index = createIndex({ embedder: topicEmbedder({ embed }) });
  await index.add({ id: 1, text: 'tea' });
  await index.search('tea', { mode: 'semantic' });
  expect(index.size).toBe(0);
});

it('drops the call of an earlier stage, which no context shows, after a minute of silence', async () => {
  useFakeIntervals();
  const index = createIndex();
  const last = new PassThrough({ objectMode: true });
  const hasCalled = new Promise((resolve) => {
    const first = stage(() => Promise.all([index.commit(), resolve()])).on('error', (error) => last.destroy(error));
    Readable.from([{ id: 1 }])
      .pipe(first)
      .pipe(last);
  });
  const failing = expectFailure(() => index.add(last), 'INVALID_OPTION', /nothing for 60 s/);
  await hasCalled;
  vi.advanceTimersByTime(60_000);
  await failing;
  expect([await index.add({ id: 2 }), vi.getTimerCount()]).toEqual([{ added: 1, replaced: 0, removed: 0 }, 0]);
});

it('drops the call of an embedder that works in a loop of its own, after ten minutes of silence', async () => {
  useFakeIntervals();
  const requests = new EventEmitter();
  const asked = once(requests, 'texts');
  const worker = asked.then(() => index.commit());
  const embed = () => {
    requests.emit('texts');
    return worker;
  };
  const index = createIndex({ embedder: topicEmbedder({ embed }) });
  const failing = expectFailure(() => index.add({ id: 1, text: 'tea' }), 'INVALID_OPTION', /nothing for 600 s/);
  await asked;
  vi.advanceTimersByTime(600_000);
  await failing;
});

it('lets calls wait behind a slow stream or a slow model, and a stream be silent while none waits', async () => {
  useFakeIntervals();
  const pass = async (seconds) => {
    await new Promise(setImmediate);
    vi.advanceTimersByTime(seconds * 1000);
  };
  const embed = (texts) => pass(599).then(() => topicEmbedder().embed(texts));
  const index = createIndex({ embedder: topicEmbedder({ embed }) });
  const stream = new PassThrough({ objectMode: true });
  const adding = index.add(stream);
  await pass(600);
  const removing = index.remove(0);
  for (let id = 0; id < 3; id++) {
    await pass(59);
    for (let more = 0; more < 300; more += 3) stream.write({ id: id + more, text: 'tea' });
  }
  stream.end();
  expect([(await adding).added, await removing]).toEqual([300, 1]);
});
