import { analyserOf } from '../../analysis/analyser.js';
import { Reach } from '../../analysis/constants.js';
import { Role } from '../../analysis/text-words.js';
import { lengthOf } from '../../analysis/unicode.js';
import type { Expansion, MatchedWords } from '../../engine/engine.js';
import { ExpansionAt, MatchedWordAt } from '../../engine/engine.js';
import { FULL_SIMILARITY } from '../../engine/format.js';
import { commonerSpellings, commonestWords, correctionsOf } from './corrections.js';
import { falseFriends } from './false-friends.js';
import type { Lookup } from './lookup.js';
import { isUnfinished } from './lookup.js';
import { MatchList } from './match-list.js';
import { relativesOf } from './relatives.js';
import { similarity } from './similarity.js';
import type { Statistics } from './weights.js';
import { WEIGHTS } from './weights.js';
import type { WordSource } from './word-source.js';
import { countHolders, isItself, positionsOf, startsWithAll } from './word-source.js';

const NEAR = WEIGHTS.nearCeiling * FULL_SIMILARITY;
const NONE_DROPPED: ReadonlySet<number> = new Set();

/** The words of the index that one query word matches. */
export interface ExpandedWord extends Statistics {
  readonly matched: MatchedWords;
  /** How many words it matches. */
  readonly size: number;
  /** How many live documents hold the query word itself in the searched fields. */
  readonly holders: number;
  /** Whether one holds it, another spelling of it, or if it is unfinished, a word that it may become. */
  readonly isKnown: boolean;
  /** If it was typed with no accents, how many of those documents have it with some. */
  readonly accentedHolders: number;
  /** The likeliest of the words that it was corrected to. */
  readonly correction: string | undefined;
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
  correction: undefined,
  meant: '',
  meantLength: 0,
  weight: 0,
};

/** Finds all that one word matches: what its letters reach, its other spellings and forms, and its corrections. */
class WordExpansion {
  private readonly list = new MatchList();
  private readonly holders: number;
  private isKnown: boolean;
  private accentedHolders = 0;

  constructor(
    private readonly lookup: Lookup,
    private readonly own: Expansion,
    private readonly source: WordSource,
  ) {
    this.holders = countHolders(own, (at) => isItself(own, at));
    this.isKnown =
      this.holders > 0 ||
      (isUnfinished(lookup) && countHolders(own, (at) => startsWithAll(own, at, lookup.length)) > 0);
  }

  run(): ExpandedWord {
    const { lookup, holders } = this;
    this.addReached(lookup, this.own, 1);
    this.addRelatives();
    const { isKnown, accentedHolders } = this;
    const correction = lookup.corrects ? this.addCorrections() : undefined;
    const meant = isKnown ? lookup.word : (correction ?? lookup.word);
    const { matched, documents, occurrences } = this.list.finish();
    const size = matched.length / MatchedWordAt.size;
    return {
      matched,
      documents,
      occurrences,
      size,
      holders,
      isKnown,
      accentedHolders,
      correction,
      meant,
      meantLength: lengthOf(meant),
      weight: Number.NaN,
    };
  }

  /** `trust` is from 0 to 1. */
  private addReached(lookup: Lookup, expansion: Expansion, trust: number): void {
    const { profile } = this.source.vocabulary.settings;
    const isLiteral = (lookup.reach & (Reach.forms | Reach.inside)) === 0;
    const dropped = isLiteral ? NONE_DROPPED : falseFriends(lookup, expansion, this.source);
    for (let at = 0; at < expansion.length; at += ExpansionAt.size) {
      if (dropped.has(at)) continue;
      // Any word that an unfinished one may become is nearly as good as the word itself.
      const completes = isUnfinished(lookup) && startsWithAll(expansion, at, lookup.length) && !isItself(expansion, at);
      const near = completes
        ? NEAR
        : similarity(profile, lookup.length, expansion[at + ExpansionAt.shared], expansion[at + ExpansionAt.anchors]);
      this.list.add(expansion, at, Math.max(1, Math.round(near * trust)));
    }
  }

  private addRelatives(): void {
    const isMidWord = this.isKnown && this.holders === 0;
    const relatives = relativesOf(
      this.lookup,
      this.holders,
      isMidWord,
      analyserOf(this.source.vocabulary.settings.profile),
    );
    for (const [which, expansion] of this.source.expand(relatives).entries()) {
      const { accepts, kind } = relatives[which];
      let positions = positionsOf(expansion);
      if (accepts) {
        const texts = this.source.textsAt(expansion, positions);
        positions = positions.filter((_, at) => accepts(texts[at]));
      }
      const holders = positions.reduce((sum, at) => sum + expansion[at + ExpansionAt.holders], 0);
      if (kind === 'accented') this.accentedHolders = holders;
      // Accents tell documents apart only where some have the word without them.
      if (kind === 'accented' && holders >= this.holders) continue;
      this.isKnown ||= holders > 0;

      const near =
        kind === 'accented' ? 0 : Math.round(kind === 'inflection' ? WEIGHTS.inflection * FULL_SIMILARITY : NEAR);
      for (const at of positions) this.list.add(expansion, at, near);
    }
  }

  /** Gives the likeliest. */
  private addCorrections(): string | undefined {
    const { lookup, source, isKnown } = this;
    const { words, completions } = isKnown
      ? { words: commonerSpellings(lookup, this.own, source), completions: undefined }
      : correctionsOf(lookup, source);
    const nearest = words.slice(0, WEIGHTS.neighbours);
    const reach = lookup.reach & (Reach.forms | Reach.inside);
    const lookups = nearest.map(({ word }) => ({ ...lookup, word, length: lengthOf(word), reach }));
    for (const [at, expansion] of source.expand(lookups).entries()) {
      const trust = Math.sqrt(nearest[at].documents / nearest[0].documents) * (isKnown ? WEIGHTS.doubtfulTypo : 1);
      this.addReached(lookups[at], expansion, trust);
    }
    if (!completions) return nearest[0]?.word;
    const positions = positionsOf(completions, (at) => completions[at + ExpansionAt.holders] > 0);
    for (const at of positions) this.list.add(completions, at, Math.round(WEIGHTS.misspeltStart * FULL_SIMILARITY));
    return nearest[0]?.word ?? commonestWords(completions, positions, source)[0]?.word;
  }
}

/** `own` is what the lookup itself reaches. */
export function expandWord(lookup: Lookup, own: Expansion, source: WordSource): ExpandedWord {
  // Most joined forms are in no document, and half of a query's lookups are those.
  const isAbsent = own.length === 0 && lookup.role === Role.joined && lookup.reach === Reach.exact;
  return isAbsent ? ABSENT : new WordExpansion(lookup, own, source).run();
}
