// A pasted text is too long to be searched whole. Its rarest words in the index say the most about it.
import { analyserOf } from '../../analysis/analyser.js';
import { Reach, RowAt } from '../../analysis/constants.js';
import { isExtra, Role, type Word } from '../../analysis/text-words.js';
import { lengthOf } from '../../analysis/unicode.js';
import type { Answers, Asker, Questions } from '../../engine/lookup.js';
import type { Steps } from '../../scheduling/pacing.js';
import { MAX_WHOLE_LENGTH } from '../parse/limits.js';
import { forEachWord } from '../parse/parse-query.js';
import { isListedFunctionWord } from '../words/function-words.js';
import { Round } from '../words/probes.js';
import { kindWeight } from './parts.js';
import type { Vocabulary } from './vocabulary.js';
import { rarity, WEIGHTS } from './weights.js';

const TELLING_WORDS = 64;
const FEWEST_PASTED = 128;
/** A log or a stack trace has a few words that start with a minus. */
const MOST_EXCLUDED_SHARE = 1 / 8;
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
  private asked = 0;
  private asking: readonly Candidate[] = [];
  private best: Candidate[] = [];

  private constructor(
    private readonly text: string,
    private readonly candidates: readonly Candidate[],
    private readonly documentCount: number,
  ) {}

  static *of(text: string, { settings, documentCount }: Vocabulary): Steps<TellingWords> {
    const candidates = new Map<string, Candidate>();
    yield* forEachWord(text, analyserOf(settings.profile), (word) => {
      if ((isExtra(word.role) && word.role !== Role.span) || word.end - word.start > LONGEST_TYPED) return;
      const known = candidates.get(word.text);
      if (known) known.count++;
      else if (candidates.size < MOST_CANDIDATES) candidates.set(word.text, { word, count: 1, weight: 0 });
    });
    return new TellingWords(text, [...candidates.values()], documentCount);
  }

  /** If not, it was made of operators on purpose, or met some other limit, and to search a part of it would be wrong. */
  isPasted(syntax: boolean): boolean {
    const words = this.candidates.reduce((sum, { count }) => sum + count, 0);
    const exclusions = syntax ? (this.text.match(/(?:^|\s)-[^\s-]/g)?.length ?? 0) : 0;
    return (words > FEWEST_PASTED || this.text.length > MAX_WHOLE_LENGTH) && exclusions <= words * MOST_EXCLUDED_SHARE;
  }

  questions(): Questions | undefined {
    const round = new Round();
    this.asking = this.candidates.slice(this.asked, this.asked + WORDS_PER_ROUND);
    this.asked += WORDS_PER_ROUND;
    for (const { word } of this.asking) round.first(word.text, Reach.exact);
    return round.isEmpty ? undefined : round;
  }

  learn(answers: Answers): void {
    for (const [probe, candidate] of this.asking.entries()) {
      const row = answers.firstRow(probe);
      if (row === answers.endRow(probe)) continue;
      const { word, count } = candidate;
      const rare = rarity(
        answers.numbers[row + RowAt.documents],
        answers.numbers[row + RowAt.occurrences],
        this.documentCount,
      );
      const filler = isFiller(word.text) ? WEIGHTS.functionWord : 1;
      candidate.weight = rare * filler * kindWeight(word.role, lengthOf(word.text)) * (1 + Math.log(count));
      this.best.push(candidate);
    }
    this.best = this.best.sort((a, b) => b.weight - a.weight).slice(0, TELLING_WORDS);
  }

  /** Those that the index has, as they were typed and in that order. With none, it is a text that has no words. */
  get query(): string {
    const words = this.best.map(({ word }) => word).sort((a, b) => a.start - b.start);
    return words.map(({ start, end }) => this.text.slice(start, end)).join(' ') || '.';
  }
}
