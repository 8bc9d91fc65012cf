import { type Expansion, Match, MemberAt, type Members } from '../../engine/engine.js';
import { Anchor, FULL_SIMILARITY, Reach } from '../../engine/format.js';
import type { Steps } from '../../scheduling/pacing.js';
import { nearestWords } from './corrections.js';
import { similarity } from './similarity.js';
import type { Vocabulary } from './vocabulary.js';
import { type Statistics, WEIGHTS } from './weights.js';

/** How many numbers the families cached for one vocabulary may hold. */
const CACHE_SIZE = 4_000_000;
const ENTRY_COST = 120;
const WORDS_PER_STEP = 4;
const NO_MEMBERS = new Uint32Array();

export interface Lookup {
  readonly word: string;
  /** In code points. */
  readonly length: number;
  readonly reach: number;
  /** Whether to try other spellings if no live document holds the word. */
  readonly corrects: boolean;
}

/** The words of the index that one query word matches. */
export interface Family extends Statistics {
  readonly members: Members;
  /** Whether a live document holds the query word itself. */
  readonly live: boolean;
  /** The words whose forms it holds: the query word, and then its corrections. */
  readonly sources: readonly Lookup[];
  /** How many members it has, and the length of the word that was meant. Each spares the planner some cache misses. */
  readonly size: number;
  readonly meantLength: number;
  /** Kept here by the planner: its weight, but for the kind of word that asked for it. NaN until then. */
  weight: number;
}

interface Source {
  readonly lookup: Lookup;
  readonly expansion: Expansion;
  /** How far it is trusted, from 0 to 1. */
  readonly trust: number;
}

export function lengthOf(word: string): number {
  let length = word.length;
  for (let at = 0; at < word.length; at++) if ((word.charCodeAt(at) & 0xfc00) === 0xdc00) length--;
  return length;
}

/** Expands query words over one vocabulary, and remembers them for as long as it lives. */
export class Families {
  private static readonly byVocabulary = new WeakMap<Vocabulary, Families>();
  /** By reach, and by whether it corrects. */
  private readonly caches = Array.from({ length: 16 }, () => new Map<string, Family>());
  private cached = 0;

  private constructor(private readonly vocabulary: Vocabulary) {}

  static of(vocabulary: Vocabulary): Families {
    const families = Families.byVocabulary.get(vocabulary) ?? new Families(vocabulary);
    Families.byVocabulary.set(vocabulary, families);
    return families;
  }

  /** As `find`, with a chance to pause after every few words. A misspelt one can take a millisecond. */
  *findInSteps(lookups: readonly Lookup[]): Steps<Family[]> {
    if (lookups.length <= WORDS_PER_STEP) return this.find(lookups);
    const found: Family[] = [];
    for (let first = 0; first < lookups.length; first += WORDS_PER_STEP) {
      found.push(...this.find(lookups.slice(first, first + WORDS_PER_STEP)));
      yield;
    }
    return found;
  }

  find(lookups: readonly Lookup[]): Family[] {
    if (this.cached > CACHE_SIZE) {
      for (const cache of this.caches) cache.clear();
      this.cached = 0;
    }
    const found: Family[] = [];
    for (const lookup of lookups) {
      const family = this.cacheOf(lookup).get(lookup.word);
      if (!family) return this.findNew(lookups, found);
      found.push(family);
    }
    return found;
  }

  /** Goes on from the first word that is not remembered, with one trip to the engine for all that are not. */
  private findNew(lookups: readonly Lookup[], found: Family[]): Family[] {
    const rest = lookups.slice(found.length);
    const missing = rest.filter((lookup) => !this.cacheOf(lookup).has(lookup.word));
    const expansions = this.expand(missing);
    for (let at = 0; at < missing.length; at++) this.learn(missing[at], expansions[at]);
    for (const lookup of rest) found.push(this.cacheOf(lookup).get(lookup.word) as Family);
    return found;
  }

  private learn(lookup: Lookup, expansion: Expansion): void {
    if (this.cacheOf(lookup).has(lookup.word)) return;
    const own: Source = { lookup, expansion, trust: 1 };
    const family = this.gather(lookup.corrects && !expansion.live ? [own, ...this.corrections(lookup)] : [own]);
    this.cacheOf(lookup).set(lookup.word, family);
    this.cached += ENTRY_COST + family.members.length;
  }

  private cacheOf({ reach, corrects }: Lookup): Map<string, Family> {
    return this.caches[reach * 2 + Number(corrects)];
  }

  private expand(lookups: readonly Lookup[]): Expansion[] {
    if (lookups.length === 0) return [];
    return this.vocabulary.searcher.expand(
      lookups.map(({ word }) => word),
      lookups.map(({ reach }) => reach),
    );
  }

  private corrections({ word, length }: Lookup): Source[] {
    const nearest = nearestWords(this.vocabulary.searcher, word, length, null).slice(0, WEIGHTS.neighbours);
    const lookups = nearest.map(({ word }) => ({
      word,
      length: lengthOf(word),
      reach: Reach.forms | Reach.inside,
      corrects: false,
    }));
    return this.expand(lookups).map((expansion, i) => ({
      lookup: lookups[i],
      expansion,
      trust: Math.sqrt(nearest[i].documents / nearest[0].documents),
    }));
  }

  private gather(sources: readonly Source[]): Family {
    const { profile } = this.vocabulary.settings;
    let found: Found[] = [];
    for (const { lookup, expansion, trust } of sources) {
      const { matches } = expansion;
      for (let at = 0; at < matches.length; at += Match.size) {
        const shared = matches[at + Match.shared];
        const anchors = matches[at + Match.anchors];
        // Any word that an unfinished one may become is nearly as good as the word itself.
        const completes = lookup.reach & Reach.completions && anchors === Anchor.start && shared === lookup.length;
        const near = completes
          ? WEIGHTS.nearCeiling * FULL_SIMILARITY
          : similarity(profile, lookup.length, shared, anchors);
        found.push({ matches, at, similarity: Math.max(1, Math.round(near * trust)) });
      }
    }
    if (sources.length > 1) found = distinct(found);
    found.sort(
      (a, b) => a.matches[a.at + Match.segment] - b.matches[b.at + Match.segment] || b.similarity - a.similarity,
    );
    const members = found.length > 0 ? new Uint32Array(found.length * MemberAt.size) : NO_MEMBERS;
    let end = 0;
    let documents = 0;
    let occurrences = 0;
    for (const { matches, at, similarity } of found) {
      members[end + MemberAt.segment] = matches[at + Match.segment];
      members[end + MemberAt.ordinal] = matches[at + Match.ordinal];
      members[end + MemberAt.similarity] = similarity;
      members[end + MemberAt.documents] = matches[at + Match.documents];
      end += MemberAt.size;
      documents += similarity * matches[at + Match.documents];
      occurrences += similarity * matches[at + Match.occurrences];
    }
    return {
      members,
      live: sources[0].expansion.live,
      documents: documents / FULL_SIMILARITY,
      occurrences: occurrences / FULL_SIMILARITY,
      sources: sources.map(({ lookup }) => lookup),
      size: found.length,
      meantLength: sources[Math.min(1, sources.length - 1)].lookup.length,
      weight: Number.NaN,
    };
  }
}

interface Found {
  readonly matches: Uint32Array;
  readonly at: number;
  readonly similarity: number;
}

/** Keeps the best of a word that several sources reach. */
function distinct(found: Found[]): Found[] {
  const keyOf = ({ matches, at }: Found): number => matches[at + Match.segment] * 2 ** 32 + matches[at + Match.ordinal];
  found.sort((a, b) => keyOf(a) - keyOf(b) || b.similarity - a.similarity);
  return found.filter((item, i) => i === 0 || keyOf(item) !== keyOf(found[i - 1]));
}
