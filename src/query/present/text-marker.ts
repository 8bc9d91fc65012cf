import { isExtra, Role } from '../../analysis/text-words.js';
import type { Path } from '../../schema/stored-form.js';
import type { WordSets } from '../plan/plan.js';
import type { Highlight } from '../results.js';
import type { ReadWord } from './sought-words.js';

/** A phrase whose first `matched` words have just been read. */
interface Attempt {
  readonly phrase: WordSets;
  readonly start: number;
  matched: number;
}

const isStrayReason = ({ isStray }: ReadWord['reasons'][number]): boolean => isStray;
const isPair = (role: number): boolean => role === Role.span || role === Role.clusters;
const isUnspaced = (role: number): boolean => role === Role.character || isPair(role);

/** Turns the words of one string into ranges that are in order and never overlap. */
export class TextMarker {
  /** Whether it marked unspaced characters that stand together in the query too. */
  hasPair = false;
  /** Whether it passed over a stray character. */
  hasStray = false;
  private readonly first: number;
  private attempts: Attempt[] = [];
  /** Where the last mark of unspaced characters ends. */
  private runEnd = -1;

  /** It adds to `highlights`. */
  constructor(
    private readonly phrases: readonly WordSets[],
    private readonly marksStrays: boolean,
    private readonly path: Path,
    private readonly highlights: Highlight[],
  ) {
    this.first = highlights.length;
  }

  /** Whether the next word matters, whatever it is. */
  get isInPhrase(): boolean {
    return this.attempts.length > 0;
  }

  /** Words come in the order of their starts, which count from `offset`. Gives the number of comparisons. */
  read(word: ReadWord, offset: number): number {
    const [start, end] = [offset + word.start, offset + word.end];
    if (word.reasons.length > 0) {
      if (this.marksStrays || !word.reasons.every(isStrayReason)) this.mark(start, end, word.role);
      else this.hasStray = true;
    }
    if (this.phrases.length === 0 || isExtra(word.role)) return 1;

    const { attempts } = this;
    for (const phrase of this.phrases) if (phrase[0].has(word.text)) attempts.push({ phrase, start, matched: 0 });
    if (attempts.length > 0) this.attempts = [];
    for (const attempt of attempts) {
      if (!attempt.phrase[attempt.matched++].has(word.text)) continue;
      if (attempt.matched < attempt.phrase.length) this.attempts.push(attempt);
      else this.mark(attempt.start, end, word.role === Role.character ? Role.span : word.role);
    }
    return this.phrases.length + attempts.length;
  }

  /** Marks that overlap make one range, as `wi` and `wifi` do in `wi-fi`. So do neighbours in an unspaced run. */
  private mark(start: number, end: number, role: number): void {
    const { highlights } = this;
    const continuesRun = isUnspaced(role) && start === this.runEnd;
    const range = { start, end, path: this.path.slice() };
    while (highlights.length > this.first) {
      const last = highlights[highlights.length - 1];
      if (last.end <= start && !(continuesRun && last.end === start)) break;
      range.start = Math.min(range.start, last.start);
      range.end = Math.max(range.end, last.end);
      highlights.pop();
    }
    highlights.push(range);
    if (isUnspaced(role)) this.runEnd = range.end;
    this.hasPair ||= isPair(role);
  }
}
