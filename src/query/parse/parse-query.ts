import type { Analyser } from '../../analysis/analyser.js';
import { analyserOf } from '../../analysis/analyser.js';
import type { Profile } from '../../analysis/profile.js';
import type { Word } from '../../analysis/text-words.js';
import { isExtra, Role } from '../../analysis/text-words.js';
import type { Steps } from '../../scheduling/pacing.js';
import type { SearchRequest } from '../request.js';
import { joinNeighbours } from './joined-words.js';
import { withKanaInPairs } from './kana.js';
import { checkCount } from './limits.js';
import { readOperators } from './operators.js';
import type { Alternative, Clause, Query, QueryTree } from './query-tree.js';
import { isWithin } from './query-tree.js';

const UNITS_PER_STEP = 512;
const NONE: never[] = [];
const NOT_QUOTED: ReadonlySet<Word> = new Set();

type ParseOptions = Pick<SearchRequest, 'prefix' | 'syntax'>;

/** A long query is cut at spaces, across which no word depends on another. */
function* wordsInSteps(query: string, analyser: Analyser): Steps<Word[]> {
  const words: Word[] = [];
  for (let from = 0, to = 0; from < query.length; from = to) {
    to = query.indexOf(' ', from + UNITS_PER_STEP) + 1 || query.length;
    for (const word of analyser.wordsOf(query.slice(from, to)))
      words.push({ ...word, start: from + word.start, end: from + word.end });
    yield;
  }
  return words;
}

function treeOf(text: string, given: readonly Word[], { prefix, syntax }: ParseOptions): QueryTree {
  // The parts of a camelCase word are left out, so that the case of a query never matters.
  const all = given.filter(({ role }) => role !== Role.part);
  checkCount(all.reduce((count, { role }) => count + Number(!isExtra(role)), 0));
  const {
    words: kept,
    phrases,
    excluded,
  } = syntax ? readOperators(text, all) : { words: all, phrases: NONE, excluded: NONE };
  const quoted = phrases.length > 0 ? new Set(phrases.flat()) : NOT_QUOTED;
  const words = withKanaInPairs(kept, text, quoted);
  const placed = words.filter(({ role }) => !isExtra(role));
  const extra = words.filter(({ role }) => isExtra(role));
  joinNeighbours(placed, extra, text);

  const openEnd = prefix ? text.length : -1;
  const clauses: (Clause & { alternatives: Alternative[] })[] = [];
  for (const word of placed) {
    const isUnfinished = word.end === openEnd && clauses.length === placed.length - 1;
    clauses.push({ word, isQuoted: quoted.has(word), isUnfinished, alternatives: [] });
  }
  const alternatives: Alternative[] = [];
  for (const word of extra) {
    const isJoined = word.role === Role.joined;
    const alternative = { words: [word], isUnfinished: isJoined && word.end === openEnd };
    alternatives.push(alternative);
    if (!isJoined) continue;
    for (const clause of clauses)
      if (isWithin(clause.word, word.start, word.end)) clause.alternatives.push(alternative);
  }
  return { kind: 'words', text, clauses, alternatives, phrases, excluded };
}

export function* parseWords(text: string, analyser: Analyser, options: ParseOptions): Steps<QueryTree> {
  const words = text.length <= UNITS_PER_STEP ? analyser.wordsOf(text) : yield* wordsInSteps(text, analyser);
  return treeOf(text, words, options);
}

export function* parseQuery(text: string, request: SearchRequest, profile: Profile): Steps<Query> {
  if (text.trim() === '') return { kind: 'blank', text };
  const needsWords = request.mode !== 'semantic' || request.matchAll || request.syntax || request.highlight;
  if (!needsWords) return { kind: 'meaning', text };
  if (profile.name === 'text') return yield* parseWords(text, analyserOf(profile), request);
  checkCount(text.match(/\S+/g)?.length ?? 0);
  return { kind: 'grams', text };
}
