import { EXTRAS, FIRST_WORD, LONG_TOKEN, MAX_FIELDS } from '../../../analysis/constants.js';
import { longToken } from '../../../analysis/tokens.js';
import type { Term, TextQuery } from '../../engine.js';
import { FULL_SIMILARITY, LEAD_WORDS } from '../../format.js';
import { saturate } from '../../scoring.js';
import type { MatchedWord, SegmentScope } from './scope.js';
import { nearShareOf } from './scope.js';
import type { Scratch } from './scratch.js';

/** Similarities are in units of `FULL_SIMILARITY`. */
interface Occurrences {
  exact: number;
  /** The sum of the similarities of the others. */
  near: number;
}

/** What a field holds of one term. */
class Tally {
  readonly placed: Occurrences = { exact: 0, near: 0 };
  readonly extra: Occurrences = { exact: 0, near: 0 };
  respelt = 0;
  lead = 0;
  pair = 0;
  lastSimilarity = 0;
  /** How many terms stand together in order, up to the last word of this one. */
  lastRun = 0;
  lastPosition = -2;
  isTouched = false;

  clear(): void {
    this.placed.exact = this.placed.near = this.extra.exact = this.extra.near = 0;
    this.respelt = this.lead = this.pair = 0;
    this.lastPosition = -2;
    this.isTouched = false;
  }
}

interface Link {
  readonly token: number;
  readonly term: number;
  readonly similarity: number;
  next: number;
}

/** The `text` score of a document, from its token stream. This defines the score; postings only bound it. */
export class DocumentScorer {
  private readonly links: Link[] = [];
  private readonly tallies: Tally[] = [];
  private readonly touched: number[] = [];
  private readonly weights: number[] = [];
  private readonly firstLinks: Uint32Array;
  private readonly leastWeight: number;
  private readonly scales: (Float32Array | undefined)[] = [];

  constructor(
    private readonly scope: SegmentScope,
    private readonly query: TextQuery,
    matched: readonly MatchedWord[][],
    scratch: Scratch,
  ) {
    for (const { field, weight } of scope.fields) {
      this.weights[field] = weight;
      this.scales[field] = scope.segment.scalesOf(field);
    }
    const tokenCount = FIRST_WORD + scope.segment.wordCount;
    if (scratch.firstLinks.length < tokenCount) scratch.firstLinks = new Uint32Array(tokenCount);
    const { firstLinks } = scratch;
    this.firstLinks = firstLinks;
    for (let term = 0; term < matched.length; term++) {
      this.tallies.push(new Tally());
      for (const { ordinal, similarity } of matched[term])
        this.links.push({ token: scope.segment.tokenOf(ordinal), term, similarity, next: 0 });
    }
    // A word's links run from its last term to its first, so that it never pairs with itself.
    for (let at = 0; at < this.links.length; at++) {
      const link = this.links[at];
      link.next = firstLinks[link.token];
      firstLinks[link.token] = at + 1;
    }
    this.leastWeight = nearShareOf(scope, 1);
  }

  release(): void {
    for (const { token } of this.links) this.firstLinks[token] = 0;
  }

  score(document: number): number {
    const units = this.scope.segment.tokensOf(document);
    const first = this.firstLinks;
    let total = 0;
    let field = 0;
    let placed = true;
    for (let at = 0, position = 0; at < units.length; at++, position++) {
      const token = units[at] < LONG_TOKEN ? units[at] : longToken(units[at], units[++at]);
      if (token >= FIRST_WORD) {
        if (first[token] > 0) this.tally(first[token], placed ? position : -1);
      } else if (token < MAX_FIELDS) {
        total += this.endField(field, document);
        field = token;
        position = -1;
        placed = true;
      } else if (token === EXTRAS) placed = false;
    }
    return Math.fround(total + this.endField(field, document));
  }

  /** An extra word has the position -1. */
  private tally(firstLink: number, position: number): void {
    for (let link = firstLink; link !== 0; link = this.links[link - 1].next) {
      const { term, similarity } = this.links[link - 1];
      const tally = this.tallies[term];
      if (!tally.isTouched) this.touched.push(term);
      tally.isTouched = true;
      const occurrences = position < 0 ? tally.extra : tally.placed;
      if (similarity === FULL_SIMILARITY) occurrences.exact++;
      else occurrences.near += similarity;
      if (similarity === 0) tally.respelt++;
      if (position < 0) continue;
      if (position < LEAD_WORDS) tally.lead = Math.max(tally.lead, similarity);
      const follows = term > 0 && this.tallies[term - 1].lastPosition === position - 1;
      tally.lastRun = follows ? this.tallies[term - 1].lastRun + 1 : 1;
      if (follows && tally.lastRun >= this.query.terms[term].phraseLength)
        tally.pair = Math.max(tally.pair, similarity * this.tallies[term - 1].lastSimilarity);
      tally.lastPosition = position;
      tally.lastSimilarity = similarity;
    }
  }

  private earnedBy(term: Term, exact: number, near: number, nearShare: number): number {
    const { saturation } = this.query;
    const count = exact + (near / FULL_SIMILARITY) * nearShare;
    return term.weight * saturate(count, saturation) + term.exactWeight * saturate(exact, saturation);
  }

  private worthOf(term: Term, tally: Tally, nearShare: number): number {
    const { placed, extra } = tally;
    const respelt = Math.min(tally.respelt, placed.exact);
    const lead = tally.lead === FULL_SIMILARITY ? 1 : (tally.lead / FULL_SIMILARITY) * nearShare;
    // An extra word repeats what stands in the text, so only one of the two counts.
    const earned = Math.max(
      this.earnedBy(term, placed.exact - respelt, placed.near + respelt * (FULL_SIMILARITY - 1), nearShare),
      term.ignoresExtras ? 0 : this.earnedBy(term, extra.exact, extra.near, nearShare),
    );
    return earned + term.leadWeight * lead + term.pairWeight * (tally.pair / (FULL_SIMILARITY * FULL_SIMILARITY));
  }

  private endField(field: number, document: number): number {
    const scales = this.scales[field];
    let sum = 0;
    for (let at = this.touched.pop(); at !== undefined; at = this.touched.pop()) {
      const term = this.query.terms[at];
      if (scales)
        sum += this.worthOf(term, this.tallies[at], term.prefersExact ? this.leastWeight / this.weights[field] : 1);
      this.tallies[at].clear();
    }
    return scales ? sum * scales[document] * this.weights[field] : 0;
  }
}
