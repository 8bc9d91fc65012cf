import { MIN_FRAGMENT, Reach } from '../../analysis/constants.js';
import { HASHERS } from '../../analysis/crc.js';
import { KeyedWord } from '../../analysis/word-keys.js';
import { reachesInside, searchedPrefix } from '../../analysis/word-match.js';
import { NumenError } from '../../errors.js';
import { toByteString } from '../../platform/bytes.js';
import { mustPause, pause } from '../../scheduling/pacing.js';
import { sendBulk } from './bulk.js';
import type { Description } from './catalogue.js';
import type { Cluster, Json } from './cluster.js';
import { keysNear, keysOf } from './edit-keys.js';
import { editedStart, startingWith } from './start-patterns.js';

/** The default of `index.max_terms_count`, which bounds the list of words that a query can name. */
const MAX_CANDIDATES = 65536;
const PAGE = 10_000;
/** With at most four clauses each, this many stay within the clause limit. */
const LOOKUPS_AT_ONCE = 200;
/** How many filed words a writer remembers. */
const MAX_REMEMBERED = 1_000_000;

const keyText = (key: number): string => (key >>> 0).toString(36);

/**
 * Every word that was ever written, in an index of its own, under the keys that lead to it. It only grows, so
 * writers cannot conflict. Whether a document still holds a word is asked of the documents.
 */
export class WordList {
  private readonly filed = new Set<string>();

  private identity: string | undefined;

  constructor(private readonly index: Description) {}

  /** A list that was restored may lack the words that were filed since its snapshot. */
  noteIdentity(identity: string): void {
    if (identity !== this.identity) this.filed.clear();
    this.identity = identity;
  }

  keyed(word: string): KeyedWord {
    return new KeyedWord(toByteString(word), HASHERS[this.index.settings.profile.hash]);
  }

  /** Call before the documents are written, so that none ever holds a word that the list lacks. */
  async file(cluster: Cluster, words: readonly string[], signal: AbortSignal | undefined): Promise<void> {
    const sources = new Map<string, string>();
    for (const word of words.filter((word) => !this.filed.has(word))) {
      sources.set(word, JSON.stringify({ word, keys: keysOf(this.keyed(word)).map(keyText) }));
      if (mustPause()) await pause();
    }
    const { results, failure } = await sendBulk(cluster.client, this.index.words, 'create', sources, signal);
    if (failure) throw failure;
    if (this.filed.size > MAX_REMEMBERED) this.filed.clear();
    for (const word of results.keys()) this.filed.add(word);
  }

  /** A query for the words that this one may match, and for some others. */
  reachedBy(word: string, reach: number): Json {
    if (reach === Reach.anywhere) return { wildcard: { word: `?*${word}*` } };
    if (reach & Reach.misspelt) return startingWith('word', [editedStart(word)]);
    const query = this.keyed(word);
    if (reach >= Reach.oneEdit) return { terms: { keys: keysNear(query, reach).map(keyText) } };
    const prefix = { prefix: { word: [...word].slice(0, searchedPrefix(query.bytes, query.length, reach)).join('') } };
    if (!reachesInside(query.length, reach)) return prefix;
    const last = query.length - MIN_FRAGMENT;
    const fragments = [0, last >> 1, last].map((start) => ({ term: { keys: keyText(query.fragmentKey(start)) } }));
    return { bool: { should: [prefix, { bool: { filter: fragments } }] } };
  }

  /** The words that any of the queries finds. */
  async find(cluster: Cluster, queries: readonly Json[], preference: string): Promise<Set<string>> {
    const words = new Set<string>();
    for (let first = 0; first < queries.length; first += LOOKUPS_AT_ONCE) {
      const query = { bool: { should: queries.slice(first, first + LOOKUPS_AT_ONCE) } };
      const body = { query, size: PAGE, sort: ['word'], stored_fields: '_none_', track_total_hits: false };
      let after: [string] | undefined;
      do {
        const { hits } = await cluster.search<{ sort: [string] }>(
          this.index.words,
          { ...body, search_after: after },
          { preference },
        );
        for (const { sort } of hits.hits) words.add(sort[0]);
        if (words.size > MAX_CANDIDATES) {
          const message = `The query reaches more than ${MAX_CANDIDATES} words of the index. Use fewer words, or a longer prefix`;
          throw new NumenError('LIMIT_EXCEEDED', message);
        }
        after = hits.hits[PAGE - 1]?.sort;
      } while (after);
    }
    return words;
  }
}
