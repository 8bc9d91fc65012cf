import { SEGMENT_CAPACITY } from '../engine/format.js';
import { NumenError } from '../errors.js';
import type { Snapshot } from '../storage/snapshot.js';
import { fromStoredForm } from '../storage/stored-form.js';
import { visitPath } from './paths.js';
import type { Reranker } from './results.js';
import type { Scored } from './sort.js';
import { describe } from './values.js';

export interface Reranking {
  readonly reranker: Reranker;
  readonly depth: number;
  readonly signal: AbortSignal | undefined;
}

/** What a model reads of a document. Short fields come first, so that a title survives the model's cut. */
export function modelText(fields: Iterable<readonly string[]>): string {
  return Array.from(fields, (texts) => texts.join('\n'))
    .filter((text) => text !== '')
    .sort((a, b) => a.length - b.length || (a < b ? -1 : 1))
    .join('\n');
}

function textAt(snapshot: Snapshot, address: number, paths: readonly string[]): string {
  const document = fromStoredForm(snapshot.recordsAt(address).stored(address % SEGMENT_CAPACITY) as string);
  return modelText(
    paths.map((path) => {
      const texts: string[] = [];
      visitPath(document, path, (value) => typeof value !== 'object' && texts.push(String(value)));
      return texts;
    }),
  );
}

/** The hits with the reranker's scores, best first. Ties keep their order. */
export async function rerank(
  snapshot: Snapshot,
  query: string,
  hits: readonly Scored[],
  paths: readonly string[],
  { reranker, signal }: Reranking,
): Promise<Scored[]> {
  if (hits.length === 0) return [];
  const scores = await reranker.score(
    query,
    hits.map(({ address }) => textAt(snapshot, address, paths)),
    { signal },
  );
  if (scores?.length !== hits.length || !Array.from(scores).every(Number.isFinite)) {
    const given = scores?.length === hits.length ? Array.from(scores).find((score) => !Number.isFinite(score)) : scores;
    const count = scores?.length === undefined || scores.length === hits.length ? '' : ` of ${scores.length}`;
    throw new NumenError(
      'BACKEND_ERROR',
      `The reranker must give ${hits.length} finite numbers, and gave ${describe(given)}${count}`,
    );
  }
  return hits.map(({ address }, at) => ({ address, score: scores[at] })).sort((a, b) => b.score - a.score);
}
