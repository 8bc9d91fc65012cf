// Which words of a query make one thing: a version, an address, a path or an identifier.
import type { Analyser } from '../../analysis/analyser.js';
import { AT_SIGN } from '../../analysis/signs.js';
import { Role, type Word } from '../../analysis/text-words.js';
import { hasDigit } from '../words/sought-word.js';
import type { Edges } from './edges.js';
import { type Clause, type Code, edgeLike, type Span, wordAt } from './parsed-text.js';

const LONGEST_LINK = 3;
const MOST_RUNS = 12;
/** The digits of `½` have nothing between them. */
const NUMBER_LINK = /^[-.,:/*×⁄]?$/;
const IDENTIFIER_LINK = /^(?:\.?_+\.?|\.|::|->)$/;
const LONG_WORD = /^\D{4,}$/;
/** An address, a path that is surely one, or a version with more after it, such as `1.7+dfsg-3`. */
const WHOLE_PIECE = /.@\p{L}|\\|^\/.*\/|\/.*\.\D|\.\D+\/|\d\.\d+[+~]/u;
/** Two words that lack a space after a full stop, or alternatives, look just like these. */
const DOUBTFUL_PIECE = /^[^./_]{3,}\.\D[^./_]+$|\D\/|\/\D/;
const MIXED_NUMBER = /^\d\d? (?:\d\d?\/\d\d?[a-z]*|[¼-¾⅐-⅞])$/;
/** No amount in thousands, and no phone number. */
const VERSION = /^(?!\d+(?:\.\d{3}){2}$)\d{1,3}(?:\.\d{1,3}){2,3}$/;
const DATE = /^\d{4}(?:\.\d\d?){2}$|^(?:\d\d?\.){2}\d{4}$/;
/** What a document may leave out of a URL. */
const URL_START = /^(?:https?|www)$/;
/** Italian and French words that lose their vowel. The analyser drops only those of one letter. */
const ELIDED = /^(?:(?:d[ae]|ne|su|co|a|que|be)ll|quest|un|anch|senz|nessun|(?:jus|lors|puis|quoi|quel|pres)?qu)$/;

const codeOf = (from: number, to: number, kind: Code['kind']): Code => ({ from, to, kind });

/** Those of `wi-fi`, `covid-19` and `U.S.A.` are not. */
function isCodeLink(link: string, before: string, after: string): boolean {
  if (/\d$/.test(before) && /^\d/.test(after) && NUMBER_LINK.test(link)) return true;
  if (link === '.' && before.length + after.length === 2) return hasDigit(before + after);
  if (link !== '-') return IDENTIFIER_LINK.test(link);
  return /^\d{3,}$/.test(after) || (hasDigit(before + after) && !LONG_WORD.test(before) && !LONG_WORD.test(after));
}

function leaveOut(clauses: readonly Clause[], at: number, codes: Code[]): void {
  if (clauses[at].isQuoted) return;
  clauses[at].isOptional = true;
  codes.push(codeOf(at, at + 1, 'leftOut'));
}

/** Adds those among some words that were typed with no space. One that holds another comes first. */
function addCodesOfPiece(query: string, clauses: readonly Clause[], { from, to }: Span, codes: Code[]): void {
  const { start } = clauses[from].word;
  const piece = query.slice(start, clauses[to - 1].word.end);
  if (WHOLE_PIECE.test(query[start - 1] === '/' ? `/${piece}` : piece)) {
    let at = from;
    while (at < to - 2 && URL_START.test(clauses[at].word.text)) leaveOut(clauses, at++, codes);
    codes.push(codeOf(at, to, piece.includes('@') ? 'address' : 'sure'));
    return;
  }
  const isDoubtful = DOUBTFUL_PIECE.test(piece) && !piece.includes('..');
  if (isDoubtful) codes.push(codeOf(from, to, 'doubtful'));
  else if (from > 0 && MIXED_NUMBER.test(query.slice(clauses[from - 1].word.start, start) + piece))
    codes.push(codeOf(from - 1, to, 'doubtful'));
  if (isDoubtful && !piece.includes('/')) return;
  for (let opening = from, at = from + 1; at <= to; at++) {
    const [before, after] = [clauses[at - 1].word, clauses[at]?.word];
    const link = at < to ? query.slice(before.end, after.start) : '';
    if (at < to && isCodeLink(link, before.text, after.text)) continue;
    if (at - opening > 1) codes.push(codeOf(opening, at, 'sure'));
    else if (/^['’]$/.test(link) && ELIDED.test(before.text) && /^[aeiouh]./.test(after.text))
      leaveOut(clauses, opening, codes);
    opening = at;
  }
}

const isPart = ({ role, text }: Word): boolean => role === Role.word || text === AT_SIGN;

function isAttached(query: string, before: Word, after: Word): boolean {
  if (after.start > before.end && query.charCodeAt(before.end) <= 32) return false;
  const link = query.slice(before.end, after.start);
  return isPart(before) && isPart(after) && link.length <= LONGEST_LINK && !/\s/.test(link);
}

/** The position of the first of the clauses that were typed with no space, up to this one. */
export function pieceStart(query: string, clauses: readonly Clause[], last: number): number {
  let first = last;
  while (first > 0 && isAttached(query, clauses[first - 1].word, clauses[first].word)) first--;
  return first;
}

export function findCodes(query: string, clauses: readonly Clause[]): Code[] {
  const codes: Code[] = [];
  for (let to = clauses.length, from = to; to > 1; to = from) {
    from = pieceStart(query, clauses, to - 1);
    if (to - from > 1) addCodesOfPiece(query, clauses, { from, to }, codes);
  }
  return codes;
}

/** Its parts in order, and those with their letters and digits apart: `python3.11` finds `Python 3.11`. */
export function addCodeEdges({ from, to, kind }: Code, edges: Edges, analyser: Analyser, splits: boolean): void {
  if (kind === 'leftOut') return;
  const [words, runs]: Word[][] = [[], []];
  const typed = edges.query.slice(edges.clauses[from].word.start, edges.clauses[to - 1].word.end);
  const isDotted = /^\d+(?:\.\d+)+$/.test(typed) && !DATE.test(typed);
  for (const clause of edges.clauses.slice(from, to)) {
    const { word } = clause;
    // Leading zeros matter after a decimal point.
    const isDecimal = /[.,]/.test(edges.query[word.start - 1]) && !DATE.test(typed);
    if (kind === 'address' || (kind === 'sure' && !/\D{4}/.test(word.text)))
      clause.strictness = kind === 'address' || isDecimal || !/^\d+$/.test(word.text) ? 'literal' : 'number';
    words.push(word);
    for (const run of word.text.match(/\d+|\D+/g) as string[]) runs.push(wordAt(run, word.role, word));
  }
  const edge = edges.edgeOf(words, 1, edges.seekingOf(words[words.length - 1]));
  // Within a longer chain, as in `1.2.3-beta`, it has no joined form of its own yet.
  if (isDotted && !edges.all.some((other) => other.from === from && other.to === to && other.words[0].text === typed)) {
    const whole = wordAt(typed, Role.joined, { start: words[0].start, end: words[words.length - 1].end });
    edges.all.push(edgeLike(edge, { words: [whole], seeking: edge.seeking === 'literal' ? 'inCodes' : edge.seeking }));
  }
  // From analyser 3, every version is a word, and its parts would also find `1.2-3`. Two may have a decimal comma.
  if (isDotted && analyser.version >= 3 && edge.seeking === 'literal' && VERSION.test(typed)) return;
  edges.all.push(edgeLike(edge, { kind: 'parts' }));
  if (
    splits &&
    kind !== 'address' &&
    !edges.clauses[from].isQuoted &&
    runs.length > words.length &&
    runs.length <= MOST_RUNS
  )
    edges.all.push(edgeLike(edge, { words: runs }));
}
