import { hasBit } from '../../bitmap.js';
import type { TextQuery } from '../../engine.js';
import { SEGMENT_CAPACITY } from '../../format.js';
import { combineScores } from '../../scoring.js';
import { DocumentScorer } from './document-scorer.js';
import { Matcher } from './matcher.js';
import { NameFinder } from './name-finder.js';
import { type MatchedWord, type SegmentScope, wordsIn } from './scope.js';
import { type Bounds, boundScores, ceilingOf } from './score-bounds.js';
import { TopHits } from './top-hits.js';

/** The share of the query's ceiling that skipped terms may hold. More reads fewer postings and scores more documents. */
const SKIPPED_SHARE = 0.03;
/** Scoring a document costs about as much as reading this many postings. */
const ENTRIES_PER_DOCUMENT = 100;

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
    if (size > ENTRIES_PER_DOCUMENT && ceiling > 0) costly.push({ term, size, ceiling });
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
export function rankText(whole: SegmentScope, query: TextQuery, top: TopHits): void {
  const matcher = query.condition && new Matcher(whole, query.condition);
  const scope = matcher ? { ...whole, mask: matcher.candidates } : whole;
  if (scope.mask?.every((word) => word === 0)) return;
  const matched = Array.from(query.terms, (term) => wordsIn(term.matched, scope.position));
  const names = new NameFinder(scope, query.names);
  const named = names.candidates();
  if (named.size === 0 && matched.every((list) => list.length === 0)) return;
  const { skipped, saved } = chooseSkipped(query, matched, top);
  let bounds = boundScores(scope, query, matched, named, skipped);
  const scorer = new DocumentScorer(scope, query, matched);
  const offer = (document: number): void => {
    if (bounds.values[document] < top.threshold || matcher?.matches(document) === false) return;
    // It rounds at the same steps as the bound does, so it cannot pass that.
    const score = Math.fround(combineScores(scorer.score(document), named.get(document) ? names.scoreOf(document) : 0));
    top.offer(scope.position * SEGMENT_CAPACITY + document, Math.fround(score * (scope.factors?.[document] ?? 1)));
  };
  try {
    const seeds = highestBounds(scope, bounds, top);
    seeds.forEach(offer);
    let candidates = candidatesOf(scope, bounds, top.threshold, seeds);
    if (saved > 0 && candidates.length * ENTRIES_PER_DOCUMENT > 4 * saved + scope.segment.documentCount) {
      bounds = boundScores(scope, query, matched, named, new Set());
      candidates = candidatesOf(scope, bounds, top.threshold, seeds);
    }
    candidates.sort((a, b) => bounds.values[b] - bounds.values[a]).forEach(offer);
  } finally {
    scorer.release();
  }
}
