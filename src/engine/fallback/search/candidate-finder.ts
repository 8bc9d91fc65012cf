import type { Steps } from '../../../scheduling/pacing.js';
import type { Bitmap } from '../../engine.js';
import { factorOf, greatestFactor } from '../../factors.js';
import { TIE_BREAK_DIVISOR } from '../../format.js';
import type { TextQuery } from '../../query.js';
import { combineScores } from '../../scoring.js';
import type { SoughtName } from './listed-names.js';
import { forEachListed, NameFinder } from './name-finder.js';
import type { PlacedTerm } from './placed-terms.js';
import { chooseReadings, type Reading } from './reading-order.js';
import { isUnder, MARGIN, type SegmentScope } from './scope.js';
import { type FieldHere, ScoreBounds } from './score-bounds.js';
import { POSTINGS_PER_DOCUMENT, type Scratch } from './scratch.js';
import { TopHits } from './top-hits.js';

/** Beyond this share of the documents, a term's postings are mostly bitmaps, which are quick to look into. */
const DOCUMENTS_PER_LOOK = 6;
/** What it costs to open the postings of a word. */
const LOOKS_PER_WORD = 30;
/** For each hit that is wanted: how much of a group a seed reads. The larger groups seldom hold the best documents. */
const LIKELY_PER_GROUP = 8;
/** For each hit that is wanted: so many names set a threshold with no help from the words. */
const LIKELY_NAMES = 2;

/** A document that could reach the page. */
export interface Candidate {
  readonly document: number;
  bound: number;
  /** The bound that it has if no name of it matches. */
  unnamedBound: number;
  /** The most that its names can score. */
  readonly byName: number;
}

const likelyOf = ({ addresses, scores }: TopHits, byName: number): Candidate[] =>
  addresses.map((document, at) => ({ document, bound: scores[at], unnamedBound: Number.POSITIVE_INFINITY, byName }));

const mostOf = (readings: readonly Reading[]): number => readings.reduce((sum, { most }) => sum + most, 0);

/** Finds the candidates of one segment. */
export class CandidateFinder {
  /** By field number. */
  readonly scales: (Float32Array | undefined)[] = [];
  private readonly fields: FieldHere[] = [];
  /** The most that a sum of 1 in every field would score. */
  private readonly reach: number;

  constructor(
    private readonly scope: SegmentScope,
    private readonly query: TextQuery,
    private readonly names: readonly SoughtName[],
    private readonly placed: readonly PlacedTerm[],
    private readonly scratch: Scratch,
  ) {
    let reach = 0;
    for (const { field, weight } of scope.fields.list) {
      const scales = scope.segment.scalesOf(field);
      if (!scales) continue;
      this.scales[field] = scales;
      this.fields.push({ field, weight, scales });
      reach += weight * scope.segment.greatestScaleOf(field, scales) * MARGIN;
    }
    this.reach = reach;
  }

  /** Every document under the mask whose bound reaches the threshold. */
  *findAll(mask: Bitmap | null, threshold: number): Steps<Candidate[]> {
    const { scope, scratch, reach } = this;
    if (reach === 0) return [];
    const needed = threshold / greatestFactor(scope.factors, scope.position) / MARGIN;
    const readings = chooseReadings(this.query, this.placed, needed / reach);
    const byWords = mostOf(readings) * reach;
    // The least that could reach the page, whether it is the greater or the lesser of a document's two scores.
    const leastByName = Math.min(needed - byWords / TIE_BREAK_DIVISOR, (needed - byWords) * TIE_BREAK_DIVISOR);
    const named = new NameFinder(scope, mask, this.names, leastByName).bounds;
    const deferred = readings.filter(({ isDeferred }) => isDeferred);
    const bounds = new ScoreBounds(scope, this.query, this.placed, this.fields, readings, scratch);
    yield* bounds.readEssential(needed - mostOf(deferred) * reach);
    let open = Array.from(named, ([document, byName]) => ({ document, bound: 0, unnamedBound: 0, byName }));
    for (let at = 0; at < bounds.notedCount; at++) {
      const document = scratch.noted[at];
      if (isUnder(scope.segment, mask, document) && !named.has(document))
        open.push({ document, bound: 0, unnamedBound: 0, byName: 0 });
    }
    // A deferred term is read if that is likely to rule out more documents than it costs.
    let assumed = 0;
    for (const [at, reading] of deferred.entries()) {
      const unread = assumed + mostOf(deferred.slice(at));
      open = open.filter((candidate) => this.setBounds(candidate, bounds, unread) >= threshold);
      const hanging = open.filter((candidate) => this.setBounds(candidate, bounds, assumed) < threshold).length;
      if (hanging * POSTINGS_PER_DOCUMENT < this.looksFor(reading)) assumed += reading.most;
      else
        yield* bounds.readDeferred(
          reading.position,
          open.map(({ document }) => document),
        );
    }
    return open.filter((candidate) => this.setBounds(candidate, bounds, assumed) >= threshold);
  }

  /** The best few by some terms alone, and by their names. Their bounds may be too low. */
  *findLikely(terms: ReadonlySet<number>, count: number): Steps<{ likely: Candidate[]; seen: number }> {
    const { scope, scratch } = this;
    const named = new TopHits(count * LIKELY_NAMES);
    const offer = (document: number, bound: number): void =>
      named.offer(document, bound * factorOf(scope.factors, scope.position, document));
    let knowsNamed = true;
    for (const name of this.names) knowsNamed = forEachListed(scope, scope.mask, name, 0, offer) === 0 && knowsNamed;
    const likely = likelyOf(named, 1);
    if (likely.length === named.limit) return { likely, seen: Number.POSITIVE_INFINITY };
    const readings = chooseReadings(this.query, this.placed, 0, terms);
    const bounds = new ScoreBounds(scope, this.query, this.placed, this.fields, readings, scratch);
    yield* bounds.readEssential(0, count * LIKELY_PER_GROUP);
    const best = new TopHits(count);
    for (let at = 0; at < bounds.notedCount; at++) {
      const document = scratch.noted[at];
      if (isUnder(scope.segment, scope.mask, document) && !named.addresses.includes(document))
        best.offer(document, bounds.boundOf(document) * factorOf(scope.factors, scope.position, document));
    }
    return { likely: likely.concat(likelyOf(best, Number(!knowsNamed))), seen: bounds.notedCount + likely.length };
  }

  private looksFor({ term, documents }: Reading): number {
    const { ordinals, first, end, completesEverywhere } = this.placed[term];
    const words = ordinals.length + (completesEverywhere ? 0 : end - first);
    return Math.min(documents, this.scope.segment.documentCount / DOCUMENTS_PER_LOOK) + words * LOOKS_PER_WORD;
  }

  /** `unread` is what the terms that were not read may add to each field's sum. Gives the bound. */
  private setBounds(candidate: Candidate, bounds: ScoreBounds, unread: number): number {
    const { document } = candidate;
    let byWords = bounds.boundOf(document);
    if (unread > 0)
      for (const { weight, scales } of this.fields) byWords += unread * weight * scales[document] * MARGIN;
    const factor = factorOf(this.scope.factors, this.scope.position, document);
    candidate.unnamedBound = byWords * factor;
    candidate.bound = combineScores(byWords, candidate.byName) * factor;
    return candidate.bound;
  }
}
