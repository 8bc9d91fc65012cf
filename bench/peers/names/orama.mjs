import { create, insertMultiple, search } from '@orama/orama';
import { plainName } from '../../name-lookup.mjs';
import { installedVersion, NAME_BOOST, popularityLift } from './libraries.mjs';

export const OPTIONS = { limit: 1, threshold: 0, boost: NAME_BOOST, relevance: { k: 1.2, b: 1, d: 0.01 } };
/** A correction scores as much as the word itself, so each tolerance is tried only if the one before finds nothing. */
const TOLERANCES = [0, 1, 2];

export const version = () => installedVersion('@orama/orama');

export function tolerantHits(database, query, options) {
  for (const tolerance of TOLERANCES) {
    const { hits } = search(database, { ...options, term: plainName(query), tolerance });
    if (hits.length > 0) return hits;
  }
  return [];
}

export async function build(records) {
  const database = create({ schema: { name: 'string', text: 'string' }, sort: { enabled: false } });
  const documents = records.map((record) => ({ ...record, id: String(record.id), name: plainName(record.name) }));
  await insertMultiple(database, documents, documents.length);
  const searchWith = (options) => (query) => {
    const [first] = tolerantHits(database, query, options);
    return first && Number(first.id);
  };
  const liftedScore = ([, score, document]) => score * popularityLift(document);
  const sortBy = (a, b) => liftedScore(b) - liftedScore(a);
  return { plain: searchWith(OPTIONS), popularity: searchWith({ ...OPTIONS, sortBy }) };
}
