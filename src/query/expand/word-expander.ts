import { Anchor, Reach } from '../../analysis/constants.js';
import { lengthOf } from '../../analysis/unicode.js';
import { type Expansion, ExpansionAt, MatchedWordAt, type MatchedWords } from '../../engine/engine.js';
import { FULL_SIMILARITY } from '../../engine/format.js';
import type { Steps } from '../../scheduling/pacing.js';
import { nearestWords } from './corrections.js';
import type { Lookup } from './lookup.js';
import { similarity } from './similarity.js';
import type { Vocabulary } from './vocabulary.js';
import { type Statistics, WEIGHTS } from './weights.js';

/** How many numbers the words cached for one vocabulary may hold. */
const CACHE_SIZE = 4_000_000;
const ENTRY_COST = 120;
/** In lookups of a word that is not corrected. */
const [WORK_PER_STEP, CORRECTION_WORK] = [32, 8];
const NO_WORDS = new Uint32Array();

/** The words of the index that one query word matches. */
export interface ExpandedWord extends Statistics {
  readonly matched: MatchedWords;
  /** Whether a live document holds the query word itself. */
  readonly live: boolean;
  /** The words whose forms it holds: the query word, and then its corrections. */
  readonly sources: readonly Lookup[];
  /** How many words it matches, and the length of the word that was meant. Each spares the planner some cache misses. */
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

/** Expands query words over one vocabulary, and remembers them for as long as it lives. */
export class WordExpander {
  private static readonly byVocabulary = new WeakMap<Vocabulary, WordExpander>();
  /** By reach, and by whether it corrects. */
  private readonly caches = Array.from({ length: 16 }, () => new Map<string, ExpandedWord>());
  private cached = 0;

  private constructor(private readonly vocabulary: Vocabulary) {}

  static of(vocabulary: Vocabulary): WordExpander {
    const expander = WordExpander.byVocabulary.get(vocabulary) ?? new WordExpander(vocabulary);
    WordExpander.byVocabulary.set(vocabulary, expander);
    return expander;
  }

  /** As `find`, with a chance to pause after every few corrections, each of which can take a millisecond. */
  *findInSteps(lookups: readonly Lookup[]): Steps<ExpandedWord[]> {
    const found = this.findRemembered(lookups);
    while (found.length < lookups.length) {
      let end = found.length;
      for (let work = 0; end < lookups.length && work < WORK_PER_STEP; end++)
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
      const expanded = this.cacheOf(lookup).get(lookup.word);
      if (!expanded) break;
      found.push(expanded);
    }
    return found;
  }

  /** Goes on from the first word that is not remembered, with one trip to the engine for all that are not. */
  private findNew(lookups: readonly Lookup[], found: ExpandedWord[]): ExpandedWord[] {
    if (this.cached > CACHE_SIZE) {
      for (const cache of this.caches) cache.clear();
      this.cached = 0;
    }
    const rest = lookups.slice(found.length);
    const missing = rest.filter((lookup) => !this.cacheOf(lookup).has(lookup.word));
    const expansions = this.expand(missing);
    for (let at = 0; at < missing.length; at++) this.learn(missing[at], expansions[at]);
    for (const lookup of rest) found.push(this.cacheOf(lookup).get(lookup.word) as ExpandedWord);
    return found;
  }

  private learn(lookup: Lookup, expansion: Expansion): void {
    if (this.cacheOf(lookup).has(lookup.word)) return;
    const own: Source = { lookup, expansion, trust: 1 };
    const expanded = this.gather(lookup.corrects && !expansion.live ? [own, ...this.corrections(lookup)] : [own]);
    this.cacheOf(lookup).set(lookup.word, expanded);
    this.cached += ENTRY_COST + expanded.matched.length;
  }

  private cacheOf({ reach, corrects }: Lookup): Map<string, ExpandedWord> {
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

  private gather(sources: readonly Source[]): ExpandedWord {
    const { profile } = this.vocabulary.settings;
    let found: Found[] = [];
    for (const { lookup, expansion, trust } of sources) {
      const { matches } = expansion;
      for (let at = 0; at < matches.length; at += ExpansionAt.size) {
        const shared = matches[at + ExpansionAt.shared];
        const anchors = matches[at + ExpansionAt.anchors];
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
      (a, b) =>
        a.matches[a.at + ExpansionAt.segment] - b.matches[b.at + ExpansionAt.segment] || b.similarity - a.similarity,
    );
    const matched = found.length > 0 ? new Uint32Array(found.length * MatchedWordAt.size) : NO_WORDS;
    let end = 0;
    let documents = 0;
    let occurrences = 0;
    for (const { matches, at, similarity } of found) {
      matched[end + MatchedWordAt.segment] = matches[at + ExpansionAt.segment];
      matched[end + MatchedWordAt.ordinal] = matches[at + ExpansionAt.ordinal];
      matched[end + MatchedWordAt.similarity] = similarity;
      matched[end + MatchedWordAt.documents] = matches[at + ExpansionAt.documents];
      end += MatchedWordAt.size;
      documents += similarity * matches[at + ExpansionAt.documents];
      occurrences += similarity * matches[at + ExpansionAt.occurrences];
    }
    return {
      matched,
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
  const keyOf = ({ matches, at }: Found): number =>
    matches[at + ExpansionAt.segment] * 2 ** 32 + matches[at + ExpansionAt.ordinal];
  found.sort((a, b) => keyOf(a) - keyOf(b) || b.similarity - a.similarity);
  return found.filter((item, i) => i === 0 || keyOf(item) !== keyOf(found[i - 1]));
}
