import MiniSearch from 'minisearch';

const OPTIONS = { fields: ['name', 'text'], storeFields: ['name', 'text'] };
const SEARCH = {
  combineWith: 'AND',
  prefix: (_term, at, terms) => at === terms.length - 1,
  fuzzy: 0.2,
  boost: { name: 3 },
};

export function save(documents) {
  const index = new MiniSearch(OPTIONS);
  index.addAll(documents);
  return JSON.stringify(index);
}

export function load(bytes) {
  const index = MiniSearch.loadJSON(new TextDecoder().decode(bytes), OPTIONS);
  return (query) => index.search(query, SEARCH).slice(0, 10);
}
