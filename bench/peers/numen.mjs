import { openIndex } from '../../dist/index.js';

const idsOf = ({ hits }) => hits.map(({ id }) => id);

export async function build(documents, folder, { variant: engine }) {
  const handleOf = (index) => ({
    correctsTypos: engine === 'native',
    search: (query) => idsOf(index.searchSync(query)),
    searchLater: async (query) => idsOf(await index.search(query)),
    searchMany: async (queries) => (await index.searchMany(queries)).map(idsOf),
    close: () => index.close(),
    reopen: async () => handleOf(await openIndex(folder, { engine, readOnly: true })),
  });
  const index = await openIndex(folder, { engine, fields: ['text'], store: false });
  await index.add(documents);
  await index.commit();
  return handleOf(index);
}
