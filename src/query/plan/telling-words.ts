// A pasted text is too long to be searched whole. Its rarest words in the index say the most about it.
import { analyserOf } from '../../analysis/analyser.js';
import { Reach, RowAt } from '../../analysis/constants.js';
import { isExtra, Role, type Word } from '../../analysis/text-words.js';
import { lengthOf } from '../../analysis/unicode.js';
import type { Answers, Asker, Questions } from '../../engine/lookup.js';
import type { Steps } from '../../scheduling/pacing.js';
import { HEAVY_STEP, inSteps } from '../../scheduling/steps.js';
import type { Settings } from '../../schema/settings.js';
import { checkCount, MAX_QUERY_WORDS, MAX_WHOLE_LENGTH } from '../parse/limits.js';
import { narrowingsIn } from '../parse/operators.js';
import { forEachWord } from '../parse/parse-query.js';
import { isListedFunctionWord } from '../words/function-words.js';
import { Round } from '../words/probes.js';
import { kindWeight } from './parts.js';
import { WEIGHTS } from './weights.js';

const [TELLING_WORDS, LIKENESS_WORDS] = [64, 25];
const FEWEST_PASTED = 128;
/** A word in this many documents or more is of little weight. */
const COMMON = 1000;
/** Past this many distinct words, the others are not looked at. */
const MOST_CANDIDATES = 2 ** 17;
const WORDS_PER_ROUND = 1024;
/** In UTF-16 units. Invisible characters may make a typed word of any length. */
const LONGEST_TYPED = 256;

interface Candidate {
  readonly word: Word;
  count: number;
  weight: number;
}

/** The line numbers of a stack trace say little. */
const isFiller = (text: string): boolean => isListedFunctionWord(text) || /^\d+$/.test(text);

export class TellingWords implements Asker {
  private most = TELLING_WORDS;
  private leastHolders = 1;
  private asked = 0;
  private asking: readonly Candidate[] = [];
  private best: Candidate[] = [];

  private constructor(
    private readonly text: string,
    private readonly candidates: readonly Candidate[],
    private readonly narrowings: readonly string[],
    /** If not, it is made of phrases on purpose, or met some other limit, and to search a part of it would be wrong. */
    readonly isPasted: boolean,
  ) {}

  /** Under `syntax`, `typedFields` are those that `field:` may name. */
  static *of(text: string, { profile }: Settings, typedFields?: readonly string[]): Steps<TellingWords> {
    const syntax = typedFields !== undefined;
    const candidates = new Map<string, Candidate>();
    const excluded = syntax ? yield* narrowingsIn(text, typedFields) : [];
    const narrowings = new Set<string>();
    yield* inSteps(0, excluded.length, HEAVY_STEP, (from, to) => {
      for (const { start, end } of excluded.slice(from, to)) narrowings.add(text.slice(start, end));
      checkCount(narrowings.size, MAX_QUERY_WORDS, 'exclusions and fields');
    });
    let [wordCount, next] = [0, 0];
    yield* forEachWord(text, analyserOf(profile), (word) => {
      while (excluded[next]?.end <= word.start) next++;
      if (isExtra(word.role) && word.role !== Role.span) return;
      wordCount++;
      if (word.start >= excluded[next]?.start || word.end - word.start > LONGEST_TYPED) return;
      const known = candidates.get(word.text);
      if (known) known.count++;
      else if (candidates.size < MOST_CANDIDATES) candidates.set(word.text, { word, count: 1, weight: 0 });
    });
    const fewest = syntax && !text.includes('\n') ? MAX_QUERY_WORDS : FEWEST_PASTED;
    return new TellingWords(
      text,
      [...candidates.values()],
      [...narrowings],
      wordCount > fewest || text.length > MAX_WHOLE_LENGTH,
    );
  }

  /** Those by which to find others like a document: a word that it alone has finds none. */
  static *ofDocument(words: readonly string[], settings: Settings): Steps<TellingWords> {
    const telling = yield* TellingWords.of(words.join(' '), settings);
    [telling.most, telling.leastHolders] = [LIKENESS_WORDS, 2];
    return telling;
  }

  questions(): Questions | undefined {
    const round = new Round();
    this.asking = this.candidates.slice(this.asked, this.asked + WORDS_PER_ROUND);
    this.asked += WORDS_PER_ROUND;
    for (const { word } of this.asking) round.first(word.text, Reach.exact, true);
    return round.isEmpty ? undefined : round;
  }

  learn(answers: Answers): void {
    for (const [probe, candidate] of this.asking.entries()) {
      const row = answers.firstRow(probe);
      if (row === answers.endRow(probe) || answers.numbers[row + RowAt.holders] < this.leastHolders) continue;
      const { word, count } = candidate;
      // Only live holders count, since the choice decides what matches.
      const rare = Math.log(1 + COMMON / answers.numbers[row + RowAt.holders]);
      const filler = isFiller(word.text) ? WEIGHTS.functionWord : 1;
      candidate.weight = rare * filler * kindWeight(word.role, lengthOf(word.text)) * (1 + Math.log(count));
      this.best.push(candidate);
    }
    this.best = this.best.sort((a, b) => b.weight - a.weight).slice(0, this.most);
  }

  /** Those that the index has, as they were typed and in that order, and what narrows the search. With none, it is a text that has no words. */
  get query(): string {
    const words = this.best.map(({ word }) => word).sort((a, b) => a.start - b.start);
    const typed = words
      .map(({ start, end }) => this.text.slice(start, end))
      .map((word) => (word === 'OR' ? 'or' : word));
    return words.length > 0 ? [...typed, ...this.narrowings].join(' ') : '.';
  }
}
