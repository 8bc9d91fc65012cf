import type { Analyser } from '../../analysis/analyser.js';
import { analyserOf } from '../../analysis/analyser.js';
import type { Word } from '../../analysis/text-words.js';
import { isExtra, Role } from '../../analysis/text-words.js';
import { NONE } from '../../platform/none.js';
import type { Steps } from '../../scheduling/pacing.js';
import { hasLearnt, type Settings } from '../../schema/settings.js';
import type { SearchRequest } from '../request.js';
import { addCodeEdges, findCodes } from './codes.js';
import { CONJUNCTIONS, Edges, MOST_SPLIT_CLAUSES } from './edges.js';
import { withKanaInPairs } from './kana.js';
import { checkCount, MAX_QUERY_WORDS, MAX_WHOLE_LENGTH } from './limits.js';
import { readOperators } from './operators.js';
import type { Clause, ParsedText, Query } from './parsed-text.js';
import { addRewritings } from './rewritings.js';
import { SynonymTable } from './synonym-table.js';
import { findSynonyms } from './synonyms.js';

const [UNITS_PER_STEP, LONGEST_STEP] = [512, 8192];
const NOT_QUOTED: ReadonlySet<Word> = new Set();

const isPlaced = ({ role }: Word): boolean => !isExtra(role);

export interface ParseOptions extends Pick<SearchRequest, 'prefix' | 'syntax' | 'match' | 'tolerate'> {
  /** Whether all of the text is one phrase. */
  readonly isPhrase?: boolean;
}

/** A long query is cut at white space, across which no word depends on another, unless there is none for very long. */
export function* forEachWord(query: string, analyser: Analyser, visit: (word: Word) => void): Steps<void> {
  for (let from = 0, to = 0; from < query.length; from = to) {
    const space = query.slice(from + UNITS_PER_STEP, from + LONGEST_STEP).search(/[ \n]/);
    to = from + (space < 0 ? LONGEST_STEP : UNITS_PER_STEP + space);
    for (const { text, role, start, end } of analyser.wordsOf(query.slice(from, to)))
      visit({ text, role, start: from + start, end: from + end });
    yield;
  }
}

function* wordsInSteps(query: string, analyser: Analyser): Steps<Word[]> {
  checkCount(query.length, MAX_WHOLE_LENGTH, 'characters');
  const words: Word[] = [];
  yield* forEachWord(query, analyser, (word) => words.push(word));
  return words;
}

/** The Arabic article, or the start of it, perhaps after a particle. The index has words without it. */
const BARE_ARTICLE = /^(?:[وبكف]?ال?|لل)$/;

/** Whether the last word of a query means nothing until more is typed. */
function awaitsNextWord({ text }: Word, isUnfinished: boolean): boolean {
  return (isUnfinished && BARE_ARTICLE.test(text)) || (!isUnfinished && text.length > 1 && CONJUNCTIONS.has(text));
}

function parsedTextOf(
  text: string,
  given: readonly Word[],
  options: ParseOptions,
  analyser: Analyser,
  table: SynonymTable | undefined,
): ParsedText {
  // The parts of a camelCase word are left out, so that the case of a query never matters.
  const all = given.filter(({ role }) => role !== Role.part);
  if (all.length > MAX_QUERY_WORDS) checkCount(all.filter(isPlaced).length);
  const operators =
    options.syntax || options.isPhrase ? readOperators(text, all, analyser, options.isPhrase) : undefined;
  const kept = operators?.words ?? all;
  const phrases = operators?.phrases ?? NONE;
  const quoted = operators?.quoted ?? NOT_QUOTED;
  const words = withKanaInPairs(kept, text, quoted);
  const typed = words.filter(isPlaced);
  const placed = words === kept ? typed : kept.filter(isPlaced);
  const openEnd = options.prefix ? text.length : -1;
  const clauses: Clause[] = [];
  for (let at = 0; at < typed.length; at++) {
    const word = typed[at];
    const isLast = options.prefix && at === typed.length - 1;
    const isQuoted = phrases.length > 0 && quoted.has(word);
    const isUnfinished = isLast && word.end === openEnd;
    const isOptional = isLast && at > 0 && !isQuoted && awaitsNextWord(word, isUnfinished);
    clauses.push({
      word,
      isQuoted,
      strictness: undefined,
      isUnfinished,
      synonyms: NONE,
      needsEdge: false,
      isOptional,
      isRespelt: false,
      isHeldElsewhere: false,
    });
  }
  const extra = typed.length < words.length ? words.filter(({ role }) => isExtra(role)) : [];
  const found = table ? findSynonyms(placed, extra, table, openEnd, options.tolerate) : NONE;
  const edges = new Edges(text, clauses, openEnd, options);
  const isShort = clauses.length <= MOST_SPLIT_CLAUSES;
  const codes = isShort ? findCodes(text, clauses) : NONE;
  edges.addAll(placed, extra, codes);
  for (let at = 0; at < codes.length; at++) addCodeEdges(codes[at], edges, analyser, options.tolerate.forms);
  if (isShort && options.tolerate.forms) addRewritings(edges, analyser);
  const synonyms = table ? found.filter((synonym) => edges.addSynonym(synonym)) : NONE;
  const excluded = operators?.excluded ?? NONE;
  return { kind: 'words', text, placed, clauses, edges: edges.all, codes, synonyms, phrases, excluded };
}

/** What a query needs that may take long: the words of a long text, and the index's table of synonyms. */
export interface Prepared {
  readonly words?: readonly Word[] | undefined;
  readonly synonyms?: SynonymTable | undefined;
}

const UNPREPARED: Prepared = { words: undefined, synonyms: undefined };

/** Whether to `prepare`. Most queries can do without. */
export const needsPreparing = (text: string, { synonyms, profile }: Settings): boolean =>
  (text.length > UNITS_PER_STEP || synonyms !== undefined) && profile.name === 'text';

export function* prepare(text: string, settings: Settings): Steps<Prepared> {
  const words = text.length > UNITS_PER_STEP ? yield* wordsInSteps(text, analyserOf(settings.profile)) : undefined;
  return { words, synonyms: settings.synonyms === undefined ? undefined : yield* SynonymTable.of(settings) };
}

export function parseWords(text: string, settings: Settings, options: ParseOptions, prepared = UNPREPARED): ParsedText {
  const analyser = analyserOf(settings.profile);
  return parsedTextOf(text, prepared.words ?? analyser.wordsOf(text), options, analyser, prepared.synonyms);
}

export function parseQuery(text: string, request: SearchRequest, settings: Settings, prepared?: Prepared): Query {
  if (text.trim() === '') return { kind: 'blank', text };
  const needsWords = request.mode !== 'semantic' || request.match !== 'any' || request.syntax || request.highlight;
  if (!needsWords && !hasLearnt(settings)) return { kind: 'meaning', text };
  if (settings.profile.name === 'text') return parseWords(text, settings, request, prepared);
  checkCount(text.length, MAX_WHOLE_LENGTH, 'characters');
  checkCount(text.match(/\S+/g)?.length ?? 0);
  return { kind: 'grams', text };
}
