import { RowAt } from '../../analysis/constants.js';
import { FULL_SIMILARITY } from '../../engine/format.js';
import type { Answers } from '../../engine/lookup.js';
import type { Completions, MatchedWords } from '../../engine/query.js';
import { NONE } from '../../platform/none.js';
import type { MatchRule } from '../results.js';
import { rarity } from './weights.js';

/** In a longer list, a repeat is found through a map. */
const LONGEST_SEARCHED = 256;

/** The words of the index that stand for one query word, each with its similarity. */
export class MatchList implements MatchedWords {
  ids: number[] = [];
  similarities: number[] = [];
  completions: Completions | undefined = undefined;
  postings = 0;
  /** These two are sums of whole numbers, so the order of the words cannot change them. */
  private documentUnits = 0;
  private occurrenceUnits = 0;
  private positions: Map<number, number> | undefined = undefined;

  /** The rule of the words from each position on. Those before the first are the word's family. */
  private rules: readonly (readonly [number, MatchRule])[] = NONE;

  /** Notes the rule of the words that are added next. */
  startRule(rule: MatchRule): void {
    this.rules = [...this.rules, [this.ids.length, rule]];
  }

  ruleAt(position: number): MatchRule | undefined {
    return this.rules.findLast(([from]) => from <= position)?.[1];
  }

  get isEmpty(): boolean {
    return this.ids.length === 0 && !this.completions;
  }

  /** Each word counts by its similarity. */
  rarityAmong(documentCount: number): number {
    return rarity(this.documentUnits / FULL_SIMILARITY, this.occurrenceUnits / FULL_SIMILARITY, documentCount);
  }

  /** A word that comes again keeps its best similarity. No word comes twice in the answer to one probe. */
  add(id: number, documents: number, occurrences: number, similarity: number, mayRepeat: boolean): void {
    const at = mayRepeat ? this.positionOf(id) : -1;
    const gain = at < 0 ? similarity : Math.max(0, similarity - this.similarities[at]);
    if (at >= 0) this.similarities[at] += gain;
    else {
      this.positions?.set(id, this.ids.length);
      this.ids.push(id);
      this.similarities.push(similarity);
      this.postings += documents;
    }
    this.documentUnits += gain * documents;
    this.occurrenceUnits += gain * occurrences;
  }

  addRow({ numbers }: Answers, row: number, similarity: number, mayRepeat: boolean): void {
    this.add(
      numbers[row + RowAt.id],
      numbers[row + RowAt.documents],
      numbers[row + RowAt.occurrences],
      similarity,
      mayRepeat,
    );
  }

  addCompletions({ numbers }: Answers, row: number, start: string, similarity: number): void {
    const documents = numbers[row + RowAt.documents];
    this.completions = { start, similarity, documents };
    this.postings += documents;
    this.documentUnits += similarity * documents;
    this.occurrenceUnits += similarity * numbers[row + RowAt.occurrences];
  }

  copy(): MatchList {
    const copy = new MatchList();
    copy.ids = this.ids.slice();
    copy.similarities = this.similarities.slice();
    copy.completions = this.completions;
    copy.rules = this.rules;
    copy.postings = this.postings;
    copy.documentUnits = this.documentUnits;
    copy.occurrenceUnits = this.occurrenceUnits;
    return copy;
  }

  private positionOf(id: number): number {
    if (this.ids.length <= LONGEST_SEARCHED) return this.ids.indexOf(id);
    this.positions ??= new Map(this.ids.map((known, at) => [known, at]));
    return this.positions.get(id) ?? -1;
  }
}
