import { connect, Index } from '@lancedb/lancedb';

/** Stems and stop words, with no positions. LanceDB always stores the text. */
export async function build(documents, folder, { language }) {
  const handleOf = (table) => ({
    async search(query) {
      const rows = await table
        .query()
        .fullTextSearch(query.replaceAll('"', ' '))
        .select(['id', '_score'])
        .limit(10)
        .toArray();
      return rows.map(({ id }) => id);
    },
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
