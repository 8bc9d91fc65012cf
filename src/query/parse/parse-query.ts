import type { Analyser } from '../../analysis/analyser.js';
import { analyserOf } from '../../analysis/analyser.js';
import type { Word } from '../../analysis/text-words.js';
import { isExtra, Role } from '../../analysis/text-words.js';
import type { Steps } from '../../scheduling/pacing.js';
import type { Settings } from '../../schema/settings.js';
import type { SearchRequest } from '../request.js';
import { Alternatives, CONJUNCTIONS } from './alternatives.js';
import { withKanaInPairs } from './kana.js';
import { checkCount } from './limits.js';
import { readOperators } from './operators.js';
import type { Clause, Query, QueryTree } from './query-tree.js';
import { SynonymTable } from './synonym-table.js';
import { findSynonyms } from './synonyms.js';

const UNITS_PER_STEP = 512;
const NONE: never[] = [];
const NOT_QUOTED: ReadonlySet<Word> = new Set();

type ParseOptions = Pick<SearchRequest, 'prefix' | 'syntax' | 'matchAll' | 'tolerate'>;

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

/** The Arabic article, or the start of it, perhaps after a particle. The index has words without it. */
const BARE_ARTICLE = /^(?:[وبكف]?ال?|لل)$/;

/** Whether the last word of a query means nothing until more is typed. */
function awaitsNextWord({ text }: Word, isUnfinished: boolean): boolean {
  return (isUnfinished && BARE_ARTICLE.test(text)) || (!isUnfinished && text.length > 1 && CONJUNCTIONS.has(text));
}

function treeOf(
  text: string,
  given: readonly Word[],
  options: ParseOptions,
  table: SynonymTable | undefined,
): QueryTree {
  // The parts of a camelCase word are left out, so that the case of a query never matters.
  const all = given.filter(({ role }) => role !== Role.part);
  checkCount(all.reduce((count, { role }) => count + Number(!isExtra(role)), 0));
  const {
    words: kept,
    phrases,
    excluded,
  } = options.syntax ? readOperators(text, all) : { words: all, phrases: NONE, excluded: NONE };
  const quoted = phrases.length > 0 ? new Set(phrases.flat()) : NOT_QUOTED;
  const words = withKanaInPairs(kept, text, quoted);
  const typed = words.filter(({ role }) => !isExtra(role));
  const placed = words === kept ? typed : kept.filter(({ role }) => !isExtra(role));
  const openEnd = options.prefix ? text.length : -1;
  const clauses: Clause[] = [];
  for (const word of typed) {
    const isUnfinished = word.end === openEnd && clauses.length === typed.length - 1;
    clauses.push({
      word,
      isQuoted: quoted.has(word),
      isUnfinished,
      alternatives: [],
      synonyms: [],
      needsAlternative: false,
      isOptional:
        options.prefix &&
        clauses.length > 0 &&
        clauses.length === typed.length - 1 &&
        !quoted.has(word) &&
        awaitsNextWord(word, isUnfinished),
      isRespelt: false,
    });
  }
  const extra = words.filter(({ role }) => isExtra(role));
  const found = table ? findSynonyms(placed, extra, table) : NONE;
  const others = new Alternatives(text, clauses, openEnd, options);
  const alternatives = others.addAll(placed, extra);
  const synonyms = table ? found.filter((synonym) => others.addSynonym(synonym)) : NONE;
  return { kind: 'words', text, placed, clauses, alternatives, synonyms, phrases, excluded };
}

export function* parseWords(text: string, settings: Settings, options: ParseOptions): Steps<QueryTree> {
  const analyser = analyserOf(settings.profile);
  const isLong = text.length > UNITS_PER_STEP;
  const words = isLong ? yield* wordsInSteps(text, analyser) : analyser.wordsOf(text);
  const synonyms = settings.synonyms === undefined ? undefined : yield* SynonymTable.of(settings);
  const tree = treeOf(text, words, options, synonyms);
  if (isLong) yield;
  return tree;
}

export function* parseQuery(text: string, request: SearchRequest, settings: Settings): Steps<Query> {
  if (text.trim() === '') return { kind: 'blank', text };
  const needsWords = request.mode !== 'semantic' || request.matchAll || request.syntax || request.highlight;
  if (!needsWords) return { kind: 'meaning', text };
  if (settings.profile.name === 'text') return yield* parseWords(text, settings, request);
  checkCount(text.match(/\S+/g)?.length ?? 0);
  return { kind: 'grams', text };
}
