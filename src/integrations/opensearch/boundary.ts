// Keeps reads and writes by id inside a scope, and inside the filter of `replace`. A cluster has no write that depends on a
// filter. So each document is tested by a search, and then written only if it still has the version that was tested.
import { type Boundary, failing, type Refuse } from '../../indexing/boundary.js';
import { runPaced } from '../../scheduling/pacing.js';
import type { Id } from '../../schema/settings.js';
import type { PendingDocuments } from '../../storage/pending-documents.js';
import { type BulkOutcome, sendBulk, type Version } from './bulk.js';
import type { Description } from './catalogue.js';
import { backendError, type Cluster } from './cluster.js';
import { type Fetched, fetchDocuments } from './documents-by-id.js';
import { filterQuery } from './filter-query.js';
import { clusterIdOf } from './layout.js';
import { retrying } from './retries.js';
import { PRIMARY } from './statistics.js';

/** Under the default of `index.max_result_window`. */
const IDS_AT_ONCE = 8192;
/** How many times a document may change between its test and its use. */
const MOST_ROUNDS = 32;
const LIMITS = ['scope', 'replace'] as const;

/** A document that the cluster has, and the first filter that it fails. */
export interface Standing extends Fetched {
  readonly outside: (typeof LIMITS)[number] | undefined;
}

const isSameVersion = (a: Version, b: Version): boolean =>
  a._seq_no === b._seq_no && a._primary_term === b._primary_term;

export class ClusterBoundary {
  /** The documents that this write has put outside the filter of `replace` itself, and so may overwrite. */
  private readonly ownOutsiders = new Set<string>();

  constructor(
    private readonly cluster: Cluster,
    private readonly index: Description,
    private readonly filters: Boundary,
    private readonly signal?: AbortSignal,
  ) {}

  /** By their ids on the cluster, those of the documents that exist. */
  async standings(ids: readonly Id[], withSources = false): Promise<Map<string, Standing>> {
    const standings = new Map<string, Standing>();
    const distinct = [...new Set(ids.map(clusterIdOf))];
    for (let first = 0; first < distinct.length; first += IDS_AT_ONCE) {
      const some = distinct.slice(first, first + IDS_AT_ONCE);
      await retrying(() => this.test(some, withSources, standings), this.signal);
    }
    return standings;
  }

  /** Those of some documents that do not pass a filter, by position. */
  async failing(name: keyof Boundary, pending: PendingDocuments): Promise<number[]> {
    const filter = this.filters[name];
    if (!filter || pending.count === 0) return [];
    return [...(await runPaced(failing(filter, pending)))];
  }

  /** Throws unless all may be written, and otherwise gives the standings of those that they would overwrite. */
  async requireInside(pending: PendingDocuments, refuse: Refuse): Promise<Map<string, Standing>> {
    const { ids } = pending.records;
    const [leaving] = await this.failing('scope', pending);
    if (leaving !== undefined) throw refuse('leaves', leaving, ids[leaving]);
    const standings = await this.standings(ids);
    for (const [position, id] of ids.entries()) {
      const { outside, _id = '' } = standings.get(clusterIdOf(id)) ?? {};
      if (outside === 'scope' || (outside && !this.ownOutsiders.has(_id))) throw refuse(outside, position, id);
    }
    return standings;
  }

  /** As `sendBulk`. `sources` are those of `pending`, by their ids on the cluster. */
  write(pending: PendingDocuments, sources: ReadonlyMap<string, string>, refuse: Refuse): Promise<BulkOutcome> {
    return this.untilDone(sources, async (left) => {
      const standings = await this.requireInside(pending, refuse);
      const versions = [...left.keys()].flatMap((id) => standings.get(id) ?? []);
      const fresh = new Map([...left].filter(([id]) => !standings.has(id)));
      const known = new Map([...left].filter(([id]) => standings.has(id)));
      const outcomes = [await this.send('create', fresh), await this.send('index', known, versions)];
      for (const position of await this.failing('replace', pending)) {
        const id = clusterIdOf(pending.records.id(position));
        if (outcomes.some(({ results }) => (results.get(id) ?? 'noop') !== 'noop')) this.ownOutsiders.add(id);
      }
      return outcomes;
    });
  }

  /** As `sendBulk`. A document outside counts as `not_found`. */
  remove(ids: readonly Id[]): Promise<BulkOutcome> {
    return this.untilDone(new Map(ids.map((id) => [clusterIdOf(id), ''])), async (left) => {
      const standings = await this.standings(ids.filter((id) => left.has(clusterIdOf(id))));
      const inside = [...standings.values()].filter(({ outside }) => !outside);
      const absent = { results: new Map(Array.from(left.keys(), (id) => [id, 'not_found'])) };
      for (const { _id } of inside) absent.results.delete(_id);
      return [absent, await this.send('delete', new Map(inside.map(({ _id }) => [_id, ''])), inside)];
    });
  }

  /** Tries again for the documents that another writer changed between the test and the write. */
  private async untilDone(
    sources: ReadonlyMap<string, string>,
    attempt: (left: ReadonlyMap<string, string>) => Promise<BulkOutcome[]>,
  ): Promise<BulkOutcome> {
    const outcome: BulkOutcome = { results: new Map() };
    const left = new Map(sources);
    for (let round = 0; left.size > 0 && !outcome.failure; round++) {
      this.requireRoundsLeft(round);
      for (const { results, failure } of await attempt(left)) {
        outcome.failure ??= failure;
        for (const [id, result] of results) if (result !== 'noop' && left.delete(id)) outcome.results.set(id, result);
      }
    }
    return outcome;
  }

  private requireRoundsLeft(round: number): void {
    if (round < MOST_ROUNDS) return;
    throw backendError(`test a document of ${this.index.name}`, `others changed it ${MOST_ROUNDS} times meanwhile`);
  }

  private send(
    operation: Parameters<typeof sendBulk>[2],
    sources: ReadonlyMap<string, string>,
    versions?: readonly Version[],
  ): Promise<BulkOutcome> {
    return sendBulk(this.cluster.client, this.index.name, operation, sources, this.signal, versions);
  }

  private async test(ids: readonly string[], withSources: boolean, standings: Map<string, Standing>): Promise<void> {
    const cluster = this.cluster.until(this.signal);
    const { name, settings } = this.index;
    const should = LIMITS.map((_name) => ({ bool: { filter: filterQuery(this.filters[_name], settings), _name } }));
    for (let [left, round] = [ids, 0]; left.length > 0; round++) {
      this.requireRoundsLeft(round);
      // Searches did not see the newest versions of those that are left. This refreshes only their shards.
      const how = { _source: withSources, preference: PRIMARY, refresh: round > 0, realtime: round === 0 };
      const found = (await fetchDocuments(cluster, name, left, how)).filter((document) => document.found);
      if (found.length === 0) return;
      const query = { bool: { filter: { ids: { values: found.map(({ _id }) => _id) } }, should } };
      const body = { query, size: found.length, _source: false, seq_no_primary_term: true };
      const { hits } = await cluster.search<Version & { matched_queries?: string[] }>(name, body, {
        preference: PRIMARY,
      });
      const tested = new Map(hits.hits.map((hit) => [hit._id, hit]));
      left = found.flatMap((document) => {
        const hit = tested.get(document._id);
        if (!hit || !isSameVersion(hit, document)) return [document._id];
        standings.set(hit._id, { ...document, outside: LIMITS.find((limit) => !hit.matched_queries?.includes(limit)) });
        return [];
      });
    }
  }
}
