import { analyserOf } from '../../analysis/analyser.js';
import { Reach } from '../../analysis/constants.js';
import { Role } from '../../analysis/text-words.js';
import { lengthOf } from '../../analysis/unicode.js';
import type { Expansion, MatchedWords } from '../../engine/engine.js';
import { ExpansionAt, MatchedWordAt } from '../../engine/engine.js';
import { FULL_SIMILARITY } from '../../engine/format.js';
import type { Steps } from '../../scheduling/pacing.js';
import { commonerSpellings, commonestWords, correctionsOf, isDoubtful } from './corrections.js';
import { leaveOutFalseFriends } from './false-friends.js';
import { inflectionsOf } from './inflections.js';
import type { Lookup } from './lookup.js';
import { copyOf, isAcronym, isMidWord, isUnfinished, synonymLookup } from './lookup.js';
import { MatchList } from './match-list.js';
import { relativesOf } from './relatives.js';
import { similarity } from './similarity.js';
import type { Statistics } from './weights.js';
import { WEIGHTS } from './weights.js';
import type { Holders, WordSource } from './word-source.js';
import { holdersOf, isItself, positionsOf, startsWithAll } from './word-source.js';

const NEAR = WEIGHTS.nearCeiling * FULL_SIMILARITY;
const ANCHOR_CHOICES = 4;
/** After this many records of one word, there is a chance to pause. */
const LONG_EXPANSION = 1000;
/** A report under `where` names the first of them that a document there has. */
const MOST_NAMED_COMPLETIONS = 8;
const NO_CORRECTIONS: readonly string[] = [];

/** The words of the index that one query word matches. */
export interface ExpandedWord extends Statistics {
  readonly matched: MatchedWords;
  /** How many words, or runs of words, it matches. */
  readonly size: number;
  /** How many live documents hold the query word itself in the searched fields. */
  readonly holders: number;
  /** Whether one holds it, another spelling of it, or if it is unfinished, a word that it may become; or it has synonyms. */
  readonly isKnown: boolean;
  /** If it was typed with no accents, how many of those documents have it with some. */
  readonly accentedHolders: number;
  /** The likeliest of the words that it was corrected to, in that order. */
  readonly corrections: readonly string[];
  /** The word, or if it is unknown, its correction. */
  readonly meant: string;
  readonly meantLength: number;
  /** Kept here by the planner: its weight, but for the kind of word that asked for it. NaN until then. */
  weight: number;
}

const ABSENT: ExpandedWord = {
  matched: new Uint32Array(),
  documents: 0,
  occurrences: 0,
  size: 0,
  holders: 0,
  isKnown: false,
  accentedHolders: 0,
  corrections: NO_CORRECTIONS,
  meant: '',
  meantLength: 0,
  weight: 0,
};

/** Finds all that one word matches: what its letters reach, its other spellings and forms, its synonyms and its corrections. */
class WordExpansion {
  private readonly list = new MatchList();
  private readonly holders: Holders;
  private isKnown: boolean;
  private accentedHolders = 0;
  private corrections = NO_CORRECTIONS;

  constructor(
    private readonly lookup: Lookup,
    own: Expansion,
    private readonly source: WordSource,
  ) {
    this.holders = holdersOf(own, lookup.length);
    this.isKnown = this.holders.itself > 0 || isMidWord(lookup, this.holders);
    this.addReached(lookup, own, 1);
    this.addRelatives();
    if (lookup.synonyms.length > 0) this.addSynonyms();
  }

  /** Whether to `addCorrections` before `finish`. */
  get mayBeMisspelt(): boolean {
    return this.lookup.corrects && (!this.isKnown || isDoubtful(this.lookup, this.holders, this.source));
  }

  finish(): ExpandedWord {
    const { lookup, isKnown, accentedHolders, corrections } = this;
    const meant = isKnown ? lookup.word : (corrections[0] ?? lookup.word);
    const { matched, documents, occurrences } = this.list.finish();
    const size = matched.length / MatchedWordAt.size;
    return {
      matched,
      documents,
      occurrences,
      size,
      holders: this.holders.itself,
      isKnown,
      accentedHolders,
      corrections,
      meant,
      meantLength: lengthOf(meant),
      weight: Number.NaN,
    };
  }

  /** `trust` is from 0 to 1. */
  private addReached(lookup: Lookup, expansion: Expansion, trust: number): void {
    const { profile } = this.source.vocabulary.settings;
    const { length } = lookup;
    const similarities: number[] = [];
    // By what a word shares and where, which is the same for most of them.
    const known: number[] = [];
    for (let at = 0; at < expansion.length; at += ExpansionAt.size) {
      const shared = expansion[at + ExpansionAt.shared];
      const anchors = expansion[at + ExpansionAt.anchors];
      const key = (length - shared) * ANCHOR_CHOICES + anchors;
      if (known[key] === undefined) {
        // Any word that an unfinished one may become is nearly as good as the word itself.
        const completes = isUnfinished(lookup) && startsWithAll(expansion, at, length) && !isItself(expansion, at);
        known[key] = Math.max(1, Math.round((completes ? NEAR : similarity(profile, length, shared, anchors)) * trust));
      }
      similarities.push(known[key]);
    }
    if (lookup.reach & (Reach.forms | Reach.inside)) leaveOutFalseFriends(lookup, expansion, this.source, similarities);
    this.list.add(expansion, similarities);
  }

  private addRelatives(): void {
    const relatives = relativesOf(
      this.lookup,
      this.holders.itself,
      isMidWord(this.lookup, this.holders),
      analyserOf(this.source.vocabulary.settings.profile),
    );
    for (const [which, expansion] of this.source.expand(relatives).entries()) {
      if (expansion.length === 0) continue;
      const { accepts, kind } = relatives[which];
      let positions = positionsOf(expansion);
      if (accepts) {
        const texts = this.source.textsAt(expansion, positions);
        positions = positions.filter((_, at) => accepts(texts[at]));
      }
      const holders = positions.reduce((sum, at) => sum + expansion[at + ExpansionAt.holders], 0);
      if (kind === 'accented') this.accentedHolders = holders;
      // Accents tell documents apart only where some have the word without them.
      if (kind === 'accented' && holders >= this.holders.itself) continue;
      this.isKnown ||= holders > 0;

      const near =
        kind === 'accented' ? 0 : Math.round(kind === 'inflection' ? WEIGHTS.inflection * FULL_SIMILARITY : NEAR);
      this.list.addSome(expansion, positions, near);
    }
  }

  private addSynonyms(): void {
    const { synonyms, varies } = this.lookup;
    const lookups = synonyms.map((text) => synonymLookup({ text, role: Role.word }, varies && !isAcronym(text)));
    const inflections = lookups
      .flatMap(({ word, reach }) =>
        reach & Reach.forms ? inflectionsOf(word) : varies && isAcronym(word) ? [`${word}s`] : [],
      )
      .map((word) => ({ word, reach: Reach.exact }));
    const inflected = Math.round(WEIGHTS.synonym * WEIGHTS.inflection * FULL_SIMILARITY);
    for (const [at, expansion] of this.source.expand([...lookups, ...inflections]).entries()) {
      if (at < lookups.length) this.addReached(lookups[at], expansion, WEIGHTS.synonym);
      else this.list.addSome(expansion, positionsOf(expansion), inflected);
    }
    this.isKnown = true;
  }

  *addCorrections(): Steps<void> {
    const { lookup, source, isKnown } = this;
    const { words, completions } = isKnown
      ? { words: yield* commonerSpellings(lookup, this.holders, source), completions: undefined }
      : yield* correctionsOf(lookup, source);
    const nearest = words.slice(0, WEIGHTS.neighbours);
    const reach = lookup.reach & (Reach.forms | Reach.inside);
    const lookups = nearest.map(({ word }) => copyOf(lookup, { word, length: lengthOf(word), reach }));
    for (const [at, expansion] of (yield* source.expandInSteps(lookups)).entries()) {
      const trust = Math.sqrt(nearest[at].documents / nearest[0].documents) * (isKnown ? WEIGHTS.doubtfulTypo : 1);
      this.addReached(lookups[at], expansion, trust);
      yield;
    }
    this.corrections = nearest.map(({ word }) => word);
    if (!completions) return;
    const positions = positionsOf(completions);
    this.list.addSome(completions, positions, Math.round(WEIGHTS.misspeltStart * FULL_SIMILARITY));
    if (nearest.length > 0) return;
    const likeliest = commonestWords(completions, positions, source).slice(0, MOST_NAMED_COMPLETIONS);
    this.corrections = likeliest.map(({ word }) => word);
  }
}

/** `own` is what the lookup itself reaches. */
export function* expandWord(lookup: Lookup, own: Expansion, source: WordSource): Steps<ExpandedWord> {
  // Most joined forms are in no document, and half of a query's lookups are those.
  if (own.length === 0 && lookup.role === Role.joined && lookup.reach === Reach.exact) return ABSENT;
  const expansion = new WordExpansion(lookup, own, source);
  if (expansion.mayBeMisspelt) yield* expansion.addCorrections();
  if (own.length > LONG_EXPANSION * ExpansionAt.size) yield;
  return expansion.finish();
}
