import type { Analyser } from '../../analysis/analyser.js';
import type { Word } from '../../analysis/text-words.js';
import { isExtra, Role } from '../../analysis/text-words.js';
import type { Steps } from '../../scheduling/pacing.js';
import { checkCount, MAX_PHRASES, MAX_QUERY_WORDS } from './limits.js';
import { isWithin } from './parsed-text.js';

/** A letter or digit of a script that puts a space between a word and the quotation next to it. */
const LETTER = String.raw`(?:(?![\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}])[\p{L}\p{N}\p{M}])`;
/** Marks that are nothing but quotation marks. Languages disagree on which of them opens and which closes. */
const DOUBLE_QUOTES = '"“”„‟⹂＂〝〞〟';

/** Runs to one of its own closing marks, so it may hold another quotation. A half-typed query leaves it open. */
const quotation = (opening: string, closing: string): string => `${opening}[^${closing}]*[${closing}]?`;
/** German and Danish open with » or ›, but in `Home › Shoes` it is an arrow. */
const guillemets = (left: string, right: string): string =>
  quotation(String.raw`(?:${left}|(?<!${LETTER})${right}(?=\S))`, left + right);
/**
 * An apostrophe must not open a phrase, so ' and ’ never do. Keyboards also put ‘ for one, as in Hawai‘i, ‘90s and
 * rock ‘n’ roll. So these marks count only outside a word, as a closed pair, around two characters or more.
 */
const SINGLE_QUOTED = `(?<!${LETTER})[‘‚‛](?:[^‘’‚‛]|(?<=${LETTER})[‘’](?=${LETTER})){2,}[‘’](?!${LETTER})`;

const QUOTED = [
  quotation(`[${DOUBLE_QUOTES}]`, DOUBLE_QUOTES),
  guillemets('«', '»'),
  guillemets('‹', '›'),
  quotation('[「｢﹁]', '」｣﹂'),
  quotation('[『﹃]', '』﹄'),
  quotation('《', '》'),
  quotation('〈', '〉'),
  SINGLE_QUOTED,
].join('|');
const UNQUOTED = String.raw`[^\s${DOUBLE_QUOTES}«‹「｢﹁『﹃《〈]`;
/** A quoted phrase, or a phrase or word with a minus in front. */
const OPERATOR = String.raw`((?<!\S)-)?(${QUOTED})|(?<!\S)-(?!-)(${UNQUOTED}+)`;
/** Made on first use, since its Unicode classes would slow the import. */
let operatorPattern: RegExp | undefined;

/** A mark within a Hebrew acronym, or for inches, opens no quotation. */
const NO_QUOTATION = /(?<=[א-ת]{2})"(?=[א-ת])|(?<=[א-ת])"(?=[א-ת](?![א-ת]))|(?<=^[^"]{0,256}\d)"(?=\s|$)/g;
const DOTTED_NUMBER = /\d+(?:\.\d+)+/g;

export interface Operators {
  /** Those that are not excluded. */
  readonly words: Word[];
  readonly quoted: ReadonlySet<Word>;
  readonly phrases: Word[][];
  readonly excluded: Word[][];
}

/** The words that tell `don't` from `don`, `3.5` from `3, 5`, and `--force` from `force`. */
function wholesOf(word: Word, query: string, analyser: Analyser): Word[] {
  if (word.role === Role.signs || (word.role === Role.spelling && word.text.endsWith('+'))) return [word];
  if (word.role !== Role.joined) return [];
  if (/['’]/.test(query.slice(word.start, word.end))) return [word];
  const numbers = word.text.match(DOTTED_NUMBER) ?? [];
  if (analyser.version >= 3)
    return numbers.map((text) => (text === word.text ? word : { ...word, text, end: word.start }));
  // Earlier analysers join `1.2.1-1` into `1.2.11`, so a version goes by its parts.
  return numbers.length > 0 && numbers.every((number) => number.split('.').length === 2) ? [word] : [];
}

/** A quotation or an exclusion. It starts at `from`, and its words at `start`. */
export interface Operator extends Pick<Word, 'start' | 'end'> {
  readonly from: number;
  readonly isQuoted: boolean;
  readonly excludes: boolean;
}

export function operatorsIn(query: string): Operator[] {
  operatorPattern ??= new RegExp(OPERATOR, 'dgu');
  return Array.from(query.replace(NO_QUOTATION, '״').matchAll(operatorPattern), (match) => {
    const [start, end] = match.indices?.[2] ?? match.indices?.[3] ?? [0, 0];
    return { from: match.index, start, end, isQuoted: match[2] !== undefined, excludes: start > match.index };
  });
}

/** Reads `"exact phrase"`, in any language's quotation marks, and `-word`. A query that `isPhrase` is read as one quotation. */
export function readOperators(query: string, all: Word[], analyser: Analyser, isPhrase = false): Operators {
  let words = all;
  const quoted = new Set<Word>();
  const phrases: Word[][] = [];
  const excluded: Word[][] = [];
  const operators = isPhrase ? [{ from: 0, start: 0, end: query.length, excludes: false }] : operatorsIn(query);
  checkCount(operators.length, MAX_QUERY_WORDS, 'quotes and exclusions');
  for (const { from, start, end, excludes } of operators) {
    const within = words.filter((word) => isWithin(word, start, end));
    const phrase = within.filter(({ role }) => !isExtra(role));
    // An operator among words is only punctuation.
    const wholes = within
      .filter(({ role, text }) => role !== Role.signs || phrase.length === 0 || text.startsWith('-'))
      .flatMap((word) => wholesOf(word, query, analyser));
    if (phrase.length + wholes.length === 0) continue;
    const whole = wholes.find((word) => phrase.every((part) => isWithin(part, word.start, word.end)));
    if (!excludes) {
      // The parts of a number do not stand by themselves in `v7.88.1`.
      const needsParts = !whole || (phrase.length > 0 && (analyser.version < 3 || !/^[\d.]+$/.test(whole.text)));
      phrases.push(...(needsParts ? [phrase] : []), ...wholes.map((word) => [word]));
      for (const word of phrase) quoted.add(word);
    } else {
      excluded.push(whole ? [whole] : phrase);
      words = words.filter((word) => !isWithin(word, from, end));
    }
  }
  checkCount([...phrases, ...excluded].filter(({ length }) => length > 1).length, MAX_PHRASES, 'phrases');
  return { words, quoted, phrases, excluded };
}

const NARROWINGS_PER_STEP = 1024;
/** In UTF-16 units. A quotation mark that is never closed must not take the rest of a pasted text with it. */
const LONGEST_NARROWING = 256;

/** Where each exclusion of a long text lies, and each `field:value` of some fields, without reading its other operators. */
export function* narrowingsIn(text: string, fields: readonly string[]): Steps<Pick<Word, 'start' | 'end'>[]> {
  const places: Pick<Word, 'start' | 'end'>[] = [];
  const value = new RegExp(`(?:${QUOTED}|${UNQUOTED}+)`, 'uy');
  let count = 0;
  for (const { index, 1: minus, 2: field } of text.matchAll(/(?<!\S)(?=\S)(-(?=[^\s-]))?(?:([^\s:]{1,256}):)?/g)) {
    if (++count % NARROWINGS_PER_STEP === 0) yield;
    const isKnown = field !== undefined && fields.includes(field);
    if (!(minus || isKnown) || index < (places.at(-1)?.end ?? 0)) continue;
    value.lastIndex = (minus ? 1 : 0) + (isKnown ? field.length + 1 : 0);
    if (value.test(text.slice(index, index + LONGEST_NARROWING)))
      places.push({ start: index, end: index + value.lastIndex });
  }
  return places;
}
