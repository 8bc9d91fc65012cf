import { create, insertMultiple, search } from '@orama/orama';
import { OPTIONS as NAME_OPTIONS, tolerantHits } from './names/orama.mjs';
import { STOP_WORDS } from './stop-words.mjs';

const OPTIONS = { any: { threshold: 1 }, all: { threshold: 0 }, fuzzy: { threshold: 1, tolerance: 1 } };

/** Stop words, with the sort index off. On SciFact its stemmer and `allowDuplicates` both ranked worse and cost time. */
export function createDatabase(schema, language) {
  const tokenizer = { language, stopWords: [...STOP_WORDS[language]] };
  return create({ schema, sort: { enabled: false }, components: { tokenizer } });
}

export async function build(documents, _, { language, fields }) {
  const database = fields
    ? create({ schema: { name: 'string', text: 'string' }, sort: { enabled: false } })
    : createDatabase({ text: 'string' }, language);
  const withStringIds = documents.map((document) => ({ ...document, id: String(document.id) }));
  await insertMultiple(database, withStringIds, documents.length);
  const hitsOf = (term, match) =>
    match === 'prefix'
      ? tolerantHits(database, term, { ...NAME_OPTIONS, limit: 10 })
      : search(database, { term, limit: 10, ...OPTIONS[match] }).hits;
  return { search: (query, match) => hitsOf(query, match).map(({ document }) => document) };
}
