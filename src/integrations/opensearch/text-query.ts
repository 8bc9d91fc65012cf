// A plan, in the cluster's query language.
import { MatchedWordAt, type MatchedWords, type Phrase, type Term, type TextCondition } from '../../engine/engine.js';
import { FULL_SIMILARITY } from '../../engine/format.js';
import { saturate, scaleOf } from '../../engine/scoring.js';
import { NumenError } from '../../errors.js';
import { WEIGHTS } from '../../query/expand/weights.js';
import type { Json } from './cluster.js';
import { allOf, anyOf, noneOf } from './filter-query.js';
import { VALUE_UNIT } from './layout.js';
import type { ClusterVocabulary } from './vocabulary.js';

/** The default of `indices.query.bool.max_clause_count`. It counts the leaves of the whole query. */
const MAX_CLAUSES = 1024;
/** How many of a query word's forms are scored one by one, and how many pairs of forms: the first of these that fits. */
const DETAILS = [
  { forms: 6, pairs: 3 },
  { forms: 3, pairs: 1 },
  { forms: 1, pairs: 1 },
];
// The embedded index saturates the sum of a word's forms, which no query of a cluster can. These two brought the scores
// nearest to its own.
/** The best form counts in full, and the others by this share. */
const OTHER_FORMS = 0.15;
/** A near form is worth, against the word itself, what it would be at this count. */
const USUAL_COUNT = 2;

export interface SearchedField {
  readonly name: string;
  readonly weight: number;
}

interface Form {
  readonly word: string;
  /** From 0 to 1. */
  readonly similarity: number;
  readonly documents: number;
}

const shareOf = (similarity: number): number =>
  saturate(similarity * USUAL_COUNT, WEIGHTS.saturation) / saturate(USUAL_COUNT, WEIGHTS.saturation);

const best = (queries: Json[], others: number): Json =>
  queries.length > 1 ? { dis_max: { queries, tie_breaker: others } } : queries[0];

/** The leaves of a query, as Lucene counts them. */
function countClauses(query: Json): number {
  const [[kind, body]] = Object.entries(query) as [string, Json][];
  if (!['bool', 'dis_max', 'span_near', 'span_or'].includes(kind)) return 1;
  const inner = Object.values(body).filter(Array.isArray).flat();
  return inner.reduce((sum, item) => sum + countClauses(item), 0);
}

export class TextQueries {
  constructor(
    private readonly vocabulary: ClusterVocabulary,
    private readonly fields: readonly SearchedField[],
  ) {}

  /** Exactly the documents that the embedded index would match. */
  matching({ clauses, excluded }: TextCondition): Json {
    const required = clauses.map((phrases) => anyOf(this.holding(phrases)));
    return allOf(excluded.length > 0 ? [...required, noneOf(this.holding(excluded))] : required);
  }

  /** Scores the documents that pass the filters. Unless the words are `optional`, a hit must also hold one of them. */
  ranking(terms: readonly Term[], filter: Json[], optional: boolean): Json {
    const forms = terms.map(({ matched }) => this.formsOf(matched));
    let clauses = 0;
    for (const detail of DETAILS) {
      const should = this.fields.flatMap((field) =>
        terms.flatMap((term, at) => [
          ...this.wordScore(field, term, forms[at], detail.forms),
          ...(term.pairWeight > 0 ? this.pairScore(field, term, forms[at - 1], forms[at], detail.pairs) : []),
        ]),
      );
      if (should.length === 0 && !optional) return anyOf([]);
      const query = { bool: { should, filter, minimum_should_match: optional ? 0 : 1 } };
      clauses = countClauses(query);
      if (clauses <= MAX_CLAUSES) return query;
    }
    const message = `The query needs ${clauses} clauses, and the limit on OpenSearch is ${MAX_CLAUSES}. Use fewer words, fields or conditions, or a longer prefix inside quotes`;
    throw new NumenError('LIMIT_EXCEEDED', message);
  }

  /** The word itself comes first, and then the forms that will touch the most scores. */
  private formsOf(matched: MatchedWords): Form[] {
    const forms: Form[] = [];
    for (let at = 0; at < matched.length; at += MatchedWordAt.size) {
      forms.push({
        word: this.vocabulary.words[matched[at + MatchedWordAt.ordinal]],
        similarity: matched[at + MatchedWordAt.similarity] / FULL_SIMILARITY,
        documents: matched[at + MatchedWordAt.documents],
      });
    }
    const importance = ({ similarity, documents }: Form): number =>
      similarity === 1 ? Number.MAX_VALUE : similarity ** 2 * documents;
    return forms.sort((a, b) => importance(b) - importance(a));
  }

  private wordScore({ name, weight }: SearchedField, term: Term, forms: readonly Form[], most: number): Json[] {
    const field = `value.${name}`;
    const weightOf = (similarity: number): number =>
      weight * (term.weight * shareOf(similarity) + (similarity === 1 ? term.exactWeight : 0));
    const queries: Json[] = forms.slice(0, most).map(({ word, similarity }) => ({
      term: { [field]: { value: word, boost: weightOf(similarity) / VALUE_UNIT } },
    }));
    // The rarest forms share one clause, which takes them for alike, and for occurring once in a text of average length.
    const rest = forms.slice(most);
    if (rest.length > 0) {
      const { totalLength, documentCount } = this.vocabulary;
      const similarity = rest.reduce((sum, form) => sum + form.similarity, 0) / rest.length;
      const boost = weightOf(similarity) * scaleOf(totalLength / documentCount);
      queries.push({
        constant_score: {
          filter: { terms: { [field]: rest.map(({ word }) => word) } },
          boost,
        },
      });
    }
    return queries.length > 0 ? [best(queries, OTHER_FORMS)] : [];
  }

  private pairScore(
    { name, weight }: SearchedField,
    term: Term,
    firsts: Form[],
    seconds: Form[],
    most: number,
  ): Json[] {
    const pairs = firsts
      .slice(0, most)
      .flatMap((first, i) => seconds.slice(0, most).map((second, j) => ({ first, second, rank: i + j })))
      .sort((a, b) => a.rank - b.rank)
      .slice(0, most);
    const queries = pairs.map(({ first, second }) => {
      // A scripted similarity scores a phrase once for each of its words.
      const boost = (weight * term.pairWeight * first.similarity * second.similarity) / 2;
      return { match_phrase: { [`order.${name}`]: { query: `${first.word} ${second.word}`, boost } } };
    });
    return queries.length > 0 ? [best(queries, 0)] : [];
  }

  /** A document holds one of the phrases if it matches one of these. */
  private holding(phrases: readonly Phrase[]): Json[] {
    const all = phrases.map((phrase) => phrase.map((matched) => this.formsOf(matched).map(({ word }) => word)));
    const possible = all.filter((phrase) => phrase.every((words) => words.length > 0));
    const singles = [...new Set(possible.filter(({ length }) => length === 1).flat(2))];
    return this.fields.flatMap(({ name }) => [
      ...(singles.length > 0 ? [{ terms: { [`value.${name}`]: singles } }] : []),
      ...possible
        .filter(({ length }) => length > 1)
        .map((phrase) => {
          const clauses = phrase.map((words) => ({
            span_or: { clauses: words.map((word) => ({ span_term: { [`order.${name}`]: word } })) },
          }));
          return { span_near: { clauses, slop: 0, in_order: true } };
        }),
    ]);
  }
}
