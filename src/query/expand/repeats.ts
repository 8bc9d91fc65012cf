// An engine reads the postings of each term and each phrase apart. So a long query's repeats are folded together here.
import type { MatchedWords, Phrase, Term, TextCondition } from '../../engine/engine.js';

/** A query with no more terms or clauses than this is left as it is. */
const FEW = 16;
/** How many times in all a word may stand again, for a pair that it makes. Past that, its new pairs earn nothing. */
const MOST_REPEATS = 8;

export const NO_WEIGHTS = { weight: 0, exactWeight: 0, leadWeight: 0, pairWeight: 0 };

type Draft = { -readonly [Key in keyof Term]: Term[Key] };

/** Tells repeats apart from other words. The expander gives the same list for the same word. */
export class PhraseKeys {
  private readonly numbers = new Map<MatchedWords, number>();

  of(phrase: Phrase): string {
    for (const word of phrase) if (!this.numbers.has(word)) this.numbers.set(word, this.numbers.size);
    return phrase.map((word) => this.numbers.get(word)).join();
  }
}

const wordsOf = (terms: readonly Term[]): Phrase => terms.map(({ matched }) => matched);

class FoldedTerms {
  readonly terms: Draft[] = [];
  private readonly keys = new PhraseKeys();
  /** The terms that hold the weights of words, and of pairs. */
  private readonly ofWords = new Map<string, Draft>();
  private readonly ofPairs = new Map<string, Draft>();
  private repeatsLeft = MOST_REPEATS;

  /** `before` are the terms that its pair needs. A score is linear in the weights, so those of a repeat are added up. */
  add(term: Term, before: readonly Term[]): void {
    const wordKey = `${this.keys.of([term.matched])} ${term.ignoresExtras}`;
    const appended = term.pairWeight > 0 ? this.addPair(term, before, this.ofWords.has(wordKey)) : undefined;
    if (term.weight === 0) return;
    const holder = this.ofWords.get(wordKey) ?? appended ?? this.append(term);
    this.ofWords.set(wordKey, holder);
    holder.weight += term.weight;
    holder.exactWeight += term.exactWeight;
    holder.leadWeight += term.leadWeight;
  }

  /** Gives the term that it appends for the word, if it does. */
  private addPair(term: Term, before: readonly Term[], isRepeat: boolean): Draft | undefined {
    const key = this.keys.of(wordsOf([...before, term]));
    const known = this.ofPairs.get(key);
    if (known) {
      known.pairWeight += term.pairWeight;
      return undefined;
    }
    const follows = this.keys.of(wordsOf(this.terms.slice(-before.length))) === this.keys.of(wordsOf(before));
    const missing = follows ? [] : before;
    // Words that earn nothing apart, as those of a split do, may be a document's only match. Their pair always stays.
    const repeats = term.weight > 0 ? missing.length + Number(isRepeat) : 0;
    if (repeats > this.repeatsLeft) return undefined;
    this.repeatsLeft -= repeats;
    for (const earlier of missing) this.append(earlier);
    const appended = Object.assign(this.append(term), { pairWeight: term.pairWeight });
    this.ofPairs.set(key, appended);
    return appended;
  }

  private append(term: Term): Draft {
    const draft = { ...term, ...NO_WEIGHTS };
    this.terms.push(draft);
    return draft;
  }
}

export function foldedTerms(terms: readonly Term[]): readonly Term[] {
  if (terms.length <= FEW) return terms;
  const folded = new FoldedTerms();
  for (const [at, term] of terms.entries()) folded.add(term, terms.slice(Math.max(0, at + 1 - term.phraseLength), at));
  // A query whose words are all absent may still match a name.
  return folded.terms.length > 0 ? folded.terms : terms.slice(0, 1);
}

/** The same condition, with each phrase and each clause once. */
export function foldedCondition(condition: TextCondition): TextCondition {
  const { clauses, names, required, excluded } = condition;
  if (clauses.reduce((sum, { length }) => sum + length, required.length + excluded.length) <= FEW) return condition;
  const keys = new PhraseKeys();
  const distinct = (phrases: readonly Phrase[]): Phrase[] => [
    ...new Map(phrases.map((phrase) => [keys.of(phrase), phrase])).values(),
  ];
  const byKey = new Map(
    clauses.map(distinct).map((clause) => [clause.map((phrase) => keys.of(phrase)).join(' '), clause]),
  );
  return { clauses: [...byKey.values()], names, required: distinct(required), excluded: distinct(excluded) };
}
