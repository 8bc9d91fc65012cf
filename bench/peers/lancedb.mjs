import { BooleanQuery, connect, Index, MatchQuery, Occur, Operator, PhraseQuery } from '@lancedb/lancedb';

/** Fuzziness on every word ranks far worse than none. So the long words are added, fuzzy, to the plain query. */
function fuzzy(query) {
  const long = query.toLowerCase().match(/[\p{L}\p{N}]{5,}/gu);
  const queries = [new MatchQuery(query, 'text')];
  if (long) queries.push(new MatchQuery(long.join(' '), 'text', { fuzziness: 1 }));
  return new BooleanQuery(queries.map((one) => [Occur.Should, one]));
}

const QUERIES = {
  any: (query) => new MatchQuery(query, 'text'),
  all: (query) => new MatchQuery(query, 'text', { operator: Operator.And }),
  phrase: (query) => new PhraseQuery(query, 'text'),
  fuzzy,
};

/** Stems and stop words, with positions only where the workload has phrases. */
export async function build(documents, folder, { language, hasPhrases }) {
  const table = await (await connect(folder)).createTable('texts', documents);
  const options = {
    withPosition: hasPhrases,
    stem: true,
    removeStopWords: true,
    language: language === 'russian' ? 'Russian' : 'English',
  };
  await table.createIndex('text', { config: Index.fts(options) });
  table.close();
}

export async function open(folder) {
  const table = await (await connect(folder)).openTable('texts');
  const search = (query, match) =>
    table.query().fullTextSearch(QUERIES[match](query)).select(['id', 'text', '_score']).limit(10).toArray();
  return { search, close: () => table.close() };
}
