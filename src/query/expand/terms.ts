import { MAX_WORD_LENGTH } from '../../analysis/constants.js';
import type { Word } from '../../analysis/text-words.js';
import { Role } from '../../analysis/text-words.js';
import type { FieldWeight, Term } from '../../engine/engine.js';
import { saturate } from '../../engine/scoring.js';
import type { Alternative } from '../parse/query-tree.js';
import type { ExpandedWord } from './expand-word.js';
import type { ExpandedTree, Found } from './expanded-tree.js';
import { isFunctionWord } from './function-words.js';
import type { Vocabulary } from './vocabulary.js';
import { rarity, WEIGHTS } from './weights.js';

const LENGTH_WEIGHTS = Array.from({ length: MAX_WORD_LENGTH + 1 }, (_, length) => length ** WEIGHTS.lengthPower);

/** A longer run of characters is a sentence, which no document is likely to hold whole. */
const [SHORTEST_RUN, LONGEST_RUN] = [3, 8];

/** What a word weighs for its kind and length, whatever the index holds. */
export function kindWeight(role: number, length: number): number {
  if (role === Role.character) return WEIGHTS.character;
  if (role === Role.span || role === Role.clusters || role === Role.symbol || role === Role.spelling) return 1;
  return LENGTH_WEIGHTS[length];
}

function weightOf({ word, expanded }: Found, vocabulary: Vocabulary): number {
  if (Number.isNaN(expanded.weight)) {
    const typo = expanded.isKnown || expanded.corrections.length === 0 ? 1 : WEIGHTS.typo;
    const filler = isFunctionWord(expanded.meant, vocabulary) ? WEIGHTS.functionWord : 1;
    expanded.weight = expanded.size > 0 ? rarity(expanded, vocabulary.documentCount) * typo * filler : 0;
  }
  return expanded.weight * kindWeight(word.role, expanded.meantLength);
}

function termOf(
  { matched, holders }: ExpandedWord,
  weight: number,
  pairWeight: number,
  phraseLength: number,
  ignoresExtras = false,
): Term {
  return {
    matched,
    weight: weight * (1 - WEIGHTS.exactShare),
    exactWeight: weight * WEIGHTS.exactShare,
    leadWeight: weight * WEIGHTS.lead,
    pairWeight,
    phraseLength,
    prefersExact: holders > 0,
    ignoresExtras,
  };
}

const continuesRun = (before: Word | undefined, word: Word | undefined): boolean =>
  before?.role === Role.character && word?.role === Role.character && before.end === word.start;

// Every query runs these and `expandTree`, so they fill their arrays in loops. `map` makes another kind of array once it is
// optimised, and V8 then compiles all that reads the array again.
function addTyped(clauses: readonly Found[], vocabulary: Vocabulary, terms: Term[]): void {
  let [previous, runLength, runWeight] = [0, 0, 0];
  for (let at = 0; at < clauses.length; at++) {
    const { word, expanded } = clauses[at];
    const weight = weightOf(clauses[at], vocabulary);
    // Characters and clusters have their pairs as words of their own.
    const pairing = word.role === Role.word ? weight : 0;
    const isInRun = at > 0 && continuesRun(clauses[at - 1].word, word);
    runLength = isInRun ? runLength + 1 : 1;
    runWeight = isInRun ? runWeight + weight : weight;
    if (runLength >= SHORTEST_RUN && runLength <= LONGEST_RUN && !continuesRun(word, clauses[at + 1]?.word))
      terms.push(termOf(expanded, weight, WEIGHTS.wholeRun * runWeight, runLength));
    else terms.push(termOf(expanded, weight, WEIGHTS.pair * Math.sqrt(pairing * previous), 2));
    previous = pairing;
  }
}

/** Several words earn nothing apart, and the weight once where they stand together. */
function addWords(words: readonly Found[], weight: number, { isSpaced }: Alternative, terms: Term[]): void {
  if (words.length === 1) {
    terms.push(termOf(words[0].expanded, weight, 0, 2, isSpaced));
    return;
  }
  const together = weight * saturate(1, WEIGHTS.saturation);
  for (const found of words) terms.push(termOf(found.expanded, 0, found === words.at(-1) ? together : 0, words.length));
}

/** Several words weigh what one word of their length would, if it were as rare as the rarest. */
function addAlternative(
  alternative: Alternative,
  words: readonly Found[],
  vocabulary: Vocabulary,
  terms: Term[],
): void {
  const share = alternative.weight;
  if (words.length === 1) {
    addWords(words, share * weightOf(words[0], vocabulary), alternative, terms);
    return;
  }
  const rarest = Math.max(...words.map(({ expanded }) => rarity(expanded, vocabulary.documentCount)));
  const length = words.reduce((sum, { expanded }) => sum + expanded.meantLength, 0);
  addWords(words, share * rarest * kindWeight(Role.word, Math.min(length, MAX_WORD_LENGTH)), alternative, terms);
}

/**
 * A synonym weighs a share of the words that it stands for, however rare it is. It counts in the heaviest field as they
 * would in the lightest, so that no weight lifts it over them. Where the index lacks those, it weighs what it would if typed.
 */
function addSynonym(
  alternative: Alternative,
  words: readonly Found[],
  { clauses }: ExpandedTree,
  fields: readonly FieldWeight[],
  vocabulary: Vocabulary,
  terms: Term[],
): void {
  const typed = [...clauses.keys()].filter((at) => clauses[at].alternatives.includes(alternative));
  if (fields.length === 0 || typed.some((at) => clauses[at].expanded.holders === 0)) {
    addAlternative({ ...alternative, weight: WEIGHTS.split }, words, vocabulary, terms);
    return;
  }
  let worth = 0;
  for (const at of typed)
    worth += terms[at].weight + terms[at].exactWeight + (at > typed[0] ? terms[at].pairWeight : 0);
  const weights = fields.map(({ weight }) => weight);
  addWords(words, (alternative.weight * worth * Math.min(...weights)) / Math.max(...weights), alternative, terms);
}

/** Function words often make a rare word by chance, as `be or` does. Such a word weighs no more than they do. */
function addJoined(
  alternative: Alternative,
  words: readonly Found[],
  { clauses }: ExpandedTree,
  vocabulary: Vocabulary,
  terms: Term[],
): void {
  let most = 0;
  for (const typed of clauses) {
    if (!typed.alternatives.includes(alternative)) continue;
    most += isFunctionWord(typed.word.text, vocabulary) ? weightOf(typed, vocabulary) : Number.POSITIVE_INFINITY;
  }
  const own = weightOf(words[0], vocabulary);
  // `most` is 0 where the index has the words only joined.
  addWords(words, alternative.weight * (most > 0 ? Math.min(own, most) : own), alternative, terms);
}

/** The terms of the typed words, and then those of the alternatives that score. */
export function termsOf(tree: ExpandedTree, fields: readonly FieldWeight[], vocabulary: Vocabulary): Term[] {
  const terms: Term[] = [];
  addTyped(tree.clauses, vocabulary, terms);
  for (const [alternative, words] of tree.alternatives) {
    if (alternative.isSynonym) addSynonym(alternative, words, tree, fields, vocabulary, terms);
    else if (alternative.isSpaced) addJoined(alternative, words, tree, vocabulary, terms);
    else if (alternative.weight > 0) addAlternative(alternative, words, vocabulary, terms);
  }
  return terms;
}
