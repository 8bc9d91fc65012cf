import { connect, Index, MatchQuery, Operator, PhraseQuery } from '@lancedb/lancedb';

const QUERIES = {
  any: (query) => new MatchQuery(query, 'text'),
  all: (query) => new MatchQuery(query, 'text', { operator: Operator.And }),
  phrase: (query) => new PhraseQuery(query, 'text'),
  fuzzy: (query) => new MatchQuery(query, 'text', { fuzziness: 1 }),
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
