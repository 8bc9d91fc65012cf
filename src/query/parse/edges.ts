// The other ways to meet the clauses of a query, as far as its text alone tells.

import type { Word } from '../../analysis/text-words.js';
import { Role } from '../../analysis/text-words.js';
import { WEIGHTS } from '../plan/weights.js';
import type { SearchRequest } from '../request.js';
import { hasDigit } from '../words/sought-word.js';
import { joinDigitGroups, joinNeighbours, splitCode } from './joined-words.js';
import type { Clause, Edge, Span } from './parsed-text.js';
import { edgeLike, isWithin, wordAt } from './parsed-text.js';
import type { FoundSynonym } from './synonyms.js';

/** "And", in the languages that also write it as `&`. */
export const CONJUNCTIONS: ReadonlySet<string> = new Set(['and', 'und', 'et', 'y', 'e', 'en', 'och', 'og', 'i', 'и']);
/** Katakana words share endings of up to three characters by chance. */
const KATAKANA_WINDOW = 4;
/** Each is a phrase, which reads the documents that hold its characters. */
const MOST_WINDOWS = 64;
/** Flags and operators. */
const MOST_SIGNS = 64;
const KATAKANA_RUN = /[\u30a1-\u30ff\uff66-\uff9f]{3,}/g;

/** A longer query is not searched for codes, for rewritings or for the splits of its words. */
export const MOST_SPLIT_CLAUSES = 64;

type Options = Pick<SearchRequest, 'match' | 'tolerate'>;

/** The position of the first clause that starts at an offset or later. */
function clauseFrom(clauses: readonly Clause[], offset: number): number {
  let first = 0;
  for (let last = clauses.length; first < last; ) {
    const middle = (first + last) >>> 1;
    if (clauses[middle].word.start < offset) first = middle + 1;
    else last = middle;
  }
  return first;
}

/** The edge of words that stand where a clause's word does. */
export function splitEdge(parts: readonly string[], word: Word, at: number, share: number, isUnfinished = false): Edge {
  const words: Word[] = [];
  while (words.length < parts.length) words.push(wordAt(parts[words.length], word.role, word));
  const seeking = isUnfinished ? 'unfinished' : 'literal';
  return { words, from: at, to: at + 1, share, seeking, kind: 'plain', isSpaced: false };
}

/** Finds the edges of one query. */
export class Edges {
  readonly all: Edge[] = [];
  private signsLeft = MOST_SIGNS;
  private windowsLeft = MOST_WINDOWS;

  constructor(
    readonly query: string,
    readonly clauses: readonly Clause[],
    /** Where an unfinished word ends, or -1. */
    private readonly openEnd: number,
    private readonly options: Options,
  ) {}

  /** `extra` has the analyser's extra words, and `placed` all its others. */
  addAll(placed: readonly Word[], extra: Word[], codes: readonly Span[]): void {
    const { query, clauses } = this;
    const { forms } = this.options.tolerate;
    if (forms) joinNeighbours(placed, extra, query);
    if (forms && placed.some(({ text }) => hasDigit(text))) this.addNumbers(placed, extra);
    for (let at = 0; at < extra.length; at++) {
      const word = extra[at];
      if (word.role === Role.span) this.addSpan(word);
      else if (word.role === Role.spelling) this.addSpelling(word);
      else if (word.role === Role.signs) this.addSigns(word);
      else if (forms || codes.length > 0) this.addJoined(word, codes);
    }
    if (this.options.match !== 'any' && forms) for (let at = 1; at < clauses.length - 1; at++) this.addAmpersand(at);
    if (clauses.some(({ word }) => word.role === Role.clusters))
      for (const run of query.matchAll(KATAKANA_RUN)) this.addWindows(placed, run.index, run.index + run[0].length);
  }

  /** Tells whether it stands for what was typed. Words in quotation marks have no synonyms. */
  addSynonym({ words, isJoined, isMisspelt }: FoundSynonym): boolean {
    const edge = this.edgeOf(words, WEIGHTS.synonymPhrase, 'synonym', isJoined);
    const under = this.clauses.slice(edge.from, edge.to);
    if (under.length === 0 || under.some(({ isQuoted }) => isQuoted)) return false;
    if (isMisspelt) this.all.push(edgeLike(edge, { kind: 'fallback' }));
    if (isMisspelt) return false;
    const isWordForWord = [under.map(({ word }) => word), words].every(
      (side) => side.length === 1 && side[0].role === Role.word,
    );
    if (isWordForWord && !isJoined) under[0].synonyms = [...under[0].synonyms, words[0].text];
    else this.all.push(edge);
    return true;
  }

  /** It spans the clauses that lie within its words. */
  edgeOf(words: readonly Word[], share: number, seeking: Edge['seeking'], isSpaced = false): Edge {
    const { clauses } = this;
    const { end } = words[words.length - 1];
    const from = clauseFrom(clauses, words[0].start);
    let to = from;
    while (to < clauses.length && clauses[to].word.end <= end) to++;
    return { words, from, to, share, seeking, kind: 'plain', isSpaced };
  }

  /** An unfinished word starts so many that its accents must say more. */
  private addSpelling(word: Word): void {
    const hasPlus = word.text.endsWith('+');
    this.all.push(
      this.edgeOf([word], hasPlus || word.end === this.openEnd ? 1 : WEIGHTS.accents, this.seekingOf(word)),
    );
  }

  /** An operator that touches a word is more likely markup, or a link within a code. */
  private addSigns(word: Word): void {
    if (this.signsLeft-- <= 0) return;
    const edge = this.edgeOf([word], 1, this.seekingOf(word));
    const touches = this.clauses.some((other) => other.word.end === word.start || other.word.start === word.end);
    if (edge.from < edge.to) this.all.push(edge);
    else if (!touches) this.all.push(edgeLike(edge, { share: WEIGHTS.operator, seeking: 'literal' }));
  }

  seekingOf(word: Word): Edge['seeking'] {
    return word.end === this.openEnd ? 'unfinished' : 'literal';
  }

  /** A phone number may stand with its country code. */
  private addNumbers(placed: readonly Word[], extra: Word[]): void {
    const { clauses } = this;
    for (const { word, isPhone } of joinDigitGroups(placed, this.query)) {
      const known = extra.findIndex(({ text, start }) => text === word.text && start === word.start);
      if (known >= 0) extra.splice(known, 1);
      this.all.push(this.edgeOf([word], 1, isPhone && this.options.tolerate.inside ? 'inside' : this.seekingOf(word)));
    }
    for (const [at, clause] of clauses.length > MOST_SPLIT_CLAUSES ? [] : clauses.entries()) {
      const { word, isQuoted, isUnfinished } = clause;
      const parts = word.role === Role.word && !isQuoted ? splitCode(word.text) : undefined;
      if (parts) this.all.push(splitEdge(parts, word, at, WEIGHTS.split, isUnfinished && /\D/.test(word.text)));
    }
  }

  /** The letters of `U.S.A.` say little, so their joined form counts as a typed word. */
  private addJoined(word: Word, codes: readonly Span[]): void {
    const { query } = this;
    const isAcronym = query[word.start + 1] === '.' && /^(?:\p{L}\.)+\p{L}$/u.test(query.slice(word.start, word.end));
    const space = query.indexOf(' ', word.start);
    const share = isAcronym ? word.text.length : WEIGHTS.joined;
    const edge = this.edgeOf([word], share, this.seekingOf(word), space >= 0 && space < word.end);
    const isCode = codes.length > 0 && codes.some(({ from, to }) => from === edge.from && to === edge.to);
    if (isCode && edge.seeking === 'literal') this.all.push(edgeLike(edge, { seeking: 'inCodes' }));
    else if (isCode || this.options.tolerate.forms) this.all.push(edge);
  }

  /** Under `all`, a character counts only beside one of its neighbours. */
  private addSpan(word: Word): void {
    const edge = this.edgeOf([word], 1, this.seekingOf(word));
    const under = this.options.match !== 'any' ? this.clauses.slice(edge.from, edge.to) : [];
    const isPair =
      under.length === 2 && under.every((clause) => clause.word.role === Role.character && !clause.isQuoted);
    this.all.push(isPair ? edge : edgeLike(edge, { to: edge.from }));
    if (isPair) for (const clause of under) clause.needsEdge = true;
  }

  /** `&` is no word, so where it stands, the words around it stand together. */
  private addAmpersand(at: number): void {
    const { word, isQuoted } = this.clauses[at];
    if (!CONJUNCTIONS.has(word.text) || isQuoted) return;
    const [before, , after] = this.clauses.slice(at - 1, at + 2);
    const seeking = after.isUnfinished ? 'unfinished' : 'literal';
    this.all.push({
      words: [before.word, after.word],
      from: at,
      to: at + 1,
      share: 0,
      seeking,
      kind: 'plain',
      isSpaced: false,
    });
  }

  /** The pairs of a katakana word count only within a longer stretch of it. */
  private addWindows(placed: readonly Word[], start: number, end: number): void {
    const characters = placed.filter((word) => isWithin(word, start, end));
    const size = Math.min(KATAKANA_WINDOW, characters.length);
    if (size < 3 || characters.length > this.windowsLeft) return;
    this.windowsLeft -= characters.length;
    for (let first = 0; first + size <= characters.length; first++) {
      const window = this.edgeOf(characters.slice(first, first + size), 0, 'literal');
      this.all.push(window);
      for (const pair of this.clauses.slice(window.from, window.to)) pair.needsEdge ||= !pair.isQuoted;
    }
  }
}
