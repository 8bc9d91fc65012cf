// The curves of the `text` score, which the engines, the encoder and OpenSearch all follow.
import { LENGTH_OFFSET, TIE_BREAK_DIVISOR } from './format.js';

/** BM25's curve: each repeat of a word adds less than the last. */
export function saturate(count: number, saturation: number): number {
  return (count * (saturation + 1)) / (count + saturation);
}

/** What a field of this many words multiplies its score by. */
export function scaleOf(length: number): number {
  return 1 / Math.sqrt(Math.sqrt(length + LENGTH_OFFSET));
}

/** Of a document's score by its words and its score by its name, the greater counts, and the lesser breaks ties. */
export function combineScores(byWords: number, byName: number): number {
  return byName > 0 ? Math.max(byWords, byName) + Math.min(byWords, byName) / TIE_BREAK_DIVISOR : byWords;
}
