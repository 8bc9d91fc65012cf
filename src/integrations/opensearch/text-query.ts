// A plan, in the cluster's query language.
import type { Phrase, TextCondition, TextQuery } from '../../engine/engine.js';
import { TIE_BREAK_DIVISOR } from '../../engine/format.js';
import { scaleOf } from '../../engine/scoring.js';
import { NumenError } from '../../errors.js';
import type { Json } from './cluster.js';
import { allOf, anyOf, noneOf } from './filter-query.js';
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

/** The leaves of a query, as Lucene counts them. */
function countClauses(query: Json): number {
  const [[kind, body]] = Object.entries(query) as [string, Json][];
  const inner = (kind === 'script_score' ? ['query'] : BRANCHES).flatMap((key) => (body[key] ?? []) as Json[]);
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
  matching({ clauses, names, required, excluded }: TextCondition, { parts }: Detail): Json {
    const byWords = allOf(clauses.map((phrases) => anyOf(this.holding(phrases, parts))));
    return allOf([
      anyOf([byWords, ...this.names.matching(names)]),
      ...required.map((phrase) => anyOf(this.holding([phrase]))),
      ...(excluded.length > 0 ? [noneOf(this.holding(excluded))] : []),
    ]);
  }

  /** Scores the documents that pass the filters. Unless scoring is `optional`, a hit must also have a word or a name. */
  ranking(text: TextQuery | undefined, filter: Json[], optional: boolean, detail: Detail): Json {
    const should = text ? this.scores(text, detail) : [];
    if (should.length === 0 && !optional) return anyOf([]);
    return { bool: { should, filter, minimum_should_match: optional ? 0 : 1 } };
  }

  /** As `combineScores` has it. */
  private scores({ terms, names }: TextQuery, detail: Detail): Json[] {
    const { words, totalLength, documentCount } = this.vocabulary;
    const forms = terms.map(({ matched }) => formsOf(matched, words));
    const usualScale = scaleOf(totalLength / documentCount);
    const leastWeight = Math.min(...this.fields.map(({ weight }) => weight));
    const byWords = this.fields.flatMap((field) =>
      new WordScores(field, detail, usualScale, leastWeight).of(terms, forms),
    );
    const byName = best(this.names.scoring(names), 0);
    return best([...(byWords.length > 0 ? [anyOf(byWords)] : []), ...byName], 1 / TIE_BREAK_DIVISOR);
  }

  /** A document holds one of the phrases if it matches one of these. Several words in order get `most` forms each. */
  private holding(phrases: readonly Phrase[], most = Number.POSITIVE_INFINITY): Json[] {
    const all = phrases.map((phrase) => phrase.map((matched) => formsOf(matched, this.vocabulary.words)));
    const possible = all.filter((phrase) => phrase.every((forms) => forms.length > 0));
    const singles = [...new Set(wordsOf(possible.filter(({ length }) => length === 1).flat(2)))];
    return this.fields.flatMap(({ name }) => [
      ...(singles.length > 0 ? [{ terms: { [`value.${name}`]: singles } }] : []),
      ...possible.filter(({ length }) => length > 1).map((phrase) => inOrder(name, phrase, most)),
    ]);
  }
}
