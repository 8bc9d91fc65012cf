import { NumenError } from '../../errors.js';
import { modelText } from '../../schema/model-text.js';
import { visitPath } from '../../schema/paths.js';
import { htmlFieldsOf } from '../../schema/settings.js';
import { describe } from '../../schema/values.js';
import { VisibleDocument } from '../../schema/visible-document.js';
import type { SearchRequest } from '../request.js';
import type { Reranker } from '../results.js';
import { type Work, waitFor } from '../work.js';
import type { EngineCalls } from './engine-calls.js';

function textOf(document: object, paths: readonly string[]): string {
  return modelText(
    paths.map((path) => {
      const texts: string[] = [];
      visitPath(document, path, (value) => typeof value !== 'object' && texts.push(String(value)));
      return texts;
    }),
  );
}

function checkScores(scores: ArrayLike<number> | undefined, count: number): ArrayLike<number> {
  if (scores?.length === count && Array.from(scores).every(Number.isFinite)) return scores;
  const given = scores?.length === count ? Array.from(scores).find((score) => !Number.isFinite(score)) : scores;
  const length = scores?.length === undefined || scores.length === count ? '' : ` of ${scores.length}`;
  const message = `The reranker must give ${count} finite numbers, and gave ${describe(given)}${length}`;
  throw new NumenError('BACKEND_ERROR', message);
}

/** What a reranker makes of some documents. Of one whose text is not stored, it reads the words. */
export function* rerankerScores(
  engine: EngineCalls,
  reranker: Reranker,
  query: string,
  addresses: readonly number[],
  { fields, signal }: Pick<SearchRequest, 'fields' | 'signal'>,
): Work<ArrayLike<number>> {
  const { snapshot } = engine;
  const paths = fields.map(({ field }) => snapshot.fields[field]);
  const htmlFields = htmlFieldsOf(snapshot.settings);
  const texts: string[] = [];
  for (const address of addresses) {
    const stored = snapshot.settings.store ? yield* engine.storedAt(address) : {};
    const text = textOf(new VisibleDocument(stored, htmlFields).document, paths);
    texts.push(text.trim() === '' ? snapshot.searcher.wordsAt(address, fields).join(' ') : text);
  }
  return checkScores(yield* waitFor(() => reranker.score(query, texts, { signal })), addresses.length);
}
