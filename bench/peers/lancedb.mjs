import { connect, Index, MatchQuery } from '@lancedb/lancedb';

/** Stems and stop words, with no positions. LanceDB always stores the text. */
export async function build(documents, folder, { language }) {
  const top = async (table, query) =>
    (await table.query().fullTextSearch(query).select(['id', '_score']).limit(10).toArray()).map(({ id }) => id);
  const handleOf = (table) => ({
    search: (query) => top(table, query.replaceAll('"', ' ')),
    searchFuzzily: (query) => top(table, new MatchQuery(query, 'text', { fuzziness: 1 })),
    close: () => table.close(),
    reopen: async () => handleOf(await (await connect(folder)).openTable('texts')),
  });
  const table = await (await connect(folder)).createTable('texts', documents);
  const options = {
    withPosition: false,
    stem: true,
    removeStopWords: true,
    language: language === 'russian' ? 'Russian' : 'English',
  };
  await table.createIndex('text', { config: Index.fts(options) });
  return handleOf(table);
}
