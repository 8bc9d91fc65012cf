// Which languages an index is written in, and so which words of a query are function words.
import { Reach, RowAt } from '../../analysis/constants.js';
import type { Answers } from '../../engine/lookup.js';
import { EVERY_LANGUAGE, type LanguageSet, languagesOf, telltalesOf } from '../words/function-words.js';
import type { Round } from '../words/probes.js';
import type { Vocabulary } from './vocabulary.js';

/** A language is present when its telltale words make up this share of all words. In prose they make 5 to 15%. */
const EVIDENCE = 0.01;
/** Among the live documents, a language's telltale words must be in this share of as many as the commonest language's. */
const LIVE_SHARE = 1 / 8;
/** The rules of a language are tried unless another has this many times its evidence, as none has in a small index. */
const OUTWEIGHING = 32;
const CACHED_BYTES = 100;

/** What queries have learnt of an index's languages so far. */
export class Languages {
  known: LanguageSet = 0;
  present: LanguageSet = 0;
  live: LanguageSet | undefined = undefined;
  /** Those that the live documents may be written in. It is learnt with `live`. */
  possible: LanguageSet | undefined = undefined;

  /** Whether a word is a function word of a language that the index is written in. It is for weights. */
  isFunctionWord(word: string): boolean {
    return (languagesOf(word) & this.present) !== 0;
  }

  /** Whether it is one of any language that the live documents may be written in. */
  mayBeFunctionWord(word: string): boolean {
    return (languagesOf(word) & (this.possible ?? 0)) !== 0;
  }

  /** As `isFunctionWord`, for a rule that decides what matches. It is slower to learn, and no removed document can sway it. */
  isLiveFunctionWord(word: string): boolean {
    return (languagesOf(word) & (this.live ?? 0)) !== 0;
  }
}

/** Asks about the languages that one query needs, in the rounds of its words. */
export class LanguageQuestions {
  readonly languages: Languages;
  wantsLive = false;
  private wanted: LanguageSet = 0;
  /** Those of the round under way, each with its first probe. */
  private asked: { readonly language: number; readonly first: number }[] = [];
  private asksLive = false;

  constructor(
    private readonly vocabulary: Vocabulary,
    fieldsKey: string,
  ) {
    this.languages = vocabulary.cache.keep(`languages${fieldsKey}`, new Languages(), CACHED_BYTES);
  }

  /** Notes what `isFunctionWord` needs to know of a word. */
  want(word: string): void {
    this.wanted |= languagesOf(word);
  }

  ask(round: Round): void {
    this.asksLive = this.wantsLive && this.languages.live === undefined;
    const missing = this.asksLive ? EVERY_LANGUAGE : this.wanted & ~this.languages.known;
    for (let language = 0; missing >> language !== 0; language++) {
      if (((missing >> language) & 1) === 0) continue;
      this.asked.push({ language, first: round.probes.length });
      for (const word of telltalesOf(language)) round.first(word, Reach.exact, this.asksLive);
    }
  }

  learn(answers: Answers): void {
    if (this.asked.length === 0) return;
    const { languages } = this;
    const least = Math.max(1, EVIDENCE * this.vocabulary.totalLength);
    languages.present |= this.reaching(this.evidenceOf(answers, RowAt.occurrences), least);
    for (const { language } of this.asked) languages.known |= 1 << language;
    if (this.asksLive) {
      const holders = this.evidenceOf(answers, RowAt.holders);
      languages.live = this.reaching(holders, Math.max(1, LIVE_SHARE * Math.max(...holders)));
      languages.possible = this.reaching(holders, Math.floor(Math.max(...holders) / OUTWEIGHING));
    }
    this.asked = [];
  }

  /** One word alone may be a name or a word of another language, as `van` and `die` are in English. */
  private evidenceOf(answers: Answers, column: number): number[] {
    return this.asked.map(({ language, first }) => {
      let [words, sum] = [0, 0];
      for (let probe = first; probe < first + telltalesOf(language).length; probe++) {
        const row = answers.firstRow(probe);
        if (row === answers.endRow(probe)) continue;
        words++;
        sum += answers.numbers[row + column];
      }
      return words > 1 ? sum : 0;
    });
  }

  private reaching(evidence: readonly number[], least: number): LanguageSet {
    return this.asked.reduce((set, { language }, at) => (evidence[at] >= least ? set | (1 << language) : set), 0);
  }
}
