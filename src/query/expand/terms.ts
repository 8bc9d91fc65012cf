import { MAX_WORD_LENGTH } from '../../analysis/constants.js';
import { Role } from '../../analysis/text-words.js';
import type { Term } from '../../engine/engine.js';
import type { Found } from './expanded-tree.js';
import { isFunctionWord } from './function-words.js';
import type { Vocabulary } from './vocabulary.js';
import { rarity, WEIGHTS } from './weights.js';
import type { ExpandedWord } from './word-expander.js';

const LENGTH_WEIGHTS = Array.from({ length: MAX_WORD_LENGTH + 1 }, (_, length) => length ** WEIGHTS.lengthPower);

/** What a word weighs for its kind and length, whatever the index holds. */
export function kindWeight(role: number, length: number): number {
  if (role === Role.character) return WEIGHTS.character;
  if (role === Role.span || role === Role.clusters || role === Role.symbol) return 1;
  return (role === Role.joined ? WEIGHTS.joined : 1) * LENGTH_WEIGHTS[length];
}

function weightOf(expanded: ExpandedWord, vocabulary: Vocabulary): number {
  const corrected = expanded.sources.length > 1;
  return (
    rarity(expanded, vocabulary.documentCount) *
    (corrected ? WEIGHTS.typo : 1) *
    (isFunctionWord(expanded.sources[corrected ? 1 : 0].word, vocabulary) ? WEIGHTS.functionWord : 1)
  );
}

// Every query runs this and `expandTree`, so they fill their arrays in loops. `map` makes another kind of array once it is
// optimised, and V8 then compiles all that reads the array again.
export function termsOf(found: readonly Found[], vocabulary: Vocabulary): Term[] {
  const terms: Term[] = [];
  let previous = 0;
  for (const { word, expanded } of found) {
    if (Number.isNaN(expanded.weight)) expanded.weight = expanded.size > 0 ? weightOf(expanded, vocabulary) : 0;
    const weight = expanded.weight * kindWeight(word.role, expanded.meantLength);
    // Characters and clusters have their pairs as words of their own.
    const pairing = word.role === Role.word ? weight : 0;
    terms.push({
      matched: expanded.matched,
      weight: weight * (1 - WEIGHTS.exactShare),
      exactWeight: weight * WEIGHTS.exactShare,
      leadWeight: weight * WEIGHTS.lead,
      pairWeight: WEIGHTS.pair * Math.sqrt(pairing * previous),
    });
    previous = pairing;
  }
  return terms;
}
