// The other ways to meet the clauses of a query, as far as its text alone tells.

import type { Word } from '../../analysis/text-words.js';
import { Role } from '../../analysis/text-words.js';
import { WEIGHTS } from '../expand/weights.js';
import type { SearchRequest } from '../request.js';
import { joinDigitGroups, joinNeighbours } from './joined-words.js';
import type { Alternative, Clause } from './query-tree.js';
import { isWithin } from './query-tree.js';
import type { FoundSynonym } from './synonyms.js';

/** "And", in the languages that also write it as `&`. */
export const CONJUNCTIONS: ReadonlySet<string> = new Set(['and', 'und', 'et', 'y', 'e', 'en', 'och', 'og', 'i', 'и']);
/** Katakana words share endings of up to three characters by chance. */
const KATAKANA_WINDOW = 4;
/** Each is a phrase, which reads the documents that hold its characters. */
const MOST_WINDOWS = 64;
const KATAKANA_RUN = /[\u30a1-\u30ff\uff66-\uff9f]{3,}/g;

type Options = Pick<SearchRequest, 'matchAll' | 'tolerate'>;

/** Adds alternatives to the clauses of one query, and lists each once. */
export class Alternatives {
  readonly all: Alternative[] = [];
  private windowsLeft = MOST_WINDOWS;

  constructor(
    private readonly query: string,
    private readonly clauses: readonly Clause[],
    /** Where an unfinished word ends, or -1. */
    private readonly openEnd: number,
    private readonly options: Options,
  ) {}

  /** `extra` has the analyser's extra words, and `placed` all its others. */
  addAll(placed: readonly Word[], extra: Word[]): Alternative[] {
    const { query, clauses, options } = this;
    if (options.tolerate.forms) {
      joinNeighbours(placed, extra, query);
      for (const { word, isPhone } of joinDigitGroups(placed, query)) {
        const known = extra.findIndex(({ text, start }) => text === word.text && start === word.start);
        if (known >= 0) extra.splice(known, 1);
        this.link({ words: [word], isUnfinished: word.end === this.openEnd, weight: 1, mayBeInside: isPhone });
      }
    }
    for (const word of extra) {
      if (word.role === Role.span) this.addSpan(word);
      else if (word.role === Role.spelling)
        this.all.push({ words: [word], isUnfinished: false, weight: WEIGHTS.accents });
      else if (options.tolerate.forms) this.addJoined(word);
    }
    if (options.matchAll && options.tolerate.forms)
      for (let at = 1; at < clauses.length - 1; at++) this.addAmpersand(at);
    if (clauses.some(({ word }) => word.role === Role.clusters))
      for (const run of query.matchAll(KATAKANA_RUN)) this.addWindows(placed, run.index, run.index + run[0].length);
    return this.all;
  }

  /** Tells whether it was taken. Words in quotation marks have no synonyms. */
  addSynonym({ words, isJoined }: FoundSynonym): boolean {
    const alternative = {
      words,
      isUnfinished: false,
      weight: WEIGHTS.synonymPhrase,
      isSpaced: isJoined,
      isSynonym: true,
    };
    const under = this.clausesUnder(alternative);
    if (under.length === 0 || under.some(({ isQuoted }) => isQuoted)) return false;
    const isWordForWord = [under.map(({ word }) => word), words].every(
      (side) => side.length === 1 && side[0].role === Role.word,
    );
    if (isWordForWord && !isJoined) under[0].synonyms.push(words[0].text);
    else this.link(alternative, under);
    return true;
  }

  private clausesUnder({ words }: Alternative): Clause[] {
    const { clauses } = this;
    const [start, end] = [words[0].start, words[words.length - 1].end];
    let first = 0;
    for (let last = clauses.length; first < last; ) {
      const middle = (first + last) >>> 1;
      if (clauses[middle].word.start < start) first = middle + 1;
      else last = middle;
    }
    const under: Clause[] = [];
    for (let at = first; at < clauses.length && clauses[at].word.start < end; at++)
      if (clauses[at].word.end <= end) under.push(clauses[at]);
    return under;
  }

  private link(alternative: Alternative, clauses = this.clausesUnder(alternative)): void {
    this.all.push(alternative);
    for (const clause of clauses) clause.alternatives.push(alternative);
  }

  /** The letters of `U.S.A.` say little, so their joined form counts as a typed word. */
  private addJoined(word: Word): void {
    const typed = this.query.slice(word.start, word.end);
    const isAcronym = typed[1] === '.' && /^(?:\p{L}\.)+\p{L}$/u.test(typed);
    this.link({
      words: [word],
      isUnfinished: word.end === this.openEnd,
      weight: isAcronym ? word.text.length : WEIGHTS.joined,
      isSpaced: typed.includes(' '),
    });
  }

  /** Under `all`, a character counts only beside one of its neighbours. */
  private addSpan(word: Word): void {
    const alternative = { words: [word], isUnfinished: word.end === this.openEnd, weight: 1 };
    const under = this.options.matchAll ? this.clausesUnder(alternative) : [];
    const isPair =
      under.length === 2 && under.every((clause) => clause.word.role === Role.character && !clause.isQuoted);
    this.link(alternative, isPair ? under : []);
    if (isPair) for (const clause of under) clause.needsAlternative = true;
  }

  /** `&` is no word, so where it stands, the words around it stand together. */
  private addAmpersand(at: number): void {
    const [before, clause, after] = this.clauses.slice(at - 1, at + 2);
    if (!CONJUNCTIONS.has(clause.word.text) || clause.isQuoted) return;
    this.link({ words: [before.word, after.word], isUnfinished: after.isUnfinished, weight: 0 }, [clause]);
  }

  /** The pairs of a katakana word count only within a longer stretch of it. */
  private addWindows(placed: readonly Word[], start: number, end: number): void {
    const characters = placed.filter((word) => isWithin(word, start, end));
    const size = Math.min(KATAKANA_WINDOW, characters.length);
    if (size < 3 || characters.length > this.windowsLeft) return;
    this.windowsLeft -= characters.length;
    for (let first = 0; first + size <= characters.length; first++) {
      const window = { words: characters.slice(first, first + size), isUnfinished: false, weight: 0 };
      const pairs = this.clausesUnder(window).filter(({ isQuoted }) => !isQuoted);
      this.link(window, pairs);
      for (const pair of pairs) pair.needsAlternative = true;
    }
  }
}
