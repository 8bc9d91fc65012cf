// The query as a name. docs/architecture.md has the ladder of matches, and why its steps are as far apart as they are.

import type { NameKey } from '../../analysis/name-match.js';
import { LEAST_EDITED } from '../../analysis/name-match.js';
import { signsOf } from '../../analysis/signs.js';
import { Role, type Word } from '../../analysis/text-words.js';
import { lengthOf } from '../../analysis/unicode.js';
import { MAX_NAME_WORDS } from '../../engine/format.js';
import { scaleOf } from '../../engine/scoring.js';
import { NONE } from '../../platform/none.js';
import { isWithin, type ParsedText } from '../parse/parsed-text.js';
import type { SearchRequest } from '../request.js';
import { isListedFunctionWord } from '../words/function-words.js';
import { SHORT_WORD } from './corrections.js';
import { kindWeight, type Part, writesCode } from './parts.js';
import type { NameLevels } from './weights.js';
import { MISSPELT_NAME_LEVELS, NAME_LEVELS, rarity, WEIGHTS } from './weights.js';
import type { WordGraph } from './word-graph.js';
import type { WordMatch } from './word-match.js';

/** A query of more words is a sentence, and is not corrected as a whole. */
const MOST_EDITED_WORDS = 6;
const MOST_SYNONYM_NAMES = 4;

const isOpen = ({ clauses }: ParsedText): boolean => clauses[clauses.length - 1].isUnfinished;
/** A phrase in quotation marks is literal. */
const takesForms = ({ phrases }: ParsedText, { tolerate }: SearchRequest): boolean =>
  tolerate.forms && phrases.length === 0;

function textOf({ placed }: ParsedText): string {
  let text = placed[0].text;
  for (let at = 1; at < placed.length; at++) text += ` ${placed[at].text}`;
  return text;
}

function lacksWord({ clauses, synonyms }: ParsedText, matches: readonly WordMatch[]): boolean {
  for (let at = 0; at < clauses.length; at++) {
    const { word } = clauses[at];
    if (clauses[at].isHeldElsewhere) continue;
    if (matches[at].isKnown || matches[at].isRightlySpelt || word.role !== Role.word || isListedFunctionWord(word.text))
      continue;
    if (synonyms.length === 0 || !synonyms.some(({ start, end }) => isWithin(word, start, end))) return true;
  }
  return false;
}

/** Whether to try the query as a misspelt name, unless some name matches `nameAsTyped`. */
export function mayBeMisspeltName(
  parsed: ParsedText,
  matches: readonly WordMatch[],
  hasCorrection: boolean,
  request: SearchRequest,
): boolean {
  const { length } = parsed.placed;
  if (!request.tolerate.typos || parsed.phrases.length > 0 || matches.length === 0 || length === 0) return false;
  if (parsed.codes.length > 0 && parsed.codes.some(({ kind }) => kind === 'address')) return false;
  // The word list has shown which slips a short word may have.
  if (length === 1 && parsed.placed[0].text.length <= SHORT_WORD) return hasCorrection;
  const isDoubtful = hasCorrection || (isOpen(parsed) && length > 1) || lacksWord(parsed, matches);
  return isDoubtful && length <= MOST_EDITED_WORDS && textOf(parsed).length >= LEAST_EDITED;
}

export const nameAsTyped = (parsed: ParsedText, request: SearchRequest): NameKey =>
  keyOf(textOf(parsed), NAME_LEVELS, 1, isOpen(parsed), takesForms(parsed, request), 0);

/** The most that the typed words can earn in a field of weight 1. A word that matches nothing counts as a rare one. */
export function nameUnitOf(graph: WordGraph, parts: readonly Part[], documentCount: number): number {
  const { clauses } = graph.parsed;
  const rarest = rarity(1, 1, documentCount);
  let unit = 0;
  for (let at = 0; at < clauses.length; at++) {
    const { match, weight, bonus } = parts[at];
    const asRare = rarest * kindWeight(clauses[at].word.role, lengthOf(match.meant));
    const earned = match.matched.isEmpty ? asRare : weight;
    unit += earned * (WEIGHTS.saturation + 1) + weight * WEIGHTS.lead + bonus;
  }
  for (let at = clauses.length; at < parts.length && graph.codes.length > 0; at++) {
    const { edge, weight, bonus } = parts[at];
    if (edge && writesCode(graph, edge)) unit += weight * (WEIGHTS.saturation + 1) + bonus;
  }
  return unit * scaleOf(0);
}

/** The query with a synonym in place of words that no document has. Elsewhere a name would lift it over the typed words. */
function withSynonyms({ parsed: { placed, clauses, synonyms }, matches }: WordGraph): string[] {
  return synonyms
    .filter(({ start, end }) => clauses.some(({ word }, at) => isWithin(word, start, end) && !matches[at].documents))
    .slice(0, MOST_SYNONYM_NAMES)
    .map(({ words, start, end }) =>
      [...placed.filter((word) => word.start < start), ...words, ...placed.filter((word) => word.start >= end)]
        .map((word) => word.text)
        .join(' '),
    );
}

/** Whether no document has some word with the very accents that were typed, or with none if none were. */
function isOtherwiseAccented({ parsed, matches, absentSpellings }: WordGraph): boolean {
  return matches.some(({ documents, accentedDocuments }, at) => {
    const isAbsent = absentSpellings.some(({ start }) => start === parsed.clauses[at].word.start);
    return documents > 0 && (accentedDocuments >= documents || isAbsent);
  });
}

/** A name is compared by its letters alone. These levels make up for what else was typed. */
function levelsOf(graph: WordGraph, { prefix }: SearchRequest): NameLevels {
  const { parsed, matches, edges } = graph;
  // Where accents tell documents apart, the words' score must decide.
  let accentsMatter = false;
  for (let at = 0; at < matches.length; at++)
    accentsMatter ||= matches[at].accentedDocuments > 0 && matches[at].accentedDocuments < matches[at].documents;
  let hasAccents = false;
  for (let at = 0; at < edges.length; at++) hasAccents ||= edges[at].edge.words[0].role === Role.spelling;
  accentsMatter ||= hasAccents;
  if (!accentsMatter && !prefix) return NAME_LEVELS;
  const levels = { ...NAME_LEVELS };
  if (accentsMatter) Object.assign(levels, { start: isOpen(parsed) ? levels.start : 0, coverageShare: 0 });
  if (hasAccents && isOpen(parsed)) levels.start = levels.unfinished;
  if (isOpen(parsed) && isOtherwiseAccented(graph)) levels.whole = levels.respacedWhole = WEIGHTS.otherwiseAccented;
  // Whoever has typed `react-` is after a longer name than `react`. `__init__` is whole.
  if (prefix && /[-_/]$/.test(parsed.text) && !/__\w+__$/.test(parsed.text))
    levels.whole = levels.respacedWhole = levels.unfinished * WEIGHTS.nearCeiling;
  return levels;
}

function keyOf(
  text: string,
  levels: NameLevels,
  unit: number,
  isOpen: boolean,
  respaces: boolean,
  respacedShare: number,
  allowsEdit = false,
): NameKey {
  return {
    text,
    allowsEdit,
    whole: levels.whole * unit,
    respacedWhole: respaces ? levels.respacedWhole * unit : 0,
    start: levels.start * unit,
    unfinished: isOpen ? levels.unfinished * unit : 0,
    respacedShare,
    coverageShare: levels.coverageShare,
    fields: null,
  };
}

function addSynonymKeys(graph: WordGraph, levels: NameLevels, unit: number, keys: NameKey[]): void {
  const { parsed } = graph;
  for (const other of withSynonyms(graph)) {
    const endsAsTyped = other.endsWith(` ${parsed.placed[parsed.placed.length - 1].text}`);
    keys.push(keyOf(other, levels, unit * WEIGHTS.synonymName, isOpen(parsed) && endsAsTyped, false, 0));
  }
}

function correctedText({ parsed: { placed, clauses }, matches }: WordGraph): string {
  let text = '';
  for (let at = 0; at < placed.length; at++) {
    let clause = 0;
    while (clause < clauses.length && clauses[clause].word !== placed[at]) clause++;
    text += (at > 0 ? ' ' : '') + (clause < clauses.length ? matches[clause].meant : placed[at].text);
  }
  return text;
}

/** A name is compared by its letters, so it must not lift `S24` over `S24+`. Dots and dashes are mere punctuation. */
const hasTellingSigns = ({ text, role }: Word): boolean =>
  role === Role.spelling ? text.endsWith('+') : role === Role.signs && !/^[-.!]+$/.test(signsOf(text));

export function nameKeysOf(graph: WordGraph, request: SearchRequest, unit: number): readonly NameKey[] {
  const { parsed, matches } = graph;
  const { placed } = parsed;
  if (matches.length === 0 || placed.length === 0 || placed.length > MAX_NAME_WORDS) return NONE;
  if (graph.edges.some(({ edge }) => hasTellingSigns(edge.words[0]))) return NONE;
  const forms = takesForms(parsed, request);
  const open = isOpen(parsed);
  const lacks = lacksWord(parsed, matches);
  const text = textOf(parsed);
  // `ther` does not start "the road", unless there is no better reading of it.
  const respacedShare = forms && (lacks || placed.length > 1) ? WEIGHTS.respacedStart : 0;
  const levels = levelsOf(graph, request);
  const keys = [keyOf(text, levels, unit, open, forms, respacedShare)];
  if (parsed.synonyms.length > 0) addSynonymKeys(graph, levels, unit, keys);
  if (!graph.editsName) return keys;

  // Where every word is known, a document that has them all must stay ahead of a name that is only like them.
  const trust = lacks ? WEIGHTS.misspeltName : WEIGHTS.doubtfulName;
  keys.push(keyOf(text, MISSPELT_NAME_LEVELS, unit * trust, open, forms, Number(forms), true));
  const meant = correctedText(graph);
  if (meant !== text) keys.push(keyOf(meant, MISSPELT_NAME_LEVELS, unit * WEIGHTS.correctedName, open, forms, 0));
  return keys;
}
