import type { Expansion, FieldNumbers } from '../../engine/engine.js';
import { SEGMENT_CAPACITY } from '../../engine/format.js';
import type { Steps } from '../../scheduling/pacing.js';
import type { ExpandedWord } from './expand-word.js';
import { expandWord } from './expand-word.js';
import type { Lookup } from './lookup.js';
import { findSplits } from './splits.js';
import type { Vocabulary } from './vocabulary.js';
import { WordSource } from './word-source.js';

/** How many numbers the words cached for one vocabulary may hold. */
const CACHE_SIZE = 4_000_000;
const ENTRY_COST = 120;
/** In lookups of a word that is not corrected, in one full segment. */
const [WORK_PER_STEP, CORRECTION_WORK] = [32, 16];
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

  /** As `find`, with chances to pause. A correction can take a millisecond in each segment. */
  *findInSteps(lookups: readonly Lookup[]): Steps<ExpandedWord[]> {
    const found = this.findRemembered(lookups);
    const segments = Math.max(1, this.source.vocabulary.documentCount / SEGMENT_CAPACITY);
    while (found.length < lookups.length) {
      let end = found.length;
      for (let work = 0; end < lookups.length && work * segments < WORK_PER_STEP; end++)
        work += lookups[end].corrects ? CORRECTION_WORK : 1;
      this.findNew(lookups.slice(0, end), found);
      yield;
    }
    return found;
  }

  find(lookups: readonly Lookup[]): ExpandedWord[] {
    const found = this.findRemembered(lookups);
    return found.length < lookups.length ? this.findNew(lookups, found) : found;
  }

  /** Stops at the first word that is not remembered. */
  private findRemembered(lookups: readonly Lookup[]): ExpandedWord[] {
    const found: ExpandedWord[] = [];
    for (const lookup of lookups) {
      const expanded = this.cacheOf(lookup).get(keyOf(lookup));
      if (!expanded) break;
      found.push(expanded);
    }
    return found;
  }

  /** Goes on from the first word that is not remembered, with one trip to the engine for all that are not. */
  private findNew(lookups: readonly Lookup[], found: ExpandedWord[]): ExpandedWord[] {
    if (this.cached > CACHE_SIZE) {
      this.caches.clear();
      this.splits.clear();
      this.cached = 0;
    }
    const rest = lookups.slice(found.length);
    const missing = rest.filter((lookup) => !this.cacheOf(lookup).has(keyOf(lookup)));
    const expansions = this.source.expand(missing, true);
    for (let at = 0; at < missing.length; at++) this.learn(missing[at], expansions[at]);
    for (const lookup of rest) found.push(this.cacheOf(lookup).get(keyOf(lookup)) as ExpandedWord);
    return found;
  }

  private learn(lookup: Lookup, expansion: Expansion): void {
    if (this.cacheOf(lookup).has(keyOf(lookup))) return;
    const expanded = expandWord(lookup, expansion, this.source);
    this.cacheOf(lookup).set(keyOf(lookup), expanded);
    this.cached += ENTRY_COST + expanded.matched.length;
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
