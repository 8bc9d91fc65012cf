import { toByteString } from '../../../platform/bytes.js';
import type { Steps } from '../../../scheduling/pacing.js';
import { HEAVY_STEP } from '../../../scheduling/steps.js';
import { COMMON_COMPLETIONS, FULL_SIMILARITY } from '../../format.js';
import type { Term } from '../../query.js';
import { accumulate } from '../segment/numbers.js';
import type { Vocabulary } from '../words/vocabulary.js';

/** What one segment has of a term. */
export class PlacedTerm {
  /** The most similar first. */
  readonly ordinals: number[] = [];
  readonly similarities: number[] = [];
  /** The ordinals of its completions. */
  first = 0;
  end = 0;
  /** About how many postings it has here. It is 0 if the segment lacks it. */
  documents = 0;
  /** Whether so many documents have a completion that reading them all would take longer than it saves. */
  completesEverywhere = false;
}

const ABSENT = new PlacedTerm();
const starts = new Uint32Array(FULL_SIMILARITY + 2);

/** Their positions, with the most similar first. */
function bySimilarity(similarities: readonly number[]): number[] {
  if (similarities.length === 1) return [0];
  starts.fill(0);
  for (let at = 0; at < similarities.length; at++) starts[FULL_SIMILARITY + 1 - similarities[at]]++;
  accumulate(starts);
  const order = similarities.slice();
  for (let at = 0; at < similarities.length; at++) order[starts[FULL_SIMILARITY - similarities[at]]++] = at;
  return order;
}

/** For each segment, one for each term. */
export function* placeTerms(vocabulary: Vocabulary, terms: readonly Term[]): Steps<PlacedTerm[][]> {
  const { segments } = vocabulary;
  const documentCount = segments.reduce((sum, segment) => sum + segment.documentCount, 0);
  const bySegment = segments.map(() => new Array<PlacedTerm>(terms.length).fill(ABSENT));
  let [term, similarity, work] = [0, 0, 0];
  const placedIn = (position: number): PlacedTerm => {
    if (bySegment[position][term] !== ABSENT) return bySegment[position][term];
    const placed = new PlacedTerm();
    placed.documents =
      1 + Math.floor((terms[term].matched.postings * segments[position].documentCount) / documentCount);
    bySegment[position][term] = placed;
    return placed;
  };
  const place = (position: number, ordinal: number): undefined => {
    const placed = placedIn(position);
    placed.ordinals.push(ordinal);
    placed.similarities.push(similarity);
    work++;
  };
  for (; term < bySegment[0]?.length; term++) {
    const { ids, similarities, completions } = terms[term].matched;
    const order = bySimilarity(similarities);
    for (let at = 0; at < order.length; at++) {
      similarity = similarities[order[at]];
      vocabulary.forEachPlace(ids[order[at]], place);
      if (work < 4 * HEAVY_STEP) continue;
      work = 0;
      yield;
    }
    for (let position = 0; completions && position < segments.length; position++) {
      const [first, end] = segments[position].words.longerThan(toByteString(completions.start));
      const completesEverywhere = completions.documents * COMMON_COMPLETIONS >= documentCount;
      if (first < end) Object.assign(placedIn(position), { first, end, completesEverywhere });
    }
  }
  return bySegment;
}
