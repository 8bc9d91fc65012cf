import type { Term, TextQuery } from '../../engine.js';
import { FULL_SIMILARITY, MAX_TERMS, SEGMENT_CAPACITY } from '../../format.js';
import { combineScores, saturate } from '../../scoring.js';
import { decoded } from '../segment/postings.js';
import type { MatchedWord, SegmentScope } from './scope.js';
import { nearShareOf } from './scope.js';

/** A cell holds a bound in its high bits and, in its low bits, one plus the last term that added to it. */
const TAG_MASK = MAX_TERMS;
/** Stands for the most that any field can score, so a sum may stop there and still be a bound. */
const CELL_LIMIT = 2 ** 29;
/** Covers the rounding of the single-precision arithmetic. */
export const MARGIN = 1.0001;

const cells = new Int32Array(SEGMENT_CAPACITY);
/** The documents whose cells are not zero, and room for one more write. Most queries touch few. */
const touched = new Uint16Array(SEGMENT_CAPACITY + 1);
let touchedCount = 0;

/** A bound for each document of a segment, and a list of those whose bound is above zero. */
export class Bounds {
  readonly values = new Float32Array(SEGMENT_CAPACITY);
  readonly documents = new Uint16Array(SEGMENT_CAPACITY);
  count = 0;

  clear(documentCount: number): void {
    this.values.fill(0, 0, documentCount);
    this.count = 0;
  }

  /** `value` is no less than the bound so far. */
  raise(document: number, value: number): void {
    const wasZero = this.values[document] === 0;
    this.values[document] = value;
    if (wasZero && this.values[document] > 0) this.documents[this.count++] = document;
  }
}

const bounds = new Bounds();

/** The most that a term can add to a field's sum, leaving out its pair. */
export function ceilingOf(term: Term, saturation: number): number {
  return (term.weight + term.exactWeight) * (saturation + 1) + term.leadWeight;
}

function addGroup(size: number, tag: number, fresh: number, paired: number, again: number): void {
  let count = touchedCount;
  for (let at = 0; at < size; at++) {
    const document = decoded[at];
    const cell = cells[document];
    const last = cell & TAG_MASK;
    const step = last === tag ? again : last === tag - 1 ? paired : fresh;
    cells[document] = Math.min(cell - last + step, CELL_LIMIT) | tag;
    // Without a branch, which would be hard to predict.
    touched[count] = document;
    count += (cell - 1) >>> 31;
  }
  touchedCount = count;
}

/**
 * An upper bound on the score of every document of a segment, from the postings alone. A skipped term is not read, and
 * counts for every document with its ceiling. The result is valid until the next call.
 */
export function boundScores(
  scope: SegmentScope,
  query: TextQuery,
  matched: MatchedWord[][],
  named: ReadonlyMap<number, number>,
  skipped: ReadonlySet<number>,
): Bounds {
  const { segment } = scope;
  const { terms, saturation } = query;
  const ceiling = terms.reduce((sum, term) => sum + ceilingOf(term, saturation) + term.pairWeight, 0);
  const units = ceiling > 0 ? CELL_LIMIT / ceiling : 1;
  const toStep = (value: number): number => (value > 0 ? (Math.floor(value * units) | TAG_MASK) + 1 : 0);
  let base = 0;
  for (const i of skipped) base += ceilingOf(terms[i], saturation) + (skipped.has(i - 1) ? terms[i].pairWeight : 0);

  const addTerm = (i: number, field: number, nearShare: number): void => {
    const { weight, exactWeight, leadWeight, pairWeight } = terms[i];
    // A pair with a skipped term cannot be ruled out.
    const unseenPairs = (skipped.has(i - 1) ? pairWeight : 0) + (skipped.has(i + 1) ? terms[i + 1].pairWeight : 0);
    for (const word of matched[i]) {
      // Spelling words come last, and only ever lower a score.
      if (word.similarity === 0) break;
      const similarity = word.similarity / FULL_SIMILARITY;
      const share = similarity < 1 && terms[i].prefersExact ? similarity * nearShare : similarity;
      for (const postings = segment.wordPostings(word.ordinal); postings.next(); ) {
        if (postings.field !== field) continue;
        const count = scope.countCode.countOf(postings.count);
        const bonus =
          (similarity === 1 ? exactWeight * saturate(count, saturation) : 0) +
          (scope.countCode.isInLead(postings.count) ? leadWeight * share : 0);
        const fresh = weight * saturate(share * count, saturation) + bonus + unseenPairs * similarity;
        // A more similar word came first, so this one starts some way up the saturation curve.
        const rise = saturate(share * (count + 1), saturation) - saturate(share, saturation);
        addGroup(
          postings.decode(),
          i + 1,
          toStep(fresh),
          toStep(fresh + pairWeight * similarity),
          toStep(weight * rise + bonus),
        );
      }
    }
  };

  bounds.clear(segment.documentCount);
  for (const { field, weight } of scope.fields) {
    const scales = segment.scalesOf(field);
    if (!scales) continue;
    cells.fill(0, 0, segment.documentCount);
    touchedCount = 0;
    for (let i = 0; i < terms.length; i++) if (!skipped.has(i)) addTerm(i, field, nearShareOf(scope, weight));
    addField(segment.documentCount, scales, base * units, (weight * MARGIN) / units);
  }
  for (const [document, score] of named) bounds.raise(document, combineScores(bounds.values[document], score));
  if (scope.factors) {
    for (let at = 0; at < bounds.count; at++)
      bounds.values[bounds.documents[at]] *= scope.factors[bounds.documents[at]];
  }
  return bounds;
}

/** A `base` is earned by every document. */
function addField(documentCount: number, scales: Float32Array, base: number, factor: number): void {
  const { values } = bounds;
  for (let at = 0, count = base > 0 ? documentCount : touchedCount; at < count; at++) {
    const document = base > 0 ? at : touched[at];
    // A damaged list may hold any number.
    if (document >= documentCount) continue;
    bounds.raise(document, values[document] + ((cells[document] & ~TAG_MASK) + base) * scales[document] * factor);
  }
}
