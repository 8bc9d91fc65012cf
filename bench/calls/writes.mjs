// The rows that put documents in. A row gets its input and `time`, which it calls once with the number of items.
import { RECORD_OPTIONS } from './inputs.mjs';

const [COMMITS, CHANGES] = [9000, 12_000];

/** The first third goes untimed, since a service has long been writing to its index. */
async function timeLast(items, time, action) {
  const untimed = Math.floor(items.length / 3);
  await action(items.slice(0, untimed));
  await time(items.length - untimed, () => action(items.slice(untimed)));
}

/** From an empty folder to a closed index. */
const loading = (write, hasRecords) => (input, time) => {
  const [documents, path] = [hasRecords ? input.records : input.documents, input.fresh()];
  return time(documents.length, async () => {
    const index = await input.open(path, hasRecords && RECORD_OPTIONS);
    await write(index, documents);
    await index.close();
  });
};

const inBatchesOf = (size) =>
  loading(async (index, documents) => {
    for (let at = 0; at < documents.length; at += size) await index.add(documents.slice(at, at + size));
  });

/** Changes records all over an index, one at a time. The commit at the end is timed too. */
const changing =
  (change, most = CHANGES) =>
  async (input, time) => {
    const index = await input.open(await input.shopCopy());
    const { records } = input;
    const count = Math.min(most, Math.floor(records.length / 10));
    const chosen = Array.from({ length: count }, (_, at) => records[(at * 104_729) % records.length]);
    await timeLast(chosen, time, async (some) => {
      for (const record of some) await change(index, record);
      await index.commit();
    });
    await index.close();
  };

const committed = ({ documents }) => documents.filter((_, at) => at % Math.ceil(documents.length / COMMITS) === 0);

async function* streamOf(documents) {
  yield* documents;
}

const ROWS = {
  add: { title: '`add` of one array', run: loading((index, documents) => index.add(documents)) },
  stream: { title: '`add` of a stream', run: loading((index, documents) => index.add(streamOf(documents))) },
  thousands: { title: '`add` in batches of 1,000', run: inBatchesOf(1000) },
  hundreds: { title: '`add` in batches of 100', run: inBatchesOf(100) },
  singles: {
    title: '`add`, one at a time',
    run: loading(async (index, documents) => {
      for (const document of documents) await index.add(document);
    }),
  },
  records: {
    title: '`add` of records with a title and four filter fields',
    run: loading((index, records) => index.add(records), true),
  },
  commit: {
    title: '`add` of one, and a `commit`',
    also: ['fts5'],
    async run(input, time) {
      const [index, documents] = [await input.open(input.fresh()), committed(input)];
      await timeLast(documents, time, async (some) => {
        for (const document of some) {
          await index.add(document);
          await index.commit();
        }
      });
      await index.close();
    },
    async fts5(input, time) {
      const { createTable } = await import('../peers/fts5.mjs');
      const path = input.fresh();
      for (const ending of ['-wal', '-shm']) input.fresh(`fresh${ending}`);
      const [database, documents] = [createTable(path, 'porter unicode61', true, 4096), committed(input)];
      database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL');
      const insert = database.prepare('INSERT INTO texts(rowid, text) VALUES(?, ?)');
      await timeLast(documents, time, (some) => {
        for (const { id, text } of some) insert.run(id, text);
      });
      database.close();
    },
  },
  update: {
    title: '`update` of one price',
    also: ['release'],
    run: changing((index, { id, price }) => index.update({ id, price: price + 1 })),
  },
  scopedAdd: {
    title: '`add` of one in a `scope`',
    run: changing((index, record) => index.scope({ brand: record.brand }).add(record), 2000),
  },
  remove: { title: '`remove` of one id', run: changing((index, { id }) => index.remove(id)) },
  removeWhere: {
    title: '`remove` of one by `where`',
    run: changing((index, { date }) => index.remove({ where: { date } }), 2000),
  },
  addAndSearch: {
    title: '`add` of one, and a `search`',
    run: changing((index, record) => index.add(record).then(() => index.search(record.title)), 1000),
  },
};

/** On one core, a stall includes the turns of every other thread. */
export const WRITES = Object.fromEntries(
  Object.entries(ROWS).map(([name, row]) => [name, { ...row, also: [...(row.also ?? []), 'two-cores'] }]),
);
