// A plan, in the cluster's query language.
import { OTHER_FIELDS_DIVISOR, TIE_BREAK_DIVISOR } from '../../engine/format.js';
import type { Term, TextQuery } from '../../engine/query.js';
import { scaleOf } from '../../engine/scoring.js';
import { NumenError } from '../../errors.js';
import type { Requirement, Requirements } from '../../query/plan/plan.js';
import type { Json } from './cluster.js';
import { allOf, anyOf, filterQuery, noneOf } from './filter-query.js';
import { type NameQueries, nameQueriesOf, type SearchedField } from './name-query.js';
import type { ClusterVocabulary } from './vocabulary.js';
import { formsOf, inOrder, wordsOf } from './word-forms.js';
import { best, type Detail, WordScores } from './word-scores.js';

/** The default of `indices.query.bool.max_clause_count`. It counts the leaves of the whole query. */
const MAX_CLAUSES = 1024;
const DETAILS: readonly Detail[] = [
  { forms: 6, pairs: 3, parts: 64 },
  { forms: 3, pairs: 1, parts: 16 },
  { forms: 1, pairs: 1, parts: 4 },
];
/** Where a query holds other queries. */
const BRANCHES = ['should', 'must', 'must_not', 'filter', 'queries', 'clauses', 'match', 'positive', 'negative'];

const WRAPPERS = ['script_score', 'function_score', 'nested'];

/** The leaves of a query, as Lucene counts them. */
function countClauses(query: Json): number {
  const [[kind, body]] = Object.entries(query) as [string, Json][];
  const inner = (WRAPPERS.includes(kind) ? ['query'] : BRANCHES).flatMap((key) => (body[key] ?? []) as Json[]);
  return inner.reduce((sum, item) => sum + countClauses(item), 0) || 1;
}

/** The query in the most detail that the cluster allows. */
export function fitted(queryIn: (detail: Detail) => Json): Json {
  let clauses = 0;
  for (const detail of DETAILS) {
    const query = queryIn(detail);
    clauses = countClauses(query);
    if (clauses <= MAX_CLAUSES) return query;
  }
  const message = `The query needs ${clauses} clauses, and the limit on OpenSearch is ${MAX_CLAUSES}. Use fewer words, fields or conditions, or a longer prefix inside quotes`;
  throw new NumenError('LIMIT_EXCEEDED', message);
}

export class TextQueries {
  private readonly names: NameQueries;

  constructor(
    private readonly vocabulary: ClusterVocabulary,
    private readonly fields: readonly SearchedField[],
  ) {
    this.names = nameQueriesOf(vocabulary.index.layout, fields);
  }

  /** The documents that the embedded index would match. */
  matching({ terms, conditions: [whole] }: Requirements, { parts }: Detail): Json {
    const queryOf = (condition: Requirement, most: number): Json => {
      if (condition.kind === 'filter') return filterQuery(condition.filter, this.vocabulary.settings);
      if (condition.kind === 'name') return anyOf(this.names.matching(condition.keys));
      if (condition.kind === 'all') return allOf(condition.parts.map((part) => queryOf(part, most)));
      const choices = condition.kind === 'phrase' ? [condition] : condition.parts;
      const phrases = choices.flatMap((part) =>
        part.kind === 'phrase' ? [part.phrase.map((term) => terms[term])] : [],
      );
      const others = choices.filter(({ kind }) => kind !== 'phrase').map((part) => queryOf(part, most));
      // A phrase that is one way among several makes do with fewer forms. One that is required or excluded needs them all.
      const queries = [...this.holding(phrases, condition.kind === 'any' ? most : undefined), ...others];
      return condition.kind === 'not' ? noneOf(queries) : anyOf(queries);
    };
    return queryOf(whole, parts);
  }

  /** Scores the documents that pass the filters. Unless scoring is `optional`, a hit must also have a word or a name. */
  ranking(text: TextQuery | undefined, filter: Json[], optional: boolean, detail: Detail): Json {
    const should = text ? this.scores(text, detail) : [];
    if (should.length === 0 && !optional) return anyOf([]);
    return { bool: { should, filter, minimum_should_match: optional ? 0 : 1 } };
  }

  /** As `combineScores` has it. */
  private scores(query: TextQuery, detail: Detail): Json[] {
    const { terms, names } = query;
    const { totalLength, documentCount } = this.vocabulary;
    const forms = terms.map(({ matched }) => formsOf(matched, this.vocabulary));
    const usualScale = scaleOf(totalLength / documentCount);
    const leastWeight = Math.min(...this.fields.map(({ weight }) => weight));
    const byField = this.fields.map((field) => new WordScores(field, detail, usualScale, leastWeight).of(query, forms));
    const byWords = (byField[0] ?? []).flatMap((_, part) =>
      best(
        byField.flatMap((parts) => parts[part]),
        1 / OTHER_FIELDS_DIVISOR,
      ),
    );
    const byName = best(this.names.scoring(names), 0);
    return best([...(byWords.length > 0 ? [anyOf(byWords)] : []), ...byName], 1 / TIE_BREAK_DIVISOR);
  }

  /** A document holds one of the phrases if it matches one of these. Several words in order get `most` forms each. */
  private holding(phrases: readonly (readonly Term[])[], most = Number.POSITIVE_INFINITY): Json[] {
    const all = phrases.map((terms) => ({
      terms,
      forms: terms.map(({ matched }) => formsOf(matched, this.vocabulary)),
    }));
    return this.fields.flatMap(({ name, number }) => {
      const possible = all
        .filter(({ terms, forms }) =>
          terms.every(({ fields }, at) => forms[at].length > 0 && (fields?.includes(number) ?? true)),
        )
        .map(({ forms }) => forms);
      const singles = [...new Set(wordsOf(possible.filter(({ length }) => length === 1).flat(2)))];
      return [
        ...(singles.length > 0 ? [{ terms: { [`value.${name}`]: singles } }] : []),
        ...possible.filter(({ length }) => length > 1).map((phrase) => inOrder(name, phrase, most)),
      ];
    });
  }
}
