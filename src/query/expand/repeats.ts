// An engine reads the postings of each term and each phrase apart. So a long query's repeats are folded together here.
import type { MatchedWords, Phrase, Term, TextCondition } from '../../engine/engine.js';

/** A query with no more terms or clauses than this is left as it is. */
const FEW = 16;
/** A pair with a repeated word has that word read again. So many such pairs count, or one for so many distinct words. */
const [REPEATED_PAIRS, WORDS_PER_REPEATED_PAIR] = [4, 4];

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

/** A term, after those that its pair needs. */
const runEndingAt = (terms: readonly Term[], at: number): readonly Term[] =>
  terms.slice(Math.max(0, at + 1 - terms[at].phraseLength), at + 1);

/** The keys of the pairs that count: those that cost no second reading, and the heaviest of the others. */
function countedPairs(terms: readonly Term[], keys: PhraseKeys): Set<string> {
  const firsts = new Map<MatchedWords, Term>();
  const counted = new Set<string>();
  const repeated = new Map<string, number>();
  for (const [at, term] of terms.entries()) {
    if (!firsts.has(term.matched)) firsts.set(term.matched, term);
    if (term.pairWeight === 0) continue;
    const run = runEndingAt(terms, at);
    const key = keys.of(wordsOf(run));
    // Words that earn nothing apart, as those of a split do, may be a document's only match. Their pair always stays.
    if (term.weight === 0 || run.every((one) => firsts.get(one.matched) === one)) counted.add(key);
    else if (!counted.has(key)) repeated.set(key, (repeated.get(key) ?? 0) + term.pairWeight);
  }
  const most = Math.max(REPEATED_PAIRS, firsts.size / WORDS_PER_REPEATED_PAIR);
  for (const [key] of [...repeated].sort(([, a], [, b]) => b - a).slice(0, most)) counted.add(key);
  return counted;
}

class FoldedTerms {
  readonly terms: Draft[] = [];
  private readonly keys = new PhraseKeys();
  /** The terms that hold the weights of words, and of pairs. */
  private readonly ofWords = new Map<string, Draft>();
  private readonly ofPairs = new Map<string, Draft>();
  private readonly counted: Set<string>;

  /** A score is linear in the weights, so those of a repeat are added up. */
  constructor(terms: readonly Term[]) {
    this.counted = countedPairs(terms, this.keys);
    for (const [at, term] of terms.entries()) {
      const appended = term.pairWeight > 0 ? this.addPair(term, runEndingAt(terms, at)) : undefined;
      if (term.weight === 0) continue;
      const wordKey = `${this.keys.of([term.matched])} ${term.ignoresExtras}`;
      const holder = this.ofWords.get(wordKey) ?? appended ?? this.append(term);
      this.ofWords.set(wordKey, holder);
      holder.weight += term.weight;
      holder.exactWeight += term.exactWeight;
      holder.leadWeight += term.leadWeight;
    }
  }

  /** Gives the term that it appends for the word, if it does. */
  private addPair(term: Term, run: readonly Term[]): Draft | undefined {
    const key = this.keys.of(wordsOf(run));
    const known = this.ofPairs.get(key);
    if (known) known.pairWeight += term.pairWeight;
    if (known || !this.counted.has(key)) return undefined;
    const before = run.slice(0, -1);
    const follows = this.keys.of(wordsOf(this.terms.slice(-before.length))) === this.keys.of(wordsOf(before));
    for (const earlier of follows ? [] : before) this.append(earlier);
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
  const folded = new FoldedTerms(terms).terms;
  // A query whose words are all absent may still match a name.
  return folded.length > 0 ? folded : terms.slice(0, 1);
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
