import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const OPTIONS = {
  any: {},
  all: { match: 'all' },
  phrase: { syntax: true },
  prefix: { prefix: true },
  strict: { tolerate: { typos: false, forms: false, inside: false } },
};

/** The package of a built checkout: this one, or the release. */
export const importBuild = (checkout, entry = 'index') => import(pathToFileURL(join(checkout, `dist/${entry}.js`)));

let openIndex;

export async function load({ checkout }) {
  ({ openIndex } = await importBuild(checkout));
}

export async function build(documents, folder, { variant: engine, store, fields }) {
  const index = await openIndex(folder, { engine, store, ...(fields && { fields }) });
  await index.add(documents);
  await index.close();
}

export async function open(folder, { variant: engine, store }) {
  const index = await openIndex(folder, { engine, readOnly: true });
  const documentsOf = ({ hits }) => (store ? hits.map(({ document }) => document) : hits);
  return {
    search: (query, match) => documentsOf(index.searchSync(match === 'phrase' ? `"${query}"` : query, OPTIONS[match])),
    searchLater: async (query, match) => documentsOf(await index.search(query, OPTIONS[match])),
    close: () => index.close(),
  };
}
