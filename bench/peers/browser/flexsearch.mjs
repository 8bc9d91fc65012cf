import { Index } from 'flexsearch';

/** One `Index` with the documents in an array beside it loads faster than a `Document`. It forgives no typos. */
const OPTIONS = { tokenize: 'forward' };

/** A line for the documents, and two for each part of the export, so that no JSON is parsed twice. */
export function save(documents) {
  const index = new Index(OPTIONS);
  for (const [at, { name, text }] of documents.entries()) index.add(at, `${name} ${text}`);
  const lines = [JSON.stringify(documents)];
  index.export((key, data) => void lines.push(key, data));
  return lines.join('\n');
}

export function load(bytes) {
  const lines = new TextDecoder().decode(bytes).split('\n');
  const [index, documents] = [new Index(OPTIONS), JSON.parse(lines[0])];
  for (let at = 1; at < lines.length; at += 2) index.import(lines[at], lines[at + 1]);
  return (query) => index.search(query, { limit: 10 }).map((at) => documents[at]);
}
