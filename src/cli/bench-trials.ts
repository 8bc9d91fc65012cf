// What `numen bench` times. Each trial has a new index, so no query finds what an earlier one looked up.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createIndex, type IndexOptions, openIndex } from '../index.js';
import type { Workload } from './bench-workload.js';

/** Milliseconds after which a round of queries, of small writes or of commits ends early. */
const [QUERY_TIME, WRITE_TIME, COMMIT_TIME] = [1000, 1000, 250];

/** Each is a number a second. */
export interface Sample {
  readonly documents: number;
  readonly queries: number;
  readonly smallWrites: number;
  readonly commits: number;
}

const rateSince = (start: number, count: number): number => (count * 1000) / (performance.now() - start);

async function loadAndSearch({ documents, queries }: Workload, options: IndexOptions): Promise<[number, number]> {
  const start = performance.now();
  await using index = createIndex(options);
  await index.add(documents);
  index.searchSync('', { limit: 0 });
  const [loaded, indexed] = [rateSince(start, documents.length), performance.now()];
  let answered = 0;
  while (answered < queries.length && performance.now() - indexed < QUERY_TIME) index.searchSync(queries[answered++]);
  return [loaded, rateSince(indexed, answered)];
}

async function writeOneByOne({ documents }: Workload, options: IndexOptions): Promise<number> {
  const start = performance.now();
  await using index = createIndex(options);
  let written = 0;
  while (written < documents.length && performance.now() - start < WRITE_TIME) await index.add(documents[written++]);
  // The last of the work is done for the first search.
  await index.search('', { limit: 0 });
  return rateSince(start, written);
}

async function commitOneByOne({ documents }: Workload, options: IndexOptions): Promise<number> {
  const folder = await mkdtemp(join(tmpdir(), 'numen-bench-'));
  try {
    await using index = await openIndex(folder, options);
    const start = performance.now();
    let committed = 0;
    while (committed < documents.length && performance.now() - start < COMMIT_TIME) {
      await index.add(documents[committed++]);
      await index.commit();
    }
    return rateSince(start, committed);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export async function runTrial(workload: Workload, options: IndexOptions): Promise<Sample> {
  const [documents, queries] = await loadAndSearch(workload, options);
  const smallWrites = await writeOneByOne(workload, options);
  return { documents, queries, smallWrites, commits: await commitOneByOne(workload, options) };
}
