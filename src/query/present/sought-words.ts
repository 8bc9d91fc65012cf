// What a query marks in a text: single words, and words that must stand together.

import type { Analyser } from '../../analysis/analyser.js';
import { isExtra, Role, type Word } from '../../analysis/text-words.js';
import { NONE } from '../../platform/none.js';
import type { Steps } from '../../scheduling/pacing.js';
import type { Marks, WordSets } from '../plan/plan.js';
import { PieceSieve } from './piece-sieve.js';

const WORDS_PER_STEP = 8192;

/** Why a word is marked wherever it stands. */
interface Reason {
  /** Whether it is one character of a longer run in the query, which says little by itself. */
  readonly isStray: boolean;
}

/** A word of a text that is marked, or that has a bearing on a phrase. */
export interface ReadWord extends Word {
  readonly reasons: readonly Reason[];
}

export class SoughtWords {
  /** Each has two words or more. */
  readonly phrases: WordSets[] = [];
  private readonly reasons = new Map<string, Reason[]>();
  /** Any word that starts so is marked. */
  private readonly starts: [string, Reason][] = [];

  static *of(marks: Marks): Steps<SoughtWords> {
    const sought = new SoughtWords();
    // A word that is repeated has the same set each time.
    const added = [new Set<unknown>(), new Set<unknown>()];
    for (const { isStray, words, isQuoted } of marks.sources()) {
      if (isQuoted || (words.length === 1 && added[Number(isStray)].has(words[0]))) continue;
      if (words.length === 1) added[Number(isStray)].add(words[0]);
      yield* sought.add(words, { isStray });
      yield;
    }
    for (const phrase of marks.phrases()) yield* sought.add(phrase, { isStray: false });
    return sought;
  }

  /** It lets through every piece that has a word which is marked, or starts a phrase. */
  *sieveFor(analyser: Analyser): Steps<PieceSieve> {
    const starts = this.starts.map(([start]) => start);
    for (const [{ start }] of this.phrases) if (start !== undefined) starts.push(start);
    const sieve = new PieceSieve(analyser, starts.length > 0 ? Math.min(...starts.map(({ length }) => length)) : 0);
    for (const start of starts) sieve.addStart(start);
    let count = 0;
    for (const words of [this.reasons.keys(), ...new Set(this.phrases.map(([first]) => first.words))]) {
      for (const word of words) {
        sieve.addWord(word);
        if (++count % WORDS_PER_STEP === 0) yield;
      }
    }
    return sieve;
  }

  /** Those of a text's words that matter, in the order of their starts. */
  among(words: readonly Word[]): readonly ReadWord[] {
    const read: ReadWord[] = [];
    for (const word of words) {
      const reasons = this.reasonsFor(word, read);
      if (reasons.length > 0 || (this.phrases.length > 0 && !isExtra(word.role)))
        read.push({ text: word.text, role: word.role, start: word.start, end: word.end, reasons });
    }
    return read.length > 1 ? read.sort((a, b) => a.start - b.start) : read;
  }

  private *add(words: WordSets, reason: Reason): Steps<void> {
    if (words.length > 1) {
      this.phrases.push(words);
      return;
    }
    const { start } = words[0];
    if (start !== undefined) this.starts.push([start, reason]);
    let count = 0;
    for (const word of words[0].words) {
      if (start !== undefined && word.startsWith(start)) continue;
      const known = this.reasons.get(word);
      if (known) known.push(reason);
      else this.reasons.set(word, [reason]);
      if (count++ % WORDS_PER_STEP === 0) yield;
    }
  }

  /** A joined form follows its parts. It is left out when they show why it matched, as `kettle` does in `steel-kettle`. */
  private reasonsFor({ text, role, start }: Word, earlier: readonly ReadWord[]): readonly Reason[] {
    let reasons: readonly Reason[] = this.reasons.get(text) ?? NONE;
    for (const [start, reason] of this.starts) if (text.startsWith(start)) reasons = [...reasons, reason];
    if (role !== Role.joined && role !== Role.span) return reasons;
    for (let at = earlier.length - 1; reasons.length > 0 && earlier[at]?.start >= start; at--) {
      reasons = reasons.filter((reason) => !earlier[at].reasons.includes(reason));
    }
    return reasons;
  }
}
