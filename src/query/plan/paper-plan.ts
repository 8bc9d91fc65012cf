import type { FeatureCounts } from '../../analysis/grams.js';
import { logCount } from '../../analysis/grams.js';
import type { PaperQuery } from '../../engine/query.js';
import type { SearchRequest } from '../request.js';
import type { Plan } from './plan.js';
import { anyDocument, NO_WORDS, wordless } from './plan.js';
import type { Vocabulary } from './vocabulary.js';

/** The paper's vector of a text: the logarithm of each count, scaled to unit length. */
export function paperVector({ features, counts }: FeatureCounts): PaperQuery {
  let squares = 0;
  for (let at = 0; at < counts.length; at++) squares += logCount(counts[at]) ** 2;
  const length = Math.sqrt(squares);
  const weights = new Float32Array(counts.length);
  for (let at = 0; at < counts.length; at++) weights[at] = logCount(counts[at]) / length;
  return { features, weights };
}

export function planPaper(text: string, request: SearchRequest, vocabulary: Vocabulary): Plan {
  const scoring = paperVector(vocabulary.countFeatures(text));
  if (scoring.features.length === 0) return wordless(text, request);
  const matching = request.mode === 'lexical' ? () => scoring : anyDocument;
  const cost = (scoring.features.length * vocabulary.documentCount) / 8;
  return { text, fields: request.fields, scoring, matching, narrows: false, cost, ...NO_WORDS };
}
