import { create, insertMultiple, search } from '@orama/orama';
import { STOP_WORDS } from './stop-words.mjs';

/** Stop words, with the sort index off. On SciFact its stemmer and `allowDuplicates` both ranked worse and cost time. */
export function createDatabase(schema, language) {
  const tokenizer = { language, stopWords: [...STOP_WORDS[language]] };
  return create({ schema, sort: { enabled: false }, components: { tokenizer } });
}

export async function build(documents, _, { language }) {
  const database = createDatabase({ text: 'string' }, language);
  await insertMultiple(
    database,
    documents.map(({ id, text }) => ({ id: String(id), text })),
    documents.length,
  );
  const searchWith = (tolerance) => (term) =>
    search(database, { term, limit: 10, threshold: 1, tolerance }).hits.map(({ id }) => Number(id));
  return { search: searchWith(0), searchFuzzily: searchWith(1) };
}
