// MaxScore's rule: terms that together cannot lift a document to the threshold are deferred. They find no document, and
// only add to those that the other terms have found.
import { FULL_SIMILARITY } from '../../format.js';
import type { Bonus, TextQuery } from '../../query.js';
import type { PlacedTerm } from './placed-terms.js';

/**
 * Deferring a term lets more documents of the others through. That pays if it has this share of as many postings, or if it
 * takes no more than this share of the budget.
 */
const [LEAST_POSTING_SHARE, SLIGHT_SHARE] = [0.7, 0.2];
const LEAST_DEFERRED = 64;

/** How the postings of one term are to be read in a segment. Its figures are parts of a field's sum. */
export class Reading {
  /** A bonus is counted when the last of its terms is read. These are of pairs, which rise with this term's similarity. */
  pairs = 0;
  phrases = 0;
  /** The earliest reading that a document must have met to earn one of those. Its own position stands for none. */
  partner = Number.POSITIVE_INFINITY;
  /** The bonuses that it is part of. */
  readonly bonuses: Bonus[] = [];
  isDeferred = false;
  position = 0;

  constructor(
    readonly term: number,
    /** The most that the term itself can add. */
    readonly ceiling: number,
    readonly documents: number,
  ) {}

  get most(): number {
    return this.ceiling + this.pairs + this.phrases;
  }

  get withBonuses(): number {
    return this.bonuses.reduce((sum, { weight }) => sum + weight, this.ceiling);
  }
}

function defer(readings: readonly Reading[], byTerm: readonly Reading[], budget: number): void {
  let postings = readings.reduce((sum, { documents }) => sum + documents, 0);
  let spent = 0;
  for (const reading of readings.toSorted((a, b) => a.withBonuses / a.documents - b.withBonuses / b.documents)) {
    const { documents, ceiling, bonuses } = reading;
    if (spent + ceiling >= budget || documents < LEAST_DEFERRED) continue;
    reading.isDeferred = true;
    // A document that the essential terms lack can earn only the bonuses that need none of them.
    const alone = bonuses.filter(({ phrase }) => phrase.every((term) => byTerm[term].isDeferred));
    const most = alone.reduce((sum, { weight }) => sum + weight, ceiling);
    const isSlight = spent + reading.withBonuses < SLIGHT_SHARE * budget;
    reading.isDeferred =
      spent + most < budget && (isSlight || documents >= LEAST_POSTING_SHARE * (postings - documents));
    if (!reading.isDeferred) continue;
    spent += most;
    postings -= documents;
  }
}

function charge({ phrase, weight }: Bonus, byTerm: readonly Reading[], topSimilarity: (term: number) => number): void {
  const [last, partner] = [...new Set(phrase)].map((term) => byTerm[term]).sort((a, b) => b.position - a.position);
  if (phrase.length === 2) last.pairs += weight * topSimilarity((partner ?? last).term);
  else last.phrases += weight;
  last.partner = !partner || last.partner === last.position ? last.position : Math.min(last.partner, partner.position);
}

/**
 * The essential ones in the order of the query, and then the deferred, heaviest first. `budget` is the sum that a document
 * needs, in every field at once. With `only`, no other term is read at all.
 */
export function chooseReadings(
  query: TextQuery,
  placed: readonly PlacedTerm[],
  budget: number,
  only?: ReadonlySet<number>,
): Reading[] {
  const isHere = (term: number): boolean => placed[term].documents > 0 && (only?.has(term) ?? true);
  const byTerm = placed.map(({ documents }, at) => {
    const { weight, exactWeight, leadWeight } = query.terms[at];
    return new Reading(at, (weight + exactWeight) * (query.saturation + 1) + leadWeight, documents);
  });
  const bonuses = query.bonuses.filter(({ phrase, weight }) => weight > 0 && phrase.every(isHere));
  for (const bonus of bonuses) for (const term of bonus.phrase) byTerm[term].bonuses.push(bonus);
  const all = byTerm.filter((reading) => isHere(reading.term) && reading.withBonuses > 0);
  if (budget > 0) defer(all, byTerm, budget);
  const deferred = all.filter(({ isDeferred }) => isDeferred).sort((a, b) => b.withBonuses - a.withBonuses);
  const readings = [...all.filter(({ isDeferred }) => !isDeferred), ...deferred];
  for (let at = 0; at < readings.length; at++) readings[at].position = at;
  const topSimilarity = (term: number): number =>
    Math.max(placed[term].similarities[0] ?? 0, query.terms[term].matched.completions?.similarity ?? 0) /
    FULL_SIMILARITY;
  for (const bonus of bonuses) charge(bonus, byTerm, topSimilarity);
  return readings;
}
