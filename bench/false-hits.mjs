// How often a search box finds something for a word that a small catalogue does not have.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FIELD_WEIGHTS, plainName } from './name-lookup.mjs';

const [RECORDS, DRAWS] = [500, 4];
/** A word is common if this many paragraphs have it. */
const LEAST_PARAGRAPHS = 2;

const wordsIn = (text) => plainName(text).match(/\p{L}+/gu) ?? [];

/** Those of four to eight letters in a collection of prose. `pattern` must match a word as it is written there. */
export function commonWords(folder, pattern) {
  const paragraphs = new Map();
  for (const line of readFileSync(join(folder, 'corpus.jsonl'), 'utf8').trim().split('\n')) {
    const words = (JSON.parse(line).text.match(/\p{L}+/gu) ?? []).filter((word) => pattern.test(word));
    for (const word of new Set(words.map((one) => one.toLowerCase())))
      paragraphs.set(word, (paragraphs.get(word) ?? 0) + 1);
  }
  return [...paragraphs].flatMap(([word, count]) => (count >= LEAST_PARAGRAPHS ? word : []));
}

/** No word of the records holds it, shares its first four letters, or is its start. */
const isAbsent = (query, words) =>
  !words.some(
    (word) => word.includes(query) || word.startsWith(query.slice(0, 4)) || (word.length > 2 && query.startsWith(word)),
  );

/** The rule to beat: one edit to a word's start, from five letters, and never to the first letter. */
function isNearStart(query, word) {
  if (query.length < 5 || query[0] !== word[0]) return false;
  let at = 1;
  while (at < query.length && query[at] === word[at]) at++;
  const [rest, swapped] = [query.slice(at + 1), query.slice(at + 1, at + 2) + query[at] + query.slice(at + 2)];
  return (
    word.startsWith(rest, at) ||
    word.startsWith(swapped, at) ||
    (at < word.length && (word.startsWith(rest, at + 1) || word.startsWith(query.slice(at), at + 1)))
  );
}

/** Per cent of the absent words that get hits, over several draws of records at even steps. */
export async function falseHitRates(createIndex, records, queries) {
  const counts = { asked: 0, searchBox: 0, rule: 0, defaults: 0 };
  const step = Math.floor(records.length / RECORDS);
  for (let draw = 0; draw < DRAWS; draw++) {
    const drawn = Array.from({ length: RECORDS }, (_, at) => records[at * step + Math.floor((draw * step) / DRAWS)]);
    const words = [...new Set(drawn.flatMap(({ name, text }) => wordsIn(`${name} ${text}`)))];
    const index = createIndex({ fields: FIELD_WEIGHTS });
    await index.add(drawn);
    for (const query of queries.filter((one) => isAbsent(plainName(one), words))) {
      counts.asked++;
      counts.searchBox += index.searchSync(query, { prefix: true, match: 'all', limit: 1 }).hits.length;
      counts.defaults += index.searchSync(query, { limit: 1 }).hits.length;
      counts.rule += Number(words.some((word) => isNearStart(plainName(query), word)));
    }
    await index.close();
  }
  const { asked, ...found } = counts;
  return { asked, ...Object.fromEntries(Object.entries(found).map(([kind, count]) => [kind, (100 * count) / asked])) };
}
