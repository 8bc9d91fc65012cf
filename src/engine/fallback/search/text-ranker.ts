import type { Steps } from '../../../scheduling/pacing.js';
import { inSteps } from '../../../scheduling/steps.js';
import { hasBit } from '../../bitmap.js';
import type { TextQuery } from '../../engine.js';
import { SEGMENT_CAPACITY } from '../../format.js';
import { combineScores } from '../../scoring.js';
import { DocumentScorer } from './document-scorer.js';
import { Matcher } from './matcher.js';
import { NameFinder } from './name-finder.js';
import { type MatchedWord, type SegmentScope, wordsIn } from './scope.js';
import { boundScores, ceilingOf } from './score-bounds.js';
import { type Bounds, POSTINGS_PER_DOCUMENT, POSTINGS_PER_STEP, type Scratch } from './scratch.js';
import { TopHits } from './top-hits.js';

/** The share of the query's ceiling that skipped terms may hold. More reads fewer postings and scores more documents. */
const SKIPPED_SHARE = 0.03;

/** Picks the terms that weigh least for the entries that they would cost. */
function chooseSkipped(
  query: TextQuery,
  matched: MatchedWord[][],
  top: TopHits,
): { skipped: Set<number>; saved: number } {
  const costly: { term: number; size: number; ceiling: number }[] = [];
  let entries = 0;
  let budget = 0;
  for (let term = 0; term < matched.length; term++) {
    let size = 0;
    for (const { documents } of matched[term]) size += documents;
    if (size === 0) continue;
    const ceiling = ceilingOf(query.terms[term], query.saturation);
    entries += size;
    budget += SKIPPED_SHARE * ceiling;
    if (size > POSTINGS_PER_DOCUMENT && ceiling > 0) costly.push({ term, size, ceiling });
  }
  const skipped = new Set<number>();
  let saved = 0;
  for (const { term, size, ceiling } of costly.sort((a, b) => a.ceiling / a.size - b.ceiling / b.size)) {
    // With too few other entries to fill the page, the skipped terms would decide it.
    if (ceiling > budget || (!top.isFull && entries - saved - size < top.limit)) continue;
    budget -= ceiling;
    skipped.add(term);
    saved += size;
  }
  return { skipped, saved };
}

function highestBounds({ mask }: SegmentScope, { values, documents, count }: Bounds, top: TopHits): readonly number[] {
  const highest = new TopHits(top.limit);
  for (let at = 0, threshold = top.threshold; at < count; at++) {
    const document = documents[at];
    if (values[document] < threshold || (mask && !hasBit(mask, document))) continue;
    highest.offer(document, values[document]);
    threshold = Math.max(threshold, highest.threshold);
  }
  return highest.addresses;
}

function candidatesOf(
  { mask }: SegmentScope,
  { values, documents, count }: Bounds,
  threshold: number,
  done: readonly number[],
): number[] {
  for (const document of done) values[document] = 0;
  const candidates: number[] = [];
  for (let at = 0; at < count; at++) {
    const document = documents[at];
    if (values[document] >= threshold && (!mask || hasBit(mask, document))) candidates.push(document);
  }
  return candidates;
}

/** Exact top-k: bounds every document from the postings, and scores those whose bound could still win. */
export function* rankText(whole: SegmentScope, query: TextQuery, top: TopHits, scratch: Scratch): Steps<void> {
  const matcher = query.condition && (yield* Matcher.of(whole, query.condition));
  const scope = matcher ? { ...whole, mask: matcher.candidates } : whole;
  if (scope.mask?.every((word) => word === 0)) return;
  const matched = Array.from(query.terms, (term) => wordsIn(term.matched, scope.position));
  const names = new NameFinder(scope, query.names);
  const named = names.candidates();
  if (named.size === 0 && matched.every((list) => list.length === 0)) return;
  const { skipped, saved } = chooseSkipped(query, matched, top);
  const { bounds } = scratch;
  yield* boundScores(scratch, scope, query, matched, named, skipped);
  const scorer = new DocumentScorer(scope, query, matched, scratch);
  const offer = (document: number): void => {
    if (bounds.values[document] < top.threshold || matcher?.matches(document) === false) return;
    // It rounds at the same steps as the bound does, so it cannot pass that.
    const score = Math.fround(combineScores(scorer.score(document), named.get(document) ? names.scoreOf(document) : 0));
    top.offer(scope.position * SEGMENT_CAPACITY + document, Math.fround(score * (scope.factors?.[document] ?? 1)));
  };
  const perStep = Math.ceil(POSTINGS_PER_STEP / (POSTINGS_PER_DOCUMENT + query.terms.length));
  const offerAll = (documents: readonly number[]): Steps<void> =>
    inSteps(0, documents.length, perStep, (from, to) => {
      for (let at = from; at < to; at++) offer(documents[at]);
    });
  try {
    const seeds = highestBounds(scope, bounds, top);
    yield* offerAll(seeds);
    let candidates = candidatesOf(scope, bounds, top.threshold, seeds);
    if (saved > 0 && candidates.length * POSTINGS_PER_DOCUMENT > 4 * saved + scope.segment.documentCount) {
      yield* boundScores(scratch, scope, query, matched, named, new Set());
      candidates = candidatesOf(scope, bounds, top.threshold, seeds);
    }
    yield* offerAll(candidates.sort((a, b) => bounds.values[b] - bounds.values[a]));
  } finally {
    scorer.release();
  }
}
