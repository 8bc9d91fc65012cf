import { randomUUID } from 'node:crypto';
import type { Description } from './catalogue.js';
import type { Cluster, Json } from './cluster.js';
import { allOf, anyOf } from './filter-query.js';

export interface Statistics {
  readonly documents: number;
  readonly occurrences: number;
}

// Copies of a shard refresh at different moments, so a version and what is learnt under it must come from one copy.
/** For the word list: any one copy, the same for this process. */
export const SAME_COPY = randomUUID();
/**
 * For the documents, since a request for one shard cannot name its copy in that way. Under segment replication, it is
 * also the only copy that a refresh brings up to date.
 */
export const PRIMARY = '_primary_first';

/** What searches see of an index now. */
export interface Version {
  readonly size: number;
  /** Differs after any write has become visible. */
  readonly mark: string;
}

interface TermVectors {
  term_vectors?: { words?: { terms: Record<string, { doc_freq?: number; ttf?: number }> } };
}

const eachShard = ({ shards }: Description): string[] =>
  Array.from({ length: shards }, (_, shard) => `_shards:${shard}|${PRIMARY}`);

/** A write raises a shard's last sequence number, and a removal lowers its count. Neither takes a scan to read. */
export async function versionOf(cluster: Cluster, index: Description): Promise<Version> {
  const body = { size: 0, track_total_hits: true, aggs: { last: { max: { field: '_seq_no' } } } };
  const replies = await cluster.searchAll<{ last: { value: number | null } }>([
    ...eachShard(index).map((preference) => ({ index: index.name, preference, body })),
    { index: index.words, preference: SAME_COPY, body },
  ]);
  return {
    size: replies.slice(0, -1).reduce((sum, { hits }) => sum + (hits.total?.value ?? 0), 0),
    mark: replies.map(({ hits, aggregations }) => `${hits.total?.value}:${aggregations.last.value}`).join(),
  };
}

/** From each shard's term dictionary, with no scan. Removed documents count until the cluster merges them away. */
export async function statisticsOf(
  cluster: Cluster,
  index: Description,
  words: readonly string[],
): Promise<Map<string, Statistics>> {
  const totals = new Map(words.map((word) => [word, { documents: 0, occurrences: 0 }]));
  if (words.length === 0) return totals;
  const body = { doc: { words: words.join(' ') } };
  const wanted = { term_statistics: true, field_statistics: false, positions: false, offsets: false };
  const replies = await Promise.all(
    eachShard(index).map((preference) =>
      cluster.request<TermVectors>(`read the statistics of ${index.name}`, (client) =>
        client.termvectors({ index: index.name, preference, body, ...wanted }),
      ),
    ),
  );
  for (const { term_vectors } of replies) {
    for (const [word, total] of totals) {
      const { doc_freq = 0, ttf = 0 } = term_vectors?.words?.terms[word] ?? {};
      total.documents += doc_freq;
      total.occurrences += ttf;
    }
  }
  return totals;
}

export const holdingAny = (words: readonly string[], fields: readonly string[]): Json =>
  anyOf(fields.map((field) => ({ terms: { [field]: words } })));

/** For each word, how many live documents hold it in any of the fields, and pass any scope. */
export async function countHolders(
  cluster: Cluster,
  index: Description,
  words: readonly string[],
  fields: readonly string[],
  scope: Json | undefined,
): Promise<number[]> {
  const { aggregations } = await cluster.search<never, { words: { buckets: { doc_count: number }[] } }>(
    index.name,
    {
      size: 0,
      track_total_hits: false,
      query: allOf([holdingAny(words, fields), ...(scope ? [scope] : [])]),
      aggs: { words: { filters: { filters: words.map((word) => holdingAny([word], fields)) } } },
    },
    { preference: PRIMARY },
  );
  return aggregations.words.buckets.map(({ doc_count }) => doc_count);
}

/** For each query, whether a document matches. Each shard stops at its first. */
export async function matchEach(cluster: Cluster, index: Description, queries: readonly Json[]): Promise<boolean[]> {
  const replies = await cluster.searchAll(
    queries.map((query) => ({
      index: index.name,
      preference: PRIMARY,
      body: { query, size: 0, track_total_hits: true, terminate_after: 1 },
    })),
  );
  return replies.map(({ hits }) => (hits.total?.value ?? 0) > 0);
}

export async function matchesAny(cluster: Cluster, index: Description, query: Json): Promise<boolean> {
  return (await matchEach(cluster, index, [query]))[0];
}
