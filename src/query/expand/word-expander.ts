import type { FieldNumbers } from '../../engine/engine.js';
import { runAtOnce, type Steps } from '../../scheduling/pacing.js';
import type { ExpandedWord } from './expand-word.js';
import { expandWord } from './expand-word.js';
import type { Lookup } from './lookup.js';
import { findSplits } from './splits.js';
import type { Vocabulary } from './vocabulary.js';
import { WordSource } from './word-source.js';

/** How many numbers the words cached for one vocabulary may hold. */
const CACHE_SIZE = 4_000_000;
const ENTRY_COST = 120;
/** How many words go to the engine together. */
const WORDS_PER_TRIP = 8;
/** Each choice of fields has a cache of its own. */
const MOST_FIELD_CHOICES = 4;

function keyOf({ word, accented, synonyms }: Lookup): string {
  if (synonyms.length > 0) return `${word} ${accented} ${synonyms}`;
  return accented === undefined ? word : `${word} ${accented}`;
}

/** Expands query words over some fields of one vocabulary, and remembers them for as long as it lives. */
export class WordExpander {
  private static readonly byVocabulary = new WeakMap<Vocabulary, Map<string, WordExpander>>();
  /** By the kind of lookup. */
  private readonly caches = new Map<number, Map<string, ExpandedWord>>();
  private readonly splits = new Map<string, string[][]>();
  private cached = 0;

  private constructor(readonly source: WordSource) {}

  static of(vocabulary: Vocabulary, fields: FieldNumbers): WordExpander {
    const byFields = WordExpander.byVocabulary.get(vocabulary) ?? new Map<string, WordExpander>();
    const key = fields ? fields.join() : '*';
    let expander = byFields.get(key);
    if (!expander) {
      if (byFields.size === MOST_FIELD_CHOICES) byFields.clear();
      expander = new WordExpander(new WordSource(vocabulary, fields));
      WordExpander.byVocabulary.set(vocabulary, byFields.set(key, expander));
    }
    return expander;
  }

  /** The ways to write a word as several words of the index. */
  splitsOf(word: string, isKnown: boolean): string[][] {
    const key = `${word} ${isKnown}`;
    let splits = this.splits.get(key);
    if (!splits) {
      splits = findSplits(word, isKnown, this.source);
      this.splits.set(key, splits);
      this.cached += ENTRY_COST;
    }
    return splits;
  }

  /** As `find`, with chances to pause. */
  *findInSteps(lookups: readonly Lookup[]): Steps<ExpandedWord[]> {
    const found: ExpandedWord[] = [];
    while (found.length < lookups.length) {
      const remembered = this.remembered(lookups[found.length]);
      if (remembered) found.push(remembered);
      else yield* this.findNew(lookups.slice(found.length, found.length + WORDS_PER_TRIP), found);
    }
    return found;
  }

  find(lookups: readonly Lookup[]): ExpandedWord[] {
    return runAtOnce(this.findInSteps(lookups));
  }

  /** Adds at least the first to `found`, with one trip to the engine for all that are not remembered. */
  private *findNew(lookups: readonly Lookup[], found: ExpandedWord[]): Steps<void> {
    const missing = lookups.filter((lookup) => !this.remembered(lookup));
    const expansions = yield* this.source.expandInSteps(missing, true);
    for (const lookup of lookups) {
      // A word may come twice, and during a pause another search may learn it, or clear the caches.
      const remembered = this.remembered(lookup);
      if (remembered) {
        found.push(remembered);
        continue;
      }
      const own = expansions[missing.indexOf(lookup)];
      if (!own) break;
      found.push(this.remember(lookup, yield* expandWord(lookup, own, this.source)));
    }
    yield;
  }

  private remembered(lookup: Lookup): ExpandedWord | undefined {
    return this.cacheOf(lookup).get(keyOf(lookup));
  }

  private remember(lookup: Lookup, expanded: ExpandedWord): ExpandedWord {
    if (this.cached > CACHE_SIZE * this.source.vocabulary.cacheShare) {
      this.caches.clear();
      this.splits.clear();
      this.cached = 0;
    }
    this.cacheOf(lookup).set(keyOf(lookup), expanded);
    this.cached += ENTRY_COST + expanded.matched.length;
    return expanded;
  }

  private cacheOf({ reach, role, corrects, varies }: Lookup): Map<string, ExpandedWord> {
    const kind = (reach << 5) | (role << 2) | (Number(corrects) << 1) | Number(varies);
    let cache = this.caches.get(kind);
    if (!cache) {
      cache = new Map();
      this.caches.set(kind, cache);
    }
    return cache;
  }
}
