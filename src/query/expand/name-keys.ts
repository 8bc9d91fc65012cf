// The query as a name. docs/ranking.md has the ladder of matches, and why its steps are as far apart as they are.

import type { NameKey } from '../../analysis/name-match.js';
import { LEAST_EDITED } from '../../analysis/name-match.js';
import { Role } from '../../analysis/text-words.js';
import type { Term } from '../../engine/engine.js';
import { MAX_NAME_WORDS } from '../../engine/format.js';
import { saturate, scaleOf } from '../../engine/scoring.js';
import { CONJUNCTIONS } from '../parse/alternatives.js';
import { isWithin, type QueryTree } from '../parse/query-tree.js';
import type { SearchRequest } from '../request.js';
import type { ExpandedTree } from './expanded-tree.js';
import { isListedFunctionWord } from './function-words.js';
import { kindWeight } from './terms.js';
import type { Vocabulary } from './vocabulary.js';
import type { NameLevels } from './weights.js';
import { MISSPELT_NAME_LEVELS, NAME_LEVELS, rarity, WEIGHTS } from './weights.js';

/** A query of more words is a sentence, and is not corrected as a whole. */
const MOST_EDITED_WORDS = 6;
const MOST_SYNONYM_NAMES = 4;

/** The most that the typed words can earn in a field of weight 1. A word that matches nothing counts as a rare one. */
function unitOf({ clauses }: ExpandedTree, terms: readonly Term[], { documentCount }: Vocabulary): number {
  const most = saturate(Number.MAX_SAFE_INTEGER, WEIGHTS.saturation);
  let unit = 0;
  for (let at = 0; at < clauses.length; at++) {
    const { weight, exactWeight, leadWeight, pairWeight } = terms[at];
    const { word, expanded } = clauses[at];
    const earned =
      expanded.size > 0
        ? weight + exactWeight
        : rarity({ documents: 1, occurrences: 1 }, documentCount) * kindWeight(word.role, expanded.meantLength);
    unit += earned * most + leadWeight + pairWeight;
  }
  return unit * scaleOf(0);
}

/** `salt & pepper` and `salt and pepper` are one name. A single letter may be no conjunction, so it is never left out. */
function otherConjunctions({ text, placed }: QueryTree): string[] {
  const words = placed.map((word) => word.text);
  const typed = words.findIndex(
    (word, at) => at > 0 && at < words.length - 1 && word.length > 1 && CONJUNCTIONS.has(word),
  );
  if (typed > 0) return [words.toSpliced(typed, 1).join(' ')];
  const sign = text.includes('&')
    ? placed.findIndex((word, at) => at > 0 && text.slice(placed[at - 1].end, word.start).includes('&'))
    : -1;
  return sign > 0 ? [...CONJUNCTIONS].map((word) => words.toSpliced(sign, 0, word).join(' ')) : [];
}

/** The query with a synonym in place of words that no document has. Elsewhere a name would lift it over the typed words. */
function withSynonyms({ placed, synonyms }: QueryTree, { clauses }: ExpandedTree): string[] {
  return synonyms
    .filter(({ start, end }) => clauses.some(({ word, expanded }) => isWithin(word, start, end) && !expanded.holders))
    .slice(0, MOST_SYNONYM_NAMES)
    .map(({ words, start, end }) =>
      [...placed.filter((word) => word.start < start), ...words, ...placed.filter((word) => word.start >= end)]
        .map((word) => word.text)
        .join(' '),
    );
}

/** Whether no document has some word with the very accents that were typed, or with none if none were. */
function isOtherwiseAccented(expanded: ExpandedTree, { settings }: Vocabulary): boolean {
  // Analyser 1 records no accents.
  if (settings.profile.analyser !== 2) return false;
  return expanded.clauses.some(({ word, expanded: { holders, accentedHolders } }) => {
    return (
      holders > 0 && (accentedHolders >= holders || expanded.absentSpellings.some(({ start }) => start === word.start))
    );
  });
}

/** A name is compared by its letters alone. These levels make up for what else was typed. */
function levelsOf(
  tree: QueryTree,
  expanded: ExpandedTree,
  isOpen: boolean,
  { prefix }: SearchRequest,
  vocabulary: Vocabulary,
): NameLevels {
  const levels = { ...NAME_LEVELS };
  // Where accents tell documents apart, the words' score must decide.
  let accentsMatter = expanded.clauses.some(
    ({ expanded: { holders, accentedHolders } }) => accentedHolders > 0 && accentedHolders < holders,
  );
  for (const { words } of expanded.alternatives.keys()) accentsMatter ||= words[0].role === Role.spelling;
  if (accentsMatter) Object.assign(levels, { start: isOpen ? levels.start : 0, coverageShare: 0 });
  if (isOpen && isOtherwiseAccented(expanded, vocabulary))
    levels.whole = levels.respacedWhole = WEIGHTS.otherwiseAccented;
  // Whoever has typed `react-` is after a longer name than `react`.
  if (prefix && /[-_/]$/.test(tree.text)) levels.whole = levels.respacedWhole = levels.unfinished * WEIGHTS.nearCeiling;
  return levels;
}

function keyOf(text: string, levels: NameLevels, unit: number, isOpen: boolean, respacedShare: number): NameKey {
  return {
    text,
    allowsEdit: false,
    whole: levels.whole * unit,
    respacedWhole: levels.respacedWhole * unit,
    start: levels.start * unit,
    unfinished: isOpen ? levels.unfinished * unit : 0,
    respacedShare,
    coverageShare: levels.coverageShare,
  };
}

export function nameKeysOf(
  tree: QueryTree,
  expanded: ExpandedTree,
  terms: readonly Term[],
  request: SearchRequest,
  vocabulary: Vocabulary,
): NameKey[] {
  const { placed } = tree;
  const { clauses } = expanded;
  if (clauses.length === 0 || placed.length === 0 || placed.length > MAX_NAME_WORDS) return [];
  const isLiteral = tree.phrases.length > 0;
  const forms = request.tolerate.forms && !isLiteral;
  const typos = request.tolerate.typos && !isLiteral;
  const unit = unitOf(expanded, terms, vocabulary);
  const isOpen = clauses[clauses.length - 1].clause.isUnfinished;
  const lacksWord = clauses.some(
    ({ word, expanded }) =>
      word.role === Role.word &&
      !expanded.isKnown &&
      !isListedFunctionWord(word.text) &&
      !tree.synonyms.some(({ start, end }) => isWithin(word, start, end)),
  );
  const text = placed.map((word) => word.text).join(' ');
  // `ther` does not start "the road", unless there is no better reading of it.
  const respacedShare = forms && (lacksWord || placed.length > 1) ? WEIGHTS.respacedStart : 0;
  const levels = levelsOf(tree, expanded, isOpen, request, vocabulary);
  const typed = keyOf(text, forms ? levels : { ...levels, respacedWhole: 0 }, unit, isOpen, respacedShare);
  const keys = [typed];
  for (const other of forms ? otherConjunctions(tree) : [])
    keys.push(keyOf(other, levels, unit * WEIGHTS.nearCeiling, isOpen, 0));
  for (const other of tree.synonyms.length > 0 ? withSynonyms(tree, expanded) : []) {
    const endsAsTyped = other.endsWith(` ${placed[placed.length - 1].text}`);
    keys.push(keyOf(other, { ...levels, respacedWhole: 0 }, unit * WEIGHTS.synonymName, isOpen && endsAsTyped, 0));
  }

  const mayBeMisspelt =
    lacksWord || (isOpen && placed.length > 1) || clauses.some(({ expanded }) => expanded.corrections.length > 0);
  if (!typos || !mayBeMisspelt || placed.length > MOST_EDITED_WORDS || text.length < LEAST_EDITED) return keys;
  if (vocabulary.searcher.hasName({ ...typed, respacedShare: 0 }, request.fields)) return keys;
  // Where every word is known, a document that has them all must stay ahead of a name that is only like them.
  const trust = lacksWord ? WEIGHTS.misspeltName : WEIGHTS.doubtfulName;
  const misspelt = forms ? MISSPELT_NAME_LEVELS : { ...MISSPELT_NAME_LEVELS, respacedWhole: 0 };
  keys.push({ ...keyOf(text, misspelt, unit * trust, isOpen, Number(forms)), allowsEdit: true });
  const meant = placed
    .map((word) => clauses.find((clause) => clause.word === word)?.expanded.meant ?? word.text)
    .join(' ');
  if (meant !== text) keys.push(keyOf(meant, misspelt, unit * WEIGHTS.correctedName, isOpen, 0));
  return keys;
}
