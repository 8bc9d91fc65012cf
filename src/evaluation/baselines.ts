import { stem } from 'porter2';
import { TEXT_ANALYSER_1 } from '../analysis/analyser.js';
import { Role } from '../analysis/text-words.js';
import type { DatasetItem } from './dataset.js';

/** The rankings that NUMEN can be compared with. */
export const BASELINES = ['bm25', 'tfidf'] as const;
/** A ranking to compare with. */
export type Baseline = (typeof BASELINES)[number];

/** The English stop words that Lucene uses by default. */
const STOP_WORDS = new Set(
  'a an and are as at be but by for if in into is it no not of on or such that the their then there these they this to was will with'.split(
    ' ',
  ),
);
const [K1, B] = [1.2, 0.75];

/** A plain inverted index over English stems. It splits words as the `text` profile does, so that only ranking differs. */
export class BaselineIndex {
  private readonly postings = new Map<string, { document: number; count: number }[]>();
  private readonly stems = new Map<string, string>();
  /** What each document's counts are measured against: BM25's length term, or the length of its TF-IDF vector. */
  private readonly norms: number[];

  constructor(
    private readonly kind: Baseline,
    private readonly documents: readonly DatasetItem[],
  ) {
    const lengths = documents.map(({ text }, document) => {
      let length = 0;
      for (const [term, count] of this.countTerms(text)) {
        if (!this.postings.get(term)?.push({ document, count })) this.postings.set(term, [{ document, count }]);
        length += count;
      }
      return length;
    });
    const meanLength = lengths.reduce((total, length) => total + length, 0) / lengths.length;
    this.norms =
      kind === 'bm25' ? lengths.map((length) => K1 * (1 - B + (B * length) / meanLength)) : this.vectorLengths();
  }

  search(query: string, limit: number): { id: string; score: number }[] {
    const scores = new Float64Array(this.documents.length);
    for (const [term, queryCount] of this.countTerms(query)) {
      const postings = this.postings.get(term) ?? [];
      const idf = this.idf(postings.length);
      for (const { document, count } of postings) {
        scores[document] +=
          this.kind === 'bm25'
            ? (queryCount * idf * count * (K1 + 1)) / (count + this.norms[document])
            : ((1 + Math.log(queryCount)) * idf * (1 + Math.log(count)) * idf) / this.norms[document];
      }
    }
    const least = Math.max(scores.toSorted().at(-limit) ?? 0, Number.MIN_VALUE);
    const best: { id: string; score: number }[] = [];
    scores.forEach((score, document) => void (score >= least && best.push({ id: this.documents[document].id, score })));
    return best.sort((a, b) => b.score - a.score).slice(0, limit);
  }

  private idf(holders: number): number {
    const all = this.documents.length;
    return this.kind === 'bm25'
      ? Math.log(1 + (all - holders + 0.5) / (holders + 0.5))
      : 1 + Math.log((1 + all) / (1 + holders));
  }

  private vectorLengths(): number[] {
    const squares = this.documents.map(() => 0);
    for (const postings of this.postings.values()) {
      for (const { document, count } of postings)
        squares[document] += ((1 + Math.log(count)) * this.idf(postings.length)) ** 2;
    }
    return squares.map(Math.sqrt);
  }

  private countTerms(text: string): Map<string, number> {
    const counts = new Map<string, number>();
    for (const { text: word, role } of TEXT_ANALYSER_1.wordsOf(text)) {
      if (role === Role.joined || role === Role.part || STOP_WORDS.has(word)) continue;
      const term = this.stems.get(word) ?? stem(word);
      this.stems.set(word, term);
      counts.set(term, (counts.get(term) ?? 0) + 1);
    }
    return counts;
  }
}
