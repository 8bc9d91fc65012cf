import { Encoder, Index } from 'flexsearch';
import english from 'flexsearch/lang/en';

/** The English preset, where it applies. `suggest` lets a hit lack some of the words, as in the other systems. */
export function build(documents, _, { language }) {
  const index = new Index({ encoder: language === 'english' ? new Encoder(english) : new Encoder() });
  for (const { id, text } of documents) index.add(id, text);
  return { search: (query) => index.search(query, { limit: 10, suggest: true }) };
}
