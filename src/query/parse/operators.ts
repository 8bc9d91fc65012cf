import type { Word } from '../../analysis/text-words.js';
import { isExtra, Role } from '../../analysis/text-words.js';
import { checkCount, MAX_PHRASES, MAX_QUERY_WORDS } from './limits.js';
import { isWithin } from './query-tree.js';

/** A quoted phrase, which a half-typed query leaves open, or a word with a minus in front. */
const OPERATOR = /((?<!\S)-)?["“”„]([^"“”„]*)["“”„]?|(?<!\S)-([^\s"“”„-][^\s"“”„]*)/dg;

export interface Operators {
  /** Those that are not excluded. */
  readonly words: Word[];
  readonly phrases: Word[][];
  readonly excluded: Word[][];
}

/** Reads `"exact phrase"` and `-word`. */
export function readOperators(query: string, all: Word[]): Operators {
  let words = all;
  const phrases: Word[][] = [];
  const excluded: Word[][] = [];
  const operators = [...query.matchAll(OPERATOR)];
  checkCount(operators.length, MAX_QUERY_WORDS, 'quotes and exclusions');
  for (const match of operators) {
    const [start, end] = match.indices?.[2] ?? match.indices?.[3] ?? [0, 0];
    const within = words.filter((word) => isWithin(word, start, end));
    const phrase = within.filter(({ role }) => !isExtra(role));
    // The parts of don't and of 3.5 do not tell them from don and from 3, 5.
    const wholes = within.filter(
      (word) => word.role === Role.joined && /['’]|\d\.\d/.test(query.slice(word.start, word.end)),
    );
    if (phrase.length === 0) continue;
    if (match[1] === undefined && match[3] === undefined) phrases.push(phrase, ...wholes.map((word) => [word]));
    else {
      const whole = wholes.find((word) => phrase.every((part) => isWithin(part, word.start, word.end)));
      excluded.push(whole ? [whole] : phrase);
      words = words.filter((word) => !isWithin(word, start, end));
    }
  }
  checkCount([...phrases, ...excluded].filter(({ length }) => length > 1).length, MAX_PHRASES, 'phrases');
  return { words, phrases, excluded };
}
