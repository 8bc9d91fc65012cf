import { EXTRAS, FIRST_WORD, LONG_TOKEN, MAX_FIELDS } from '../../../analysis/constants.js';
import { longToken } from '../../../analysis/tokens.js';
import type { TextQuery } from '../../engine.js';
import { FULL_SIMILARITY, LEAD_WORDS } from '../../format.js';
import { saturate } from '../../scoring.js';
import type { MatchedWord, SegmentScope } from './scope.js';

/** What a field holds of one term. Similarities are in units of `FULL_SIMILARITY`. */
interface Tally {
  sum: number;
  exact: number;
  lead: number;
  pair: number;
  lastPosition: number;
  lastSimilarity: number;
}

interface Link {
  readonly token: number;
  readonly term: number;
  readonly similarity: number;
  next: number;
}

/** For each token, its first link plus one. Shared, and all zero between searches. */
let firstLinks = new Uint32Array(0);

/** The `text` score of a document, from its token stream. This defines the score; postings only bound it. */
export class DocumentScorer {
  private readonly links: Link[] = [];
  private readonly tallies: Tally[];
  private readonly touched: number[] = [];
  private readonly weights: number[] = [];
  private readonly scales: (Float32Array | undefined)[] = [];

  constructor(
    private readonly scope: SegmentScope,
    private readonly query: TextQuery,
    matched: readonly MatchedWord[][],
  ) {
    for (const { field, weight } of scope.fields) {
      this.weights[field] = weight;
      this.scales[field] = scope.segment.scalesOf(field);
    }
    const tokenCount = FIRST_WORD + scope.segment.wordCount;
    if (firstLinks.length < tokenCount) firstLinks = new Uint32Array(tokenCount);
    for (const [term, list] of matched.entries()) {
      for (const { ordinal, similarity } of list)
        this.links.push({ token: scope.segment.tokenOf(ordinal), term, similarity, next: 0 });
    }
    // A word's links run from its last term to its first, so that it never pairs with itself.
    for (const [at, link] of this.links.entries()) {
      link.next = firstLinks[link.token];
      firstLinks[link.token] = at + 1;
    }
    this.tallies = matched.map(() => ({ sum: 0, exact: 0, lead: 0, pair: 0, lastPosition: -2, lastSimilarity: 0 }));
  }

  release(): void {
    for (const { token } of this.links) firstLinks[token] = 0;
  }

  score(document: number): number {
    const units = this.scope.segment.tokensOf(document);
    const first = firstLinks;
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
      if (tally.sum === 0) this.touched.push(term);
      tally.sum += similarity;
      if (similarity === FULL_SIMILARITY) tally.exact++;
      if (position < 0) continue;
      if (position < LEAD_WORDS) tally.lead = Math.max(tally.lead, similarity);
      if (term > 0 && this.tallies[term - 1].lastPosition === position - 1) {
        tally.pair = Math.max(tally.pair, similarity * this.tallies[term - 1].lastSimilarity);
      }
      tally.lastPosition = position;
      tally.lastSimilarity = similarity;
    }
  }

  private endField(field: number, document: number): number {
    const { terms, saturation } = this.query;
    let sum = 0;
    for (let term = this.touched.pop(); term !== undefined; term = this.touched.pop()) {
      const tally = this.tallies[term];
      sum +=
        terms[term].weight * saturate(tally.sum / FULL_SIMILARITY, saturation) +
        terms[term].exactWeight * saturate(tally.exact, saturation) +
        terms[term].leadWeight * (tally.lead / FULL_SIMILARITY) +
        terms[term].pairWeight * (tally.pair / (FULL_SIMILARITY * FULL_SIMILARITY));
      tally.sum = tally.exact = tally.lead = tally.pair = 0;
      tally.lastPosition = -2;
    }
    const scales = this.scales[field];
    return scales ? sum * scales[document] * this.weights[field] : 0;
  }
}
