import type { Expansion, MatchedWords } from '../../engine/engine.js';
import { ExpansionAt, MatchedWordAt } from '../../engine/engine.js';
import { FULL_SIMILARITY } from '../../engine/format.js';
import type { Statistics } from './weights.js';

const NO_WORDS = new Uint32Array();
const At = { segment: 0, ordinal: 1, similarity: 2, documents: 3, occurrences: 4, size: 5 } as const;
const WORD_LIMIT = 2 ** 32;

/** Gathers the words of the index that stand for one query word, each with its similarity. */
export class MatchList {
  private readonly records: number[] = [];
  /** Where the record of each word is. Needed only once a second expansion can repeat a word. */
  private positions: Map<number, number> | undefined;
  private firstExpansion: Expansion | undefined;

  /** A word that comes again keeps its best similarity. */
  add(expansion: Expansion, at: number, similarity: number): void {
    const { records } = this;
    const [segment, ordinal] = [expansion[at + ExpansionAt.segment], expansion[at + ExpansionAt.ordinal]];
    this.firstExpansion ??= expansion;
    if (expansion !== this.firstExpansion) this.positions ??= this.findPositions();
    const known = this.positions?.get(segment * WORD_LIMIT + ordinal);
    if (known !== undefined) {
      records[known + At.similarity] = Math.max(records[known + At.similarity], similarity);
      return;
    }
    this.positions?.set(segment * WORD_LIMIT + ordinal, records.length);
    records.push(
      segment,
      ordinal,
      similarity,
      expansion[at + ExpansionAt.documents],
      expansion[at + ExpansionAt.occurrences],
    );
  }

  finish(): Statistics & { matched: MatchedWords } {
    const { records } = this;
    const count = records.length / At.size;
    if (count === 0) return { matched: NO_WORDS, documents: 0, occurrences: 0 };
    // A first keystroke has thousands of words, and plain numbers sort far sooner than objects do.
    const order = new Float64Array(count);
    for (let word = 0, at = 0; word < count; word++, at += At.size)
      order[word] =
        (records[at + At.segment] * (FULL_SIMILARITY + 1) + FULL_SIMILARITY - records[at + At.similarity]) * count +
        word;
    order.sort();
    const matched = new Uint32Array(count * MatchedWordAt.size);
    let [documents, occurrences] = [0, 0];
    for (let word = 0, end = 0; word < count; word++, end += MatchedWordAt.size) {
      const at = (order[word] % count) * At.size;
      matched[end + MatchedWordAt.segment] = records[at + At.segment];
      matched[end + MatchedWordAt.ordinal] = records[at + At.ordinal];
      matched[end + MatchedWordAt.similarity] = records[at + At.similarity];
      matched[end + MatchedWordAt.documents] = records[at + At.documents];
      documents += records[at + At.similarity] * records[at + At.documents];
      occurrences += records[at + At.similarity] * records[at + At.occurrences];
    }
    return { matched, documents: documents / FULL_SIMILARITY, occurrences: occurrences / FULL_SIMILARITY };
  }

  private findPositions(): Map<number, number> {
    const { records } = this;
    const positions = new Map<number, number>();
    for (let at = 0; at < records.length; at += At.size)
      positions.set(records[at + At.segment] * WORD_LIMIT + records[at + At.ordinal], at);
    return positions;
  }
}
