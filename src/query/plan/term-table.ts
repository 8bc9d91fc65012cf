import type { NameKey } from '../../analysis/name-match.js';
import type { Bonus, FieldNumbers, Phrase, Term, TextQuery } from '../../engine/query.js';
import type { Part } from './parts.js';
import { WEIGHTS } from './weights.js';
import type { WordMatch } from './word-match.js';

type Draft<Item> = { -readonly [Key in keyof Item]: Item[Key] };

/** The terms of one query. A word that is repeated has one, since a score is linear in the weights. */
export class TermTable {
  constructor(
    readonly terms: Draft<Term>[] = [],
    private readonly matches: WordMatch[] = [],
    private readonly bonuses: Draft<Bonus>[] = [],
    private readonly fields: FieldNumbers = null,
  ) {}

  /** The same table, for the matches that were looked up in only some fields. */
  within(fields: FieldNumbers): TermTable {
    return fields ? new TermTable(this.terms, this.matches, this.bonuses, fields) : this;
  }

  /** A new term earns nothing. */
  positionOf(match: WordMatch): number {
    const known = this.matches.indexOf(match);
    if (known >= 0) return known;
    this.terms.push({
      matched: match.matched,
      fields: this.fields,
      weight: 0,
      exactWeight: 0,
      leadWeight: 0,
      prefersExact: match.documents > 0,
      ignoresExtras: true,
    });
    return this.matches.push(match) - 1;
  }

  phraseOf(matches: readonly WordMatch[]): Phrase {
    const phrase: number[] = [];
    for (let at = 0; at < matches.length; at++) phrase.push(this.positionOf(matches[at]));
    return phrase;
  }

  add({ edge, match, weight, phrase, bonus }: Part): void {
    const isRepeat = this.matches.includes(match);
    if (bonus > 0) this.addBonus(this.phraseOf(phrase), bonus, isRepeat);
    const term = this.terms[this.positionOf(match)];
    term.weight += weight * (1 - WEIGHTS.exactShare);
    term.exactWeight += weight * WEIGHTS.exactShare;
    term.leadWeight += weight * WEIGHTS.lead;
    term.ignoresExtras &&= edge?.isSpaced ?? false;
  }

  queryWith(names: readonly NameKey[]): TextQuery {
    return { terms: this.terms, bonuses: this.bonuses, names, saturation: WEIGHTS.saturation, condition: undefined };
  }

  private addBonus(phrase: Phrase, weight: number, mayRepeat: boolean): void {
    const isSame = (other: Bonus): boolean =>
      other.phrase.length === phrase.length && other.phrase.every((term, at) => term === phrase[at]);
    const known = mayRepeat ? this.bonuses.find(isSame) : undefined;
    if (known) known.weight += weight;
    else this.bonuses.push({ phrase, weight });
  }
}
