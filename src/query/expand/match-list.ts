import type { Expansion, MatchedWords } from '../../engine/engine.js';
import { ExpansionAt, MatchedWordAt } from '../../engine/engine.js';
import { FULL_SIMILARITY } from '../../engine/format.js';
import type { Statistics } from './weights.js';

/** In place of a similarity, for a record that is no match. */
export const LEFT_OUT = -1;

const NO_WORDS = new Uint32Array();
const LEVELS = FULL_SIMILARITY + 1;
const WORD_LIMIT = 2 ** 32;

interface Source {
  readonly expansion: Expansion;
  /** One for each record. */
  readonly similarities: number[];
}

/** Lower for an earlier segment, and within one for a more similar word. */
const rankOf = (expansion: Expansion, at: number, similarity: number): number =>
  expansion[at + ExpansionAt.segment] * LEVELS + FULL_SIMILARITY - similarity;

/**
 * Gathers the words of the index that stand for one query word, each with its similarity. A stem can have many
 * thousands, so nothing here sorts them or makes an object for each.
 */
export class MatchList {
  private readonly sources: Source[] = [];

  /** A word that comes again keeps its best similarity. */
  add(expansion: Expansion, similarities: number[]): void {
    if (similarities.length > 0) this.sources.push({ expansion, similarities });
  }

  /** The same similarity for the records that start at these positions. */
  addSome(expansion: Expansion, positions: readonly number[], similarity: number): void {
    if (positions.length === 0) return;
    const similarities = new Array<number>(expansion.length / ExpansionAt.size).fill(LEFT_OUT);
    for (const at of positions) similarities[at / ExpansionAt.size] = similarity;
    this.add(expansion, similarities);
  }

  finish(): Statistics & { matched: MatchedWords } {
    if (this.sources.length > 1) {
      this.leaveOutWithinRuns();
      this.leaveOutRepeats();
    }
    const starts = this.startsByRank();
    const count = starts[starts.length - 1];
    const matched = count === 0 ? NO_WORDS : new Uint32Array(count * MatchedWordAt.size);
    let documents = 0;
    let occurrences = 0;
    for (const { expansion, similarities } of this.sources) {
      for (let word = 0, at = 0; word < similarities.length; word++, at += ExpansionAt.size) {
        const similarity = similarities[word];
        if (similarity === LEFT_OUT) continue;
        const to = starts[rankOf(expansion, at, similarity)]++ * MatchedWordAt.size;
        matched[to + MatchedWordAt.segment] = expansion[at + ExpansionAt.segment];
        matched[to + MatchedWordAt.ordinal] = expansion[at + ExpansionAt.ordinal];
        matched[to + MatchedWordAt.similarity] = similarity;
        matched[to + MatchedWordAt.documents] = expansion[at + ExpansionAt.documents];
        matched[to + MatchedWordAt.words] = expansion[at + ExpansionAt.words];
        documents += similarity * expansion[at + ExpansionAt.documents];
        occurrences += similarity * expansion[at + ExpansionAt.occurrences];
      }
    }
    return { matched, documents: documents / FULL_SIMILARITY, occurrences: occurrences / FULL_SIMILARITY };
  }

  /** Where the words of each rank start, and then the number of words. */
  private startsByRank(): number[] {
    let segments = 0;
    for (const { expansion } of this.sources)
      segments = Math.max(segments, expansion[expansion.length - ExpansionAt.size + ExpansionAt.segment] + 1);
    const starts = new Array<number>(segments * LEVELS + 1).fill(0);
    for (const { expansion, similarities } of this.sources) {
      for (let word = 0, at = 0; word < similarities.length; word++, at += ExpansionAt.size)
        if (similarities[word] !== LEFT_OUT) starts[rankOf(expansion, at, similarities[word]) + 1]++;
    }
    for (let rank = 1; rank < starts.length; rank++) starts[rank] += starts[rank - 1];
    return starts;
  }

  /** Only the first source has runs, and no later one makes a word more similar than a completion is. */
  private leaveOutWithinRuns(): void {
    const [{ expansion: runs }, ...later] = this.sources;
    for (let run = 0; run < runs.length; run += ExpansionAt.size) {
      if (runs[run + ExpansionAt.words] === 1) continue;
      for (const { expansion, similarities } of later) {
        for (let word = 0, at = 0; word < similarities.length; word++, at += ExpansionAt.size) {
          const place = expansion[at + ExpansionAt.ordinal] - runs[run + ExpansionAt.ordinal];
          const isSameSegment = expansion[at + ExpansionAt.segment] === runs[run + ExpansionAt.segment];
          if (isSameSegment && place >= 0 && place < runs[run + ExpansionAt.words]) similarities[word] = LEFT_OUT;
        }
      }
    }
  }

  private leaveOutRepeats(): void {
    // The first source is nearly always the longest, and few of its words are in another.
    const laterOrdinals = new Set<number>();
    for (const { expansion } of this.sources.slice(1))
      for (let at = 0; at < expansion.length; at += ExpansionAt.size)
        laterOrdinals.add(expansion[at + ExpansionAt.ordinal]);
    const firstSeen = new Map<number, { similarities: number[]; word: number }>();
    for (const { expansion, similarities } of this.sources) {
      for (let word = 0, at = 0; word < similarities.length; word++, at += ExpansionAt.size) {
        const ordinal = expansion[at + ExpansionAt.ordinal];
        if (similarities[word] === LEFT_OUT || !laterOrdinals.has(ordinal)) continue;
        const key = expansion[at + ExpansionAt.segment] * WORD_LIMIT + ordinal;
        const first = firstSeen.get(key);
        if (!first) firstSeen.set(key, { similarities, word });
        else {
          first.similarities[first.word] = Math.max(first.similarities[first.word], similarities[word]);
          similarities[word] = LEFT_OUT;
        }
      }
    }
  }
}
