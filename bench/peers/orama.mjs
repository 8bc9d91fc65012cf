import { create, insertMultiple, search } from '@orama/orama';
import { stemmer as english } from '@orama/stemmers/english';
import { stemmer as russian } from '@orama/stemmers/russian';
import { STOP_WORDS } from './stop-words.mjs';

/** Stems and stop words, with the sort index off. */
export function createDatabase(schema, language) {
  const stemmer = { english, russian }[language];
  const tokenizer = { language, stemming: true, stemmer, stopWords: [...STOP_WORDS[language]], allowDuplicates: true };
  return create({ schema, sort: { enabled: false }, components: { tokenizer } });
}

export async function build(documents, _, { language }) {
  const database = createDatabase({ text: 'string' }, language);
  await insertMultiple(
    database,
    documents.map(({ id, text }) => ({ id: String(id), text })),
    documents.length,
  );
  return { search: (term) => search(database, { term, limit: 10, threshold: 1 }).hits.map(({ id }) => Number(id)) };
}
