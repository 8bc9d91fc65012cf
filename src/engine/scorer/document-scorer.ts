import { FULL_SIMILARITY, OTHER_FIELDS_DIVISOR } from '../format.js';
import type { Term, TextQuery } from '../query.js';
import { saturate } from '../scoring.js';
import { type Occurrence, similarityBefore } from './occurrences.js';
import type { SearchedFields } from './searched-fields.js';

/** Similarities are in units of `FULL_SIMILARITY`. */
class Counts {
  exact = 0;
  /** The sum of the similarities of the others. */
  near = 0;
  completion = 0;
}

/** What a field holds of one term. */
class Tally {
  readonly placed = new Counts();
  readonly extra = new Counts();
  respelt = 0;
  lead = 0;
}

/** The `text` score of a document by its words. This defines the score; postings only bound it. */
export class DocumentScorer {
  private readonly tallies: (Tally | undefined)[];
  /** By term, the bonuses whose phrases end with it. */
  private readonly endings: number[][];
  /** By bonus, the best product of the similarities of its last two words. */
  private readonly products: number[];
  private readonly touched: number[] = [];
  private readonly earned: number[] = [];
  /** For each term and then each bonus, the most that a field has given it, and those that have been given any. */
  private readonly bests: Float64Array;
  private readonly scored: number[] = [];
  private total = 0;

  constructor(
    private readonly query: TextQuery,
    private readonly fields: SearchedFields,
  ) {
    this.bests = new Float64Array(query.terms.length + query.bonuses.length);
    this.tallies = query.terms.map(() => undefined);
    this.endings = query.terms.map(() => []);
    this.products = query.bonuses.map(() => 0);
    for (const [bonus, { phrase }] of query.bonuses.entries()) this.endings[phrase[phrase.length - 1]].unshift(bonus);
  }

  /** `scales` are the segment's, by field number. */
  score(found: readonly Occurrence[], scales: readonly (Float32Array | undefined)[], document: number): number {
    this.total = 0;
    for (let at = 0; at < found.length; at++) {
      this.tally(found, at);
      const { field } = found[at];
      if (at + 1 < found.length && found[at + 1].field === field) continue;
      const weight = this.fields.weights[field] as number;
      this.endField(this.fields.lightest / weight, (scales[field]?.[document] ?? 0) * weight);
    }
    for (const part of this.scored) this.bests[part] = 0;
    this.scored.length = 0;
    return Math.fround(this.total);
  }

  private tally(found: readonly Occurrence[], at: number): void {
    const { term, similarity, isExtra, isInLead, isCompletion } = found[at];
    let tally = this.tallies[term];
    if (!tally) {
      tally = this.tallies[term] = new Tally();
      this.touched.push(term);
    }
    const counts = isExtra ? tally.extra : tally.placed;
    if (isCompletion) counts.completion = similarity;
    else if (similarity === FULL_SIMILARITY) counts.exact++;
    else counts.near += similarity;
    if (similarity === 0) tally.respelt++;
    if (isExtra) return;
    if (isInLead) tally.lead = Math.max(tally.lead, similarity);
    for (const bonus of this.endings[term]) {
      const product = similarity * similarityBefore(found, at, this.query.bonuses[bonus].phrase);
      if (product <= this.products[bonus]) continue;
      if (this.products[bonus] === 0) this.earned.push(bonus);
      this.products[bonus] = product;
    }
  }

  private earnedBy(term: Term, { exact, near, completion }: Counts, nearShare: number): number {
    const { saturation } = this.query;
    const count = Math.max(exact + (near / FULL_SIMILARITY) * nearShare, (completion / FULL_SIMILARITY) * nearShare);
    return term.weight * saturate(count, saturation) + term.exactWeight * saturate(exact, saturation);
  }

  private worthOf(term: Term, tally: Tally, nearShare: number): number {
    const { placed, extra } = tally;
    const respelt = Math.min(tally.respelt, placed.exact);
    placed.exact -= respelt;
    placed.near += respelt * (FULL_SIMILARITY - 1);
    const lead = tally.lead === FULL_SIMILARITY ? 1 : (tally.lead / FULL_SIMILARITY) * nearShare;
    // An extra word repeats what stands in the text, so only one of the two counts.
    const ofExtras = term.ignoresExtras ? 0 : this.earnedBy(term, extra, nearShare);
    return Math.max(this.earnedBy(term, placed, nearShare), ofExtras) + term.leadWeight * lead;
  }

  private endField(nearShare: number, scale: number): void {
    const { terms, bonuses } = this.query;
    for (const at of this.touched) {
      this.add(at, scale * this.worthOf(terms[at], this.tallies[at] as Tally, terms[at].prefersExact ? nearShare : 1));
      this.tallies[at] = undefined;
    }
    for (const at of this.earned) {
      this.add(
        terms.length + at,
        scale * bonuses[at].weight * (this.products[at] / (FULL_SIMILARITY * FULL_SIMILARITY)),
      );
      this.products[at] = 0;
    }
    this.touched.length = this.earned.length = 0;
  }

  /** `part` is a term, or a bonus after the terms. */
  private add(part: number, worth: number): void {
    const best = this.bests[part];
    this.total += Math.max(0, worth - best) + Math.min(worth, best) / OTHER_FIELDS_DIVISOR;
    if (worth <= best) return;
    if (best === 0) this.scored.push(part);
    this.bests[part] = worth;
  }
}
