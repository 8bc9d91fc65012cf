import type { FieldWeight } from '../../engine/engine.js';
import { SEGMENT_CAPACITY } from '../../engine/format.js';
import { NumenError } from '../../errors.js';
import { visitPath } from '../../schema/paths.js';
import { fromStoredForm } from '../../schema/stored-form.js';
import { describe } from '../../schema/values.js';
import type { Snapshot } from '../../storage/snapshot.js';
import type { Reranker } from '../results.js';
import { readStored, type Work, waitFor } from '../work.js';
import type { Scored } from './sorted-hits.js';

/** With no `depth`, this many of the best hits are reranked together, whichever page asks for them. */
const FIRST_HITS = 20;

interface Page {
  readonly offset: number;
  readonly limit: number;
  readonly fields: readonly FieldWeight[];
}

export interface Reranking {
  readonly reranker: Reranker;
  /** Undefined if the caller gave none. */
  readonly depth: number | undefined;
  readonly signal: AbortSignal | undefined;
}

/** What a model reads of a document. Short fields come first, so that a title survives the model's cut. */
export function modelText(fields: Iterable<readonly string[]>): string {
  return Array.from(fields, (texts) => texts.join('\n'))
    .filter((text) => text !== '')
    .sort((a, b) => a.length - b.length || (a < b ? -1 : 1))
    .join('\n');
}

function* textAt(snapshot: Snapshot, address: number, paths: readonly string[]): Work<string> {
  const stored = yield* readStored(snapshot.recordsAt(address), address % SEGMENT_CAPACITY);
  const document = fromStoredForm(stored as string);
  return modelText(
    paths.map((path) => {
      const texts: string[] = [];
      visitPath(document, path, (value) => typeof value !== 'object' && texts.push(String(value)));
      return texts;
    }),
  );
}

/** How many of the best hits a page is made from. */
export function hitsNeeded({ offset, limit }: Page, reranking: Reranking | undefined): number {
  return reranking ? (reranking.depth ?? Math.max(FIRST_HITS, offset + limit)) : offset + limit;
}

const bestFirst = (hits: Scored[]): Scored[] => hits.sort((a, b) => b.score - a.score);

/**
 * One page of the hits, with the reranker's scores. Ties keep their order. Past the hits that are reranked together, a
 * page holds those that it would without a reranker, so pages of any sizes neither repeat a hit nor skip one.
 */
export function* rerankPage(
  snapshot: Snapshot,
  query: string,
  best: readonly Scored[],
  { offset, limit, fields }: Page,
  reranking: Reranking,
): Work<Scored[]> {
  const depth = reranking.depth ?? FIRST_HITS;
  const together = offset < depth ? best.slice(0, depth) : [];
  const hits = [...together, ...best.slice(Math.max(offset, depth))];
  const paths = fields.map(({ field }) => snapshot.fields[field]);
  const scored = yield* rescore(snapshot, query, hits, paths, reranking);
  const rest = scored.splice(together.length);
  return bestFirst([...bestFirst(scored).slice(offset, offset + limit), ...rest]);
}

function* rescore(
  snapshot: Snapshot,
  query: string,
  hits: readonly Scored[],
  paths: readonly string[],
  { reranker, signal }: Reranking,
): Work<Scored[]> {
  if (hits.length === 0) return [];
  const texts: string[] = [];
  for (const { address } of hits) texts.push(yield* textAt(snapshot, address, paths));
  const scores = yield* waitFor(Promise.resolve(reranker.score(query, texts, { signal })));
  if (scores?.length !== hits.length || !Array.from(scores).every(Number.isFinite)) {
    const given = scores?.length === hits.length ? Array.from(scores).find((score) => !Number.isFinite(score)) : scores;
    const count = scores?.length === undefined || scores.length === hits.length ? '' : ` of ${scores.length}`;
    throw new NumenError(
      'BACKEND_ERROR',
      `The reranker must give ${hits.length} finite numbers, and gave ${describe(given)}${count}`,
    );
  }
  return hits.map(({ address }, at) => ({ address, score: scores[at] }));
}
