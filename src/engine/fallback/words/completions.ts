import { fromByteString } from '../../../platform/bytes.js';
import type { Steps } from '../../../scheduling/pacing.js';
import { HEAVY_STEP, inSteps, sortedInSteps } from '../../../scheduling/steps.js';
import type { ListedWord, Masks } from '../../engine.js';
import { isWritten } from './holders.js';
import type { ReachedWord } from './lexicon.js';
import { byWord, type SameWord, type Vocabulary } from './vocabulary.js';

interface Completion {
  readonly word: SameWord;
  readonly documents: number;
}

const isBefore = (a: Completion, b: Completion): boolean =>
  a.documents > b.documents || (a.documents === b.documents && a.word[0].text < b.word[0].text);

/** By their stored counts, which no mask can raise. */
function* commonestFirst(vocabulary: Vocabulary, prefix: string): Steps<Completion[]> {
  const reached: ReachedWord[] = [];
  for (const [list, { words }] of vocabulary.lists.entries()) {
    yield* inSteps(...words.starting(prefix), HEAVY_STEP, (from, to) => {
      for (let ordinal = from; ordinal < to; ordinal++)
        reached.push({ text: words.at(ordinal), list, ordinal, shared: 0, anchors: 0 });
    });
  }
  const words = byWord(reached, vocabulary.lists.length > 1);
  const all: Completion[] = [];
  yield* inSteps(0, words.length, HEAVY_STEP / 8, (from, to) => {
    for (const word of words.slice(from, to)) all.push({ word, documents: vocabulary.statisticsOf(word).documents });
  });
  return yield* sortedInSteps(all, (a, b) => isBefore(all[a], all[b]));
}

function* isWrittenAnywhere(vocabulary: Vocabulary, word: SameWord, live: Masks): Steps<boolean> {
  const places: [number, number][] = [];
  vocabulary.anyPlace(word, (position, ordinal) => void places.push([position, ordinal]));
  for (const [position, ordinal] of places)
    if (yield* isWritten(vocabulary.segments[position], ordinal, live[position])) return true;
  return false;
}

/**
 * The words that start with a byte string and that the most documents under the masks hold. Ties go to the lesser bytes.
 * A word that the live documents have only as an extra word is left out.
 */
export function* commonestCompletions(
  vocabulary: Vocabulary,
  masks: Masks,
  live: Masks,
  prefix: string,
  limit: number,
): Steps<ListedWord[]> {
  const best: Completion[] = [];
  const mayEnter = (completion: Completion): boolean =>
    completion.documents > 0 && limit > 0 && (best.length < limit || isBefore(completion, best[limit - 1]));
  for (const bound of yield* commonestFirst(vocabulary, prefix)) {
    if (!mayEnter(bound)) break;
    const counted = { word: bound.word, documents: vocabulary.countHolders(bound.word, masks, null) };
    yield;
    if (!mayEnter(counted) || !(yield* isWrittenAnywhere(vocabulary, counted.word, live))) continue;
    best.splice(best.findLastIndex((other) => isBefore(other, counted)) + 1, 0, counted);
    best.length = Math.min(best.length, limit);
  }
  return best.map(({ word, documents }) => ({ word: fromByteString(word[0].text), documents }));
}
