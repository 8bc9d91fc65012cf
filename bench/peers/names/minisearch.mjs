import MiniSearch from 'minisearch';
import { plainName } from '../../name-lookup.mjs';
import { installedVersion, NAME_BOOST, popularityLift } from './libraries.mjs';

export const OPTIONS = {
  combineWith: 'AND',
  prefix: (_term, at, terms) => at === terms.length - 1,
  fuzzy: 0.3,
  maxFuzzy: 2,
  boost: NAME_BOOST,
  // Short names first, and a completion before a correction.
  bm25: { k: 1.2, b: 1, d: 0 },
  weights: { fuzzy: 0.1, prefix: 0.2 },
};

export const version = () => installedVersion('minisearch');

export function build(records) {
  const index = new MiniSearch({ fields: ['name', 'text'], storeFields: ['popularity'], processTerm: plainName });
  index.addAll(records);
  const searchWith = (options) => (query) => index.search(query, options)[0]?.id;
  const boostDocument = (_id, _term, stored) => popularityLift(stored);
  return { plain: searchWith(OPTIONS), popularity: searchWith({ ...OPTIONS, boostDocument }) };
}
