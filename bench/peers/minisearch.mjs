import { stemmer as russian } from '@orama/stemmers/russian';
import MiniSearch from 'minisearch';
import { stem as english } from 'porter2';
import { STOP_WORDS } from './stop-words.mjs';

/** Stems and stop words. */
export function build(documents, _, { language }) {
  const stem = { english, russian }[language];
  const processTerm = (term) => {
    const word = term.toLowerCase();
    return STOP_WORDS[language].has(word) ? null : stem(word);
  };
  const index = new MiniSearch({ fields: ['text'], processTerm });
  index.addAll(documents);
  const searchWith = (options) => (query) =>
    index
      .search(query, options)
      .slice(0, 10)
      .map(({ id }) => id);
  return { search: searchWith({}), searchFuzzily: searchWith({ fuzzy: 0.2 }) };
}
