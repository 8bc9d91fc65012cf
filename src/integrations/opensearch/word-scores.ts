// What the terms of a plan earn in one field, in the cluster's query language.
import type { Bonus, Term, TextQuery } from '../../engine/query.js';
import { saturate } from '../../engine/scoring.js';
import { WEIGHTS } from '../../query/plan/weights.js';
import type { Json } from './cluster.js';
import { VALUE_UNIT } from './layout.js';
import type { SearchedField } from './name-query.js';
import { type Form, inOrder, wordsOf } from './word-forms.js';

/** How many of a word's forms are scored one by one, how many pairs of forms, and how many forms of a split word's part. */
export interface Detail {
  readonly forms: number;
  readonly pairs: number;
  readonly parts: number;
}

// The embedded index saturates the sum of a word's forms, which no query of a cluster can. These two brought the scores
// nearest to its own.
/** The best form counts in full, and the others by this share. */
const OTHER_FORMS = 0.15;
/** A near form is worth, against the word itself, what it would be at this count. */
const USUAL_COUNT = 2;

const curve = (count: number): number => saturate(count, WEIGHTS.saturation);
const shareOf = (similarity: number): number => curve(similarity * USUAL_COUNT) / curve(USUAL_COUNT);

/** The greatest of the scores, and a share of the others. */
export const best = (queries: Json[], others: number): Json[] =>
  queries.length > 1 ? [{ dis_max: { queries, tie_breaker: others } }] : queries;

export class WordScores {
  /** `usualScale` is that of a text of average length, and `leastWeight` that of the lightest searched field. */
  constructor(
    private readonly field: SearchedField,
    private readonly detail: Detail,
    private readonly usualScale: number,
    private readonly leastWeight: number,
  ) {}

  /** `forms` are those of each term. It gives at most one query for each term and then each bonus. */
  of({ terms, bonuses }: TextQuery, forms: readonly Form[][]): Json[][] {
    const { number } = this.field;
    const scoring = forms.map((all, at) =>
      (terms[at].fields?.includes(number) ?? true) ? all.filter(({ similarity }) => similarity > 0) : [],
    );
    const standsAlone = ({ phrase }: Bonus): boolean => phrase.every((term) => terms[term].weight > 0);
    return [
      ...terms.map((term, at) =>
        term.weight > 0 ? this.lessIfRespelt(this.word(term, scoring[at]), term, forms[at]) : [],
      ),
      ...bonuses.map((bonus) =>
        this.phrase(
          bonus.weight,
          bonus.phrase.map((term) => scoring[term]),
          standsAlone(bonus),
        ),
      ),
    ];
  }

  private word(term: Term, forms: readonly Form[]): Json[] {
    const { name, weight } = this.field;
    const field = `value.${name}`;
    const nearShare = term.prefersExact ? this.leastWeight / weight : 1;
    const weightOf = (similarity: number): number =>
      similarity === 1
        ? weight * (term.weight + term.exactWeight)
        : (weight * term.weight * shareOf(similarity) * curve(similarity * nearShare)) / curve(similarity);
    const queries: Json[] = forms.slice(0, this.detail.forms).map(({ word, similarity }) => ({
      term: { [field]: { value: word, boost: weightOf(similarity) / VALUE_UNIT } },
    }));
    // The rarest forms share one clause, which takes them for alike, and for occurring once in a text of average length.
    const rest = forms.slice(this.detail.forms);
    if (rest.length > 0) {
      const similarity = rest.reduce((sum, form) => sum + form.similarity, 0) / rest.length;
      const boost = weightOf(similarity) * this.usualScale;
      queries.push({ constant_score: { filter: { terms: { [field]: wordsOf(rest) } }, boost } });
    }
    const scored = best(queries, OTHER_FORMS);
    if (!term.ignoresExtras) return scored;
    // Only this field leaves out the extra words.
    const filter = { terms: { [`order.${name}`]: wordsOf(forms) } };
    return scored.map((must) => ({ bool: { must, filter } }));
  }

  /** A field with a spelling word has the word with accents that were not typed, and loses what only an exact one earns. */
  private lessIfRespelt(queries: Json[], { weight, exactWeight }: Term, forms: readonly Form[]): Json[] {
    const spellings = wordsOf(forms.filter(({ similarity }) => similarity === 0));
    if (spellings.length === 0) return queries;
    const negative = { terms: { [`value.${this.field.name}`]: spellings } };
    return queries.map((positive) => ({
      boosting: { positive, negative, negative_boost: weight / (weight + exactWeight) },
    }));
  }

  private phrase(bonus: number, positions: readonly Form[][], earnsApart: boolean): Json[] {
    if (positions.some(({ length }) => length === 0)) return [];
    const { name, weight } = this.field;
    const { pairs, parts } = this.detail;
    const worthOf = (first: Form, second: Form): number => weight * bonus * first.similarity * second.similarity;
    const before = wordsOf(positions.slice(0, -2).map(([form]) => form));
    const [firsts, seconds] = positions.slice(-2).map((forms) => forms.slice(0, pairs));
    const queries: Json[] = firsts
      .flatMap((first, i) => seconds.map((second, j) => ({ first, second, rank: i + j })))
      .sort((a, b) => a.rank - b.rank)
      .slice(0, pairs)
      .map(({ first, second }) => {
        const query = [...before, first.word, second.word].join(' ');
        // A scripted similarity scores a phrase once for each of its words.
        return { match_phrase: { [`order.${name}`]: { query, boost: worthOf(first, second) / positions.length } } };
      });
    // The parts of a split word earn nothing apart, so their rarer forms would otherwise be no hit.
    if (!earnsApart && positions.reduce((ways, { length }) => ways * length, 1) > queries.length) {
      const boost = worthOf(firsts[firsts.length - 1], seconds[seconds.length - 1]) * this.usualScale;
      queries.push({ constant_score: { filter: inOrder(name, positions, parts), boost } });
    }
    return best(queries, 0);
  }
}
