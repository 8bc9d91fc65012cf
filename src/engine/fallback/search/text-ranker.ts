import type { Steps } from '../../../scheduling/pacing.js';
import { sortedInSteps } from '../../../scheduling/steps.js';
import { hasBit } from '../../bitmap.js';
import type { Bitmap } from '../../engine.js';
import { factorOf } from '../../factors.js';
import { SEGMENT_CAPACITY } from '../../format.js';
import type { Condition, TextQuery } from '../../query.js';
import { DocumentScorer } from '../../scorer/document-scorer.js';
import { combineScores } from '../../scoring.js';
import { type Candidate, CandidateFinder } from './candidate-finder.js';
import { SoughtName } from './listed-names.js';
import { Matcher } from './matcher.js';
import { nameScoreOf } from './name-scorer.js';
import type { PlacedTerm } from './placed-terms.js';
import type { SegmentScope } from './scope.js';
import { POSTINGS_PER_DOCUMENT, POSTINGS_PER_STEP, type Scratch } from './scratch.js';
import { TermFinder } from './term-finder.js';
import type { TopHits } from './top-hits.js';

/**
 * For each hit that is wanted, the first threshold comes from terms with this many postings, after a look at this many
 * documents, of which at most this many are scored in each segment.
 */
const [SEED_POSTINGS, SEED_DOCUMENTS, SCORED_SEEDS] = [2, 8, 4];
/** A longer page has so low a threshold that it spares little. */
const MOST_SEEDED = 1000;
const MOST_SORTED_AT_ONCE = 4096;

/** Exact top-k: bounds the documents from the postings, and scores those whose bound could still win. */
export class TextRanker {
  private readonly names: SoughtName[];
  private readonly scorer: DocumentScorer;
  /** The addresses of those that have been scored. */
  private readonly seeds = new Set<number>();

  constructor(
    private readonly scopes: readonly SegmentScope[],
    private readonly placed: readonly (readonly PlacedTerm[])[],
    private readonly query: TextQuery,
    private readonly top: TopHits,
    private readonly scratch: Scratch,
  ) {
    this.names = query.names.map((key) => new SoughtName(key));
    this.scorer = new DocumentScorer(query, scopes[0].fields);
  }

  *run(): Steps<void> {
    const { query, top } = this;
    if (!query.condition && top.limit <= MOST_SEEDED) yield* this.seed();
    for (const scope of this.scopes) {
      const [terms, finder] = this.findersOf(scope);
      try {
        const matcher = new Matcher(terms, 'few');
        const allowed = query.condition && (yield* matcher.candidates(query.condition));
        if (allowed?.count === 0) continue;
        const candidates = yield* finder.findAll(allowed?.possible ?? scope.mask, top.threshold);
        yield* this.scoreBest(candidates, terms, finder, matcher, allowed?.doubtful, Number.POSITIVE_INFINITY);
      } finally {
        terms.release();
      }
      yield;
    }
  }

  private findersOf(scope: SegmentScope): [TermFinder, CandidateFinder] {
    const { query, names, scratch } = this;
    const placed = this.placed[scope.position];
    return [
      new TermFinder(scope, query.terms, placed, scratch),
      new CandidateFinder(scope, query, names, placed, scratch),
    ];
  }

  /** The heaviest terms are the rarest, so their best documents are quick to find, and set a threshold for the rest. */
  private *seed(): Steps<void> {
    const { terms } = this.query;
    const { limit } = this.top;
    const chosen = new Set<number>();
    let [postings, seen] = [0, 0];
    for (const term of [...this.placed[0].keys()].sort((a, b) => terms[b].weight - terms[a].weight)) {
      if (postings < SEED_POSTINGS * limit && terms[term].weight > 0) chosen.add(term);
      postings += terms[term].matched.postings;
    }
    for (let position = 0; position < this.scopes.length && seen < SEED_DOCUMENTS * limit; position++) {
      const [termFinder, finder] = this.findersOf(this.scopes[position]);
      try {
        const found = yield* finder.findLikely(chosen, limit);
        seen += found.seen;
        yield* this.scoreBest(found.likely, termFinder, finder, undefined, undefined, SCORED_SEEDS * limit);
      } finally {
        termFinder.release();
      }
    }
  }

  /** In falling order of their bounds. With no matcher, they are seeds. */
  private *scoreBest(
    candidates: Candidate[],
    terms: TermFinder,
    { scales }: CandidateFinder,
    matcher: Matcher | undefined,
    doubtful: Bitmap | undefined,
    most: number,
  ): Steps<void> {
    const { top, names, query } = this;
    const { scope } = terms;
    const sorted =
      candidates.length > MOST_SORTED_AT_ONCE
        ? yield* sortedInSteps(candidates, (a, b) => candidates[a].bound > candidates[b].bound)
        : candidates.sort((a, b) => b.bound - a.bound);
    const perStep = Math.ceil(POSTINGS_PER_STEP / (POSTINGS_PER_DOCUMENT + query.terms.length) / 4);
    for (let at = 0; at < Math.min(sorted.length, most) && sorted[at].bound >= top.threshold; at++) {
      const { document, unnamedBound } = sorted[at];
      const address = scope.position * SEGMENT_CAPACITY + document;
      if (at % perStep === perStep - 1) yield;
      if (this.seeds.has(address)) continue;
      if (!matcher) this.seeds.add(address);
      const byName = sorted[at].byName > 0 ? nameScoreOf(scope, names, document) : 0;
      if (byName === 0 && unnamedBound < top.threshold) continue;
      const found = terms.find(document);
      if (doubtful && hasBit(doubtful, document) && !matcher?.meets(query.condition as Condition, document, found))
        continue;
      const score = Math.fround(combineScores(this.scorer.score(found, scales, document), byName));
      top.offer(address, Math.fround(score * factorOf(scope.factors, scope.position, document)));
    }
  }
}
