import { isExtra, Role, type Word, wordsOf } from '../../analysis/text-words.js';
import { MAX_WORD_LENGTH, Reach } from '../../engine/format.js';
import { NumenError } from '../../errors.js';
import type { Steps } from '../../scheduling/pacing.js';
import { type Lookup, lengthOf } from '../expand/word-expander.js';

const MAX_QUERY_WORDS = 1024;
/** Each reads every document that holds its words. */
const MAX_PHRASES = 32;
/** In UTF-16 units. */
export const MAX_QUERY_LENGTH = 65536;
const UNITS_PER_STEP = 512;

/** A query's words, by what they ask of a document. */
export interface QueryWords {
  /** In order. These rank, and a hit holds one or all of them. */
  readonly plain: readonly Word[];
  /** Joined forms and character pairs. Each can stand in for the plain words within its span. */
  readonly extra: readonly Word[];
  /** Each must be there, word for word. Their words are among the plain ones. */
  readonly phrases: readonly Word[][];
  readonly excluded: readonly Word[][];
}

/** A quoted phrase, which a half-typed query leaves open, or a word with a minus in front. */
const OPERATOR = /((?<!\S)-)?["“”„]([^"“”„]*)["“”„]?|(?<!\S)-([^\s"“”„-][^\s"“”„]*)/dg;

export function checkQueryLength(query: string): void {
  if (query.length > MAX_QUERY_LENGTH) {
    throw new NumenError(
      'LIMIT_EXCEEDED',
      `The query has ${query.length} characters, and the limit is ${MAX_QUERY_LENGTH}`,
    );
  }
}

export function checkCount(count: number, most = MAX_QUERY_WORDS, what = 'words'): void {
  if (count > most) throw new NumenError('LIMIT_EXCEEDED', `The query has ${count} ${what}, and the limit is ${most}`);
}

export const isWithin = (word: Word, start: number, end: number): boolean => word.start >= start && word.start < end;

/** `tool box` also looks for `toolbox`. Two numbers are left apart. */
function joinNeighbours(plain: readonly Word[], extra: Word[], query: string): void {
  const known = new Set(extra.map(({ start, text }) => `${start} ${text}`));
  for (let i = 1; i < plain.length; i++) {
    const first = plain[i - 1];
    const second = plain[i];
    if (first.role !== Role.word || second.role !== Role.word) continue;
    const text = first.text + second.text;
    if (isDigit(text, first.text.length - 1) && isDigit(text, first.text.length)) continue;
    if (text.length > MAX_WORD_LENGTH && lengthOf(text) > MAX_WORD_LENGTH) continue;
    if (second.start - first.end > 1 && query.slice(first.end, second.start).trim() !== '') continue;
    if (known.size > 0 && known.has(`${first.start} ${text}`)) continue;
    extra.push({ text, role: Role.joined, start: first.start, end: second.end });
  }
}

function isDigit(text: string, at: number): boolean {
  return text.charCodeAt(at) >= 48 && text.charCodeAt(at) <= 57;
}

/**
 * One kana is only a sound, and nearly every Japanese text has it. Beside other characters it counts through its pairs
 * alone, and a pair within one kana script, which is likely within one word, becomes a plain word.
 */
function withKanaInPairs(words: readonly Word[], query: string, quoted: ReadonlySet<Word>): Word[] {
  const isKana = ({ text }: Word): boolean => /^[\u30a1-\u30ff]+$/.test(text);
  const isHiragana = (at: number): boolean => /[\u3041-\u3096]/.test(query[at]);
  const spans = words.filter(({ role }) => role === Role.span);
  const [starts, ends] = [new Set(spans.map(({ start }) => start)), new Set(spans.map(({ end }) => end))];
  return words.flatMap((word) => {
    if (!isKana(word) || quoted.has(word)) return [word];
    if (word.role === Role.character) return starts.has(word.start) || ends.has(word.end) ? [] : [word];
    return [isHiragana(word.start) === isHiragana(word.end - 1) ? { ...word, role: Role.clusters } : word];
  });
}

/** A long query is cut at spaces, across which no word depends on another. */
function* wordsInSteps(query: string): Steps<Word[]> {
  if (query.length <= UNITS_PER_STEP) return wordsOf(query);
  const words: Word[] = [];
  for (let from = 0, to = 0; from < query.length; from = to) {
    to = query.indexOf(' ', from + UNITS_PER_STEP) + 1 || query.length;
    for (const word of wordsOf(query.slice(from, to)))
      words.push({ ...word, start: from + word.start, end: from + word.end });
    yield;
  }
  return words;
}

export function* readQuery(query: string, syntax: boolean): Steps<QueryWords> {
  // The parts of a camelCase word are left out, so that the case of a query never matters.
  let words = (yield* wordsInSteps(query)).filter(({ role }) => role !== Role.part);
  checkCount(words.reduce((count, { role }) => count + Number(!isExtra(role)), 0));
  const phrases: Word[][] = [];
  const excluded: Word[][] = [];
  const operators = syntax ? [...query.matchAll(OPERATOR)] : [];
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
  if (/[\u3041-\u30ff\uff66-\uff9f]/.test(query)) words = withKanaInPairs(words, query, new Set(phrases.flat()));
  const plain = words.filter(({ role }) => !isExtra(role));
  const extra = words.filter(({ role }) => isExtra(role));
  joinNeighbours(plain, extra, query);
  return { plain, extra, phrases, excluded };
}

export function exactLookup({ text }: Word): Lookup {
  return { word: text, length: lengthOf(text), reach: Reach.exact, corrects: false };
}

/** How far a word reaches. A word with a digit is a code: it has no forms and no typos. */
export function lookupOf({ text, role }: Word, unfinished: boolean): Lookup {
  const isWord = role === Role.word;
  const isSpelt = isWord && !/[0-9]/.test(text);
  const reach = (isSpelt ? Reach.forms : 0) | (isWord ? Reach.inside : 0) | (unfinished ? Reach.completions : 0);
  return { word: text, length: lengthOf(text), reach, corrects: isSpelt };
}
