import { logCount } from '../../analysis/grams.js';
import type { Engine, PaperQuery } from '../../engine/engine.js';
import type { Snapshot } from '../../storage/snapshot.js';
import { checkCount } from '../parse/parse-query.js';
import { NOTHING, type Plan } from './plan.js';

/** The paper's vector of a text: the logarithm of each count, scaled to unit length. */
export function paperVector(engine: Engine, text: string): PaperQuery {
  const { features, counts } = engine.countFeatures(text);
  let squares = 0;
  for (let at = 0; at < counts.length; at++) squares += logCount(counts[at]) ** 2;
  const length = Math.sqrt(squares);
  const weights = new Float32Array(counts.length);
  for (let at = 0; at < counts.length; at++) weights[at] = logCount(counts[at]) / length;
  return { features, weights };
}

export function planPaper(snapshot: Snapshot, text: string): Plan {
  checkCount(text.match(/\S+/g)?.length ?? 0);
  const query = paperVector(snapshot.engine, text);
  if (query.features.length === 0) return NOTHING;
  const cost = (query.features.length * snapshot.documentCount) / 8;
  return { query, condition: () => query, narrows: false, cost, sources: () => [] };
}
