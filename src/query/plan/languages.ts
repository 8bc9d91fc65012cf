// Which languages an index is written in, and so which words of a query are function words.
import { Reach, RowAt } from '../../analysis/constants.js';
import type { Answers } from '../../engine/lookup.js';
import { everyLanguage, type Language, languagesOf } from '../words/function-words.js';
import type { Round } from '../words/probes.js';
import type { Vocabulary } from './vocabulary.js';

/** A language is present when its telltale words make up this share of all words. In prose they make 5 to 15%. */
const EVIDENCE = 0.01;
/** Among the live documents, a language's telltale words must be in this share of as many as the commonest language's. */
const LIVE_SHARE = 1 / 8;
const CACHED_BYTES = 1000;

/** Where the probes of a language's telltale words start. */
export interface AskedLanguage {
  readonly language: Language;
  readonly first: number;
  readonly isLive: boolean;
}

/** One word alone may be a name or a word of another language, as `van` and `die` are in English. */
function evidenceOf({ language, first, isLive }: AskedLanguage, answers: Answers): number {
  let [words, sum] = [0, 0];
  for (let probe = first; probe < first + language.length; probe++) {
    const row = answers.firstRow(probe);
    if (row === answers.endRow(probe)) continue;
    words++;
    sum += answers.numbers[row + (isLive ? RowAt.holders : RowAt.occurrences)];
  }
  return words > 1 ? sum : 0;
}

function ask(language: Language, isLive: boolean, round: Round, asked: AskedLanguage[]): void {
  if (asked.some((other) => other.language === language && other.isLive === isLive)) return;
  asked.push({ language, first: round.probes.length, isLive });
  for (const word of language) round.first(word, Reach.exact, isLive);
}

/** As far as queries have asked. */
export class Languages {
  private readonly present = new Map<Language, boolean>();
  private live: Set<Language> | undefined = undefined;

  private constructor(private readonly totalLength: number) {}

  static of(vocabulary: Vocabulary, fieldsKey: string): Languages {
    const key = `languages${fieldsKey}`;
    const known = vocabulary.cache.get(key) as Languages | undefined;
    if (known) return known;
    const languages = new Languages(vocabulary.totalLength);
    vocabulary.cache.keep(key, languages, CACHED_BYTES);
    return languages;
  }

  /** Asks what `isFunctionWord` needs to know of a word. */
  askAbout(word: string, round: Round, asked: AskedLanguage[]): void {
    const languages = languagesOf(word);
    for (let at = 0; languages && at < languages.length; at++)
      if (!this.present.has(languages[at])) ask(languages[at], false, round, asked);
  }

  /** Asks what `isLiveFunctionWord` needs to know. */
  askLive(round: Round, asked: AskedLanguage[]): void {
    if (!this.live) for (const language of everyLanguage()) ask(language, true, round, asked);
  }

  learn(asked: readonly AskedLanguage[], answers: Answers): void {
    for (const one of asked) {
      if (!one.isLive)
        this.present.set(one.language, evidenceOf(one, answers) >= Math.max(1, EVIDENCE * this.totalLength));
    }
    const live = asked.filter(({ isLive }) => isLive);
    if (live.length === 0) return;
    const least = Math.max(1, LIVE_SHARE * Math.max(...live.map((one) => evidenceOf(one, answers))));
    this.live = new Set(live.filter((one) => evidenceOf(one, answers) >= least).map(({ language }) => language));
  }

  /** Whether a word is a function word of a language that the index is written in. It is for weights. */
  isFunctionWord(word: string): boolean {
    return languagesOf(word)?.some((language) => this.present.get(language)) ?? false;
  }

  /** The same, for a rule that decides what matches. It is slower to learn, and no removed document can sway it. */
  isLiveFunctionWord(word: string): boolean {
    return languagesOf(word)?.some((language) => this.live?.has(language)) ?? false;
  }
}
