import { Encoder, Index } from 'flexsearch';
import english from 'flexsearch/lang/en';

/**
 * The English preset, where it applies. `suggest` lets a hit lack some of the words. The documents stay in their array,
 * which costs less than the store of FlexSearch's `Document`.
 */
export function build(documents, _, { language }) {
  const index = new Index({ encoder: language === 'english' ? new Encoder(english) : new Encoder() });
  for (const { id, text } of documents) index.add(id, text);
  return {
    search: (query, match) => index.search(query, { limit: 10, suggest: match === 'any' }).map((id) => documents[id]),
  };
}
