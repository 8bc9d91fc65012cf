// What `learn` costs on one core: its time, memory and longest stall, the indexing rate afterwards, and an export's size.
// Its arguments are a workload, such as scifact, gcide or 1m, and then an engine.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openIndex } from '../../dist/index.js';
import { folderBytes, longestStall, peakMemory, seconds, streamCorpus } from '../timing.mjs';
import { prepare } from '../workloads.mjs';

const [name = 'scifact', engine = 'native'] = process.argv.slice(2);
const ROUNDS = 3;
const MOST_TIMED = 200_000;
const folder = await prepare(name);
const root = mkdtempSync(join(tmpdir(), 'numen-learning-'));
const open = (path) => openIndex(join(root, path), { engine, threads: 1 });
const megabytes = (bytes) => (bytes / 1e6).toFixed(1);

const index = await open('learnt');
await index.add(streamCorpus(folder));
await index.commit();
const plainBytes = folderBytes(join(root, 'learnt'));
let [learning, stall] = [0, 0];
const memory = await peakMemory(async () => {
  stall = await longestStall(async () => {
    learning = await seconds(() => index.learn());
  });
});
const learntBytes = (await index.export()).length;

const records = [];
for await (const record of streamCorpus(folder)) if (records.push(record) === MOST_TIMED) break;
const plain = await open('plain');
const times = [[], []];
for (let round = 0; round < ROUNDS; round++)
  for (const [side, one] of [plain, index].entries()) {
    await one.add([], { replace: 'all' });
    times[side].push(await seconds(() => one.add(records).then(() => one.commit())));
  }
console.table({
  'learning, s': learning.toFixed(1),
  'peak memory, MB': memory.toFixed(0),
  'longest stall, ms': stall.toFixed(0),
  'model, MB': megabytes(index.info().model.bytes),
  'export, MB': `${megabytes(plainBytes)} to ${megabytes(learntBytes)}`,
  'indexing, over its plain rate': (Math.min(...times[0]) / Math.min(...times[1])).toFixed(2),
});
await Promise.all([index.close(), plain.close()]);
rmSync(root, { recursive: true });
