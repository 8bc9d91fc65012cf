// Which words of a query make one thing: a version, an address, a path or an identifier.
import { Role, type Word } from '../../analysis/text-words.js';
import type { Edges } from './edges.js';
import { type Clause, edgeLike, type Span, wordAt } from './query-tree.js';

const LONGEST_LINK = 3;
const MOST_RUNS = 12;
const NUMBER_LINK = /^[-.,:/*×⁄]$/;
const IDENTIFIER_LINK = /^(?:[._]+|::|->)$/;
const LONG_WORD = /^\D{4,}$/;
/** What a document may leave out of a URL. */
const URL_START = /^(?:https?|www)$/;
/** Italian and French words that lose their vowel. The analyser drops only those of one letter. */
const ELIDED = /^(?:(?:d[ae]|ne|su|co|a|que|be)ll|quest|un|anch|senz|nessun|(?:jus|lors|puis|quoi|quel|pres)?qu)$/;

export interface Code extends Span {
  /** One letter more or less in an address makes someone else's. */
  readonly isAddress: boolean;
}

const hasDigit = ({ text }: Word): boolean => /\d/.test(text);

/** Those of `wi-fi`, `covid-19`, `and/or` and `U.S.A.` are not. */
function isCodeLink(link: string, before: Word, after: Word): boolean {
  if (/\d$/.test(before.text) && /^\d/.test(after.text) && NUMBER_LINK.test(link)) return true;
  if (link === '.' && before.text.length + after.text.length === 2) return hasDigit(before) || hasDigit(after);
  if (link !== '-') return IDENTIFIER_LINK.test(link);
  if (/^\d{3,}$/.test(after.text)) return true;
  return (hasDigit(before) || hasDigit(after)) && !LONG_WORD.test(before.text) && !LONG_WORD.test(after.text);
}

/** Adds those among some words that were typed with no space. */
function addCodesOfPiece(query: string, clauses: readonly Clause[], { from, to }: Span, codes: Code[]): void {
  const piece = query.slice(Math.max(0, clauses[from].word.start - 1), clauses[to - 1].word.end);
  const isAddress = /[^\s@]@/.test(piece.slice(1));
  if (isAddress || /\\|\/.*(?:\/|\.\D)|\.\D+\//.test(piece)) {
    let first = from;
    while (first < to - 2 && URL_START.test(clauses[first].word.text)) leaveOut(clauses, first++, codes);
    codes.push({ from: first, to, isAddress });
    return;
  }
  for (let first = from, at = from + 1; at <= to; at++) {
    const [before, after] = [clauses[at - 1].word, clauses[at]?.word];
    const link = at < to ? query.slice(before.end, after.start) : '';
    if (at < to && isCodeLink(link, before, after)) continue;
    if (at - first > 1) codes.push({ from: first, to: at, isAddress });
    else if (/^['’]$/.test(link) && ELIDED.test(before.text) && /^[aeiouh]./.test(after.text))
      leaveOut(clauses, first, codes);
    first = at;
  }
}

/** As a code that no edge spans, the word earns nothing. */
function leaveOut(clauses: readonly Clause[], at: number, codes: Code[]): void {
  if (clauses[at].isQuoted) return;
  clauses[at].isOptional = true;
  codes.push({ from: at, to: at + 1, isAddress: false });
}

function isAttached(query: string, before: Word, after: Word): boolean {
  if (before.role !== Role.word || after.role !== Role.word || query.charCodeAt(before.end) <= 32) return false;
  return after.start - before.end <= LONGEST_LINK && !/\s/.test(query.slice(before.end, after.start));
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
export function addCodeEdges({ from, to, isAddress }: Code, edges: Edges, splits: boolean): void {
  if (to - from < 2) return;
  const [words, runs]: Word[][] = [[], []];
  for (const clause of edges.clauses.slice(from, to)) {
    const { word } = clause;
    clause.isLiteral = isAddress || !/\D{4}/.test(word.text);
    words.push(word);
    for (const run of word.text.match(/\d+|\D+/g) as string[]) runs.push(wordAt(run, word.role, word));
  }
  const edge = edges.edgeOf(words, 1, edges.seekingOf(words[words.length - 1]));
  edges.all.push(edgeLike(edge, { kind: 'parts' }));
  if (splits && !isAddress && !edges.clauses[from].isQuoted && runs.length > words.length && runs.length <= MOST_RUNS)
    edges.all.push(edgeLike(edge, { words: runs }));
}
