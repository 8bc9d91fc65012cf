import * as orama from '@orama/orama';

const empty = () => orama.create({ schema: { name: 'string', text: 'string' }, sort: { enabled: false } });

export async function save(documents) {
  const database = empty();
  const withTextIds = documents.map((document) => ({ ...document, id: String(document.id) }));
  await orama.insertMultiple(database, withTextIds, documents.length);
  return JSON.stringify(orama.save(database));
}

/** With no `tolerance`, which is its fastest, and forgives no typos. */
export function load(bytes) {
  const database = empty();
  orama.load(database, JSON.parse(new TextDecoder().decode(bytes)));
  return (term) =>
    orama.search(database, { term, threshold: 0, boost: { name: 3 } }).hits.map(({ document }) => document);
}
