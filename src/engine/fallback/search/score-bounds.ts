import type { Steps } from '../../../scheduling/pacing.js';
import type { Term, TextQuery } from '../../engine.js';
import { FULL_SIMILARITY, MAX_TERMS } from '../../format.js';
import { combineScores, saturate } from '../../scoring.js';
import { decoded } from '../segment/postings.js';
import type { MatchedWord, SegmentScope } from './scope.js';
import { nearShareOf } from './scope.js';
import { POSTINGS_PER_STEP, type Scratch } from './scratch.js';

/** A cell holds a bound in its high bits and, in its low bits, one plus the last term that added to it. */
const TAG_MASK = MAX_TERMS;
/** Stands for the most that any field can score, so a sum may stop there and still be a bound. */
const CELL_LIMIT = 2 ** 29;
/** Covers the rounding of the single-precision arithmetic. */
export const MARGIN = 1.0001;

/** What it costs to open the postings of a word. */
const WORD_COST = 32;

/** The most that a term can add to a field's sum, leaving out its pair. */
export function ceilingOf(term: Term, saturation: number): number {
  return (term.weight + term.exactWeight) * (saturation + 1) + term.leadWeight;
}

function addGroup(scratch: Scratch, size: number, tag: number, fresh: number, paired: number, again: number): void {
  const { cells, touched } = scratch;
  let count = scratch.touchedCount;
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
  scratch.touchedCount = count;
}

/**
 * An upper bound on the score of every document of a segment, from the postings alone. A skipped term is not read, and
 * counts for every document with its ceiling. The result is in `scratch.bounds`.
 */
export function* boundScores(
  scratch: Scratch,
  scope: SegmentScope,
  query: TextQuery,
  matched: MatchedWord[][],
  named: ReadonlyMap<number, number>,
  skipped: ReadonlySet<number>,
): Steps<void> {
  const { segment } = scope;
  const { terms, saturation } = query;
  const ceiling = terms.reduce((sum, term) => sum + ceilingOf(term, saturation) + term.pairWeight, 0);
  const units = ceiling > 0 ? CELL_LIMIT / ceiling : 1;
  const toStep = (value: number): number => (value > 0 ? (Math.floor(value * units) | TAG_MASK) + 1 : 0);
  let base = 0;
  for (const i of skipped) base += ceilingOf(terms[i], saturation) + (skipped.has(i - 1) ? terms[i].pairWeight : 0);

  /** Tells about how much work it was, in postings. */
  const addTerm = (i: number, field: number, nearShare: number): number => {
    let read = 0;
    const { weight, exactWeight, leadWeight, pairWeight } = terms[i];
    // A pair with a skipped term cannot be ruled out.
    const unseenPairs = (skipped.has(i - 1) ? pairWeight : 0) + (skipped.has(i + 1) ? terms[i + 1].pairWeight : 0);
    for (const word of matched[i]) {
      // Spelling words come last, and only ever lower a score.
      if (word.similarity === 0) break;
      read += WORD_COST + word.documents;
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
          scratch,
          postings.decode(),
          i + 1,
          toStep(fresh),
          toStep(fresh + pairWeight * similarity),
          toStep(weight * rise + bonus),
        );
      }
    }
    return read;
  };

  scratch.bounds.clear(segment.documentCount);
  let work = 0;
  for (const { field, weight } of scope.fields) {
    const scales = segment.scalesOf(field);
    if (!scales) continue;
    scratch.cells.fill(0, 0, segment.documentCount);
    scratch.touchedCount = 0;
    for (let i = 0; i < terms.length; i++) {
      if (!skipped.has(i)) work += addTerm(i, field, nearShareOf(scope, weight));
      if (work < POSTINGS_PER_STEP) continue;
      work = 0;
      yield;
    }
    addField(scratch, segment.documentCount, scales, base * units, (weight * MARGIN) / units);
  }
  addNamesAndBoosts(scratch, named, scope.factors);
}

/** A `base` is earned by every document. */
function addField(scratch: Scratch, documentCount: number, scales: Float32Array, base: number, factor: number): void {
  const { bounds, cells, touched } = scratch;
  const { values } = bounds;
  for (let at = 0, count = base > 0 ? documentCount : scratch.touchedCount; at < count; at++) {
    const document = base > 0 ? at : touched[at];
    // A damaged list may hold any number.
    if (document >= documentCount) continue;
    bounds.raise(document, values[document] + ((cells[document] & ~TAG_MASK) + base) * scales[document] * factor);
  }
}

function addNamesAndBoosts(
  { bounds }: Scratch,
  named: ReadonlyMap<number, number>,
  factors: Float32Array | undefined,
): void {
  for (const [document, score] of named) bounds.raise(document, combineScores(bounds.values[document], score));
  if (!factors) return;
  for (let at = 0; at < bounds.count; at++) bounds.values[bounds.documents[at]] *= factors[bounds.documents[at]];
}
