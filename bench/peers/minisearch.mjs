import { stemmer as russian } from '@orama/stemmers/russian';
import MiniSearch from 'minisearch';
import { stem as english } from 'porter2';
import { plainName } from '../name-lookup.mjs';
import { OPTIONS as NAME_OPTIONS } from './names/minisearch.mjs';
import { STOP_WORDS } from './stop-words.mjs';

const OPTIONS = { any: {}, all: { combineWith: 'AND' }, fuzzy: { fuzzy: 0.2 }, prefix: NAME_OPTIONS };

/** Stems and stop words, except for names. The documents stay in their array: `storeFields` copies them for each match. */
export function build(documents, _, { language, fields = { text: 1 } }) {
  const stem = { english, russian }[language];
  const stemOf = (term) => {
    const word = term.toLowerCase();
    return STOP_WORDS[language].has(word) ? null : stem(word);
  };
  const index = new MiniSearch({ fields: Object.keys(fields), processTerm: fields.name ? plainName : stemOf });
  index.addAll(documents);
  return {
    search: (query, match) =>
      index
        .search(query, OPTIONS[match])
        .slice(0, 10)
        .map(({ id }) => documents[id]),
  };
}
