// What a live service sees: memory, event-loop delay, reopening, single writes and churn. Each part has its own process.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { openIndex } from '../../dist/index.js';
import { anyWord, createTable } from '../peers/fts5.mjs';
import { anonymousMemory, folderBytes, peakMemory, seconds, streamCorpus } from '../timing.mjs';
import { CACHE, prepare, seededQueries, seededTexts } from '../workloads.mjs';

const queries = seededQueries();
const seededDocuments = (count) => Array.from(seededTexts(count), (text, id) => ({ id, text }));

async function watched(action) {
  const delay = monitorEventLoopDelay({ resolution: 1 });
  const start = performance.now();
  delay.enable();
  const anonymousMB = await peakMemory(action);
  delay.disable();
  const time = (performance.now() - start) / 1000;
  return { seconds: time, anonymousMB, delayP99: delay.percentile(99) / 1e6, delayMax: delay.max / 1e6 };
}

const PARTS = {
  async load(folder, engine) {
    const index = await openIndex(folder, { engine, fields: ['text'] });
    const corpus = await prepare('1m');
    const load = await watched(() => index.add(streamCorpus(corpus)).then(() => index.commit()));
    await index.remove(Array.from({ length: 10_000 }, (_, at) => at * 100));
    const compact = await watched(() => index.compact());
    await index.close();
    return { load, compact };
  },

  async reopen(folder, engine) {
    const time = await seconds(async () => (await openIndex(folder, { engine, readOnly: true })).search(queries[0]));
    return { milliseconds: time * 1000 };
  },

  async singleWrites(folder) {
    const documents = seededDocuments(200_000);
    const each = async (add, search) => {
      for (const document of documents) {
        await add(document);
        if (document.id % 100 === 99) await search(queries[Math.floor(document.id / 100) % queries.length]);
      }
    };
    const numen = (store) =>
      seconds(async () => {
        const index = await openIndex(join(folder, `store-${store}`), { fields: ['text'], store });
        await each(
          (document) => index.add(document),
          (query) => index.search(query),
        );
        await index.close();
      });
    const sqlite = await seconds(async () => {
      const database = createTable(join(folder, 'fts5.db'), 'porter unicode61').exec('BEGIN');
      const insert = database.prepare('INSERT INTO texts(rowid, text) VALUES(@id, @text)');
      const select = database.prepare('SELECT rowid FROM texts WHERE texts MATCH ? ORDER BY bm25(texts) LIMIT 10');
      await each(
        (document) => insert.run(document),
        (query) => select.all(anyWord(query, 'english')),
      );
      database.exec('COMMIT').close();
    });
    return { seconds: { sqlite, numen: await numen(false), numenStoring: await numen(true) } };
  },

  async churn(folder) {
    const documents = seededDocuments(100_000);
    const index = await openIndex(folder, { fields: ['text'] });
    await index.add(documents);
    await index.commit();
    const freshBytes = folderBytes(folder);
    const rounds = [];
    for (let round = 0; round < 10; round++) {
      let disk = 0;
      for (let first = 0; first < documents.length; first += 1000) {
        // A stride scatters the replacements over all segments, which is the hard case.
        await index.add(
          Array.from({ length: 1000 }, (_, at) => documents[((first + at) * (7919 + 10 * round)) % documents.length]),
        );
        await index.commit();
        disk = Math.max(disk, folderBytes(folder) / freshBytes);
      }
      globalThis.gc();
      const descriptors = readdirSync('/proc/self/fd').length;
      rounds.push({
        peakDisk: disk,
        disk: folderBytes(folder) / freshBytes,
        anonymousMB: anonymousMemory(),
        descriptors,
      });
    }
    await index.close();
    return rounds;
  },
};

const GROUPS = {
  native: [['load', 'native'], ...Array(5).fill(['reopen', 'native'])],
  fallback: [
    ['load', 'fallback'],
    ['reopen', 'fallback'],
  ],
  writes: [['singleWrites']],
  churn: [['churn']],
};

const [first, ...rest] = process.argv.slice(2);
if (first === '--part') {
  const rounded = (_, value) => (typeof value === 'number' ? Number(value.toPrecision(3)) : value);
  const [part, folder, engine] = rest;
  console.log(part, engine ?? '', JSON.stringify(await PARTS[part](folder, engine), rounded));
} else {
  await prepare('1m');
  for (const group of first ? [first, ...rest] : ['native', 'fallback', 'writes', 'churn']) {
    const folder = mkdtempSync(join(CACHE, 'round-'));
    for (const [part, ...engine] of GROUPS[group]) {
      execFileSync(
        process.execPath,
        [...process.execArgv, '--expose-gc', process.argv[1], '--part', part, folder, ...engine],
        {
          stdio: 'inherit',
        },
      );
    }
    rmSync(folder, { recursive: true });
  }
}
