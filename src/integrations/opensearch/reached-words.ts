// Which words a query word reaches. The cluster's word list gives candidates, and each is tested as a segment would.
import { Anchor, Reach } from '../../analysis/constants.js';
import { Letters, type NameKey, nameWorth } from '../../analysis/name-match.js';
import { nearTest } from '../../analysis/near-words.js';
import { lengthOf } from '../../analysis/unicode.js';
import { type Overlap, overlapOf, reachesOnlyItself } from '../../analysis/word-match.js';
import type { Probe } from '../../engine/lookup.js';
import { toByteString } from '../../platform/bytes.js';
import { mustPause, pause } from '../../scheduling/pacing.js';
import type { Cluster, Json } from './cluster.js';
import { SAME_COPY } from './statistics.js';
import type { WordList } from './word-list.js';

export interface ReachedWord extends Overlap {
  readonly word: string;
}

interface Candidate {
  readonly word: string;
  readonly bytes: string;
}

/** A cluster's query names each word, so it gives the words of a run one by one. */
export const reachOf = ({ reach }: Probe): number =>
  reach & Reach.run ? (reach & ~Reach.run) | Reach.completions : reach;

function needsList(probe: Probe): boolean {
  const reach = reachOf(probe);
  return reach !== Reach.parts && (reach >= Reach.misspelt || !reachesOnlyItself(lengthOf(probe.word), reach));
}

const walkedTo = (word: string, isEqual: boolean, shared = 0): ReachedWord => ({
  word,
  shared,
  anchors: Anchor.start | (isEqual ? Anchor.end : 0),
});

/** Every stretch of the word that some split could have. */
function partsOf({ word, shortestPart, mostParts }: Probe): ReachedWord[] {
  const points = [...word];
  const parts: ReachedWord[] = [];
  const isEdge = (at: number): boolean => at === 0 || at === points.length;
  const cuts = [...points.keys(), points.length].filter(
    (at) => isEdge(at) || Math.min(at, points.length - at) >= shortestPart,
  );
  for (const start of cuts) {
    for (const end of cuts.filter((at) => at - start >= shortestPart && at - start < points.length))
      if (mostParts > 2 || isEdge(start) || isEdge(end))
        parts.push(walkedTo(points.slice(start, end).join(''), true, start));
  }
  return parts;
}

/** A word is misspelt in the ways that a name of one word is. */
function misspeltAs(text: string, reach: number, candidates: readonly Candidate[]): ReachedWord[] {
  const levels = { whole: 1, respacedWhole: 1, start: 0, unfinished: 0, respacedShare: 1, coverageShare: 0 };
  const whole: NameKey = { text, allowsEdit: true, fields: null, ...levels };
  const open = { ...whole, unfinished: reach & Reach.completions ? 1 : 0 };
  const typed = new Letters([text]);
  return candidates.flatMap(({ word }) => {
    const letters = new Letters([word]);
    return nameWorth(open, typed, letters) > 0 ? [walkedTo(word, nameWorth(whole, typed, letters) > 0)] : [];
  });
}

function overlapping(word: string, reach: number, candidates: readonly Candidate[], list: WordList): ReachedWord[] {
  const bytes = toByteString(word);
  // Any match holds the word's first three bytes, which rules out most candidates cheaply.
  const others = candidates.filter((other) => other.word !== word && other.bytes.includes(bytes.slice(0, 3)));
  return [{ word, bytes }, ...others].flatMap((other) => {
    const overlap = overlapOf(bytes, other.bytes, reach);
    const isFound = overlap && (overlap.anchors & Anchor.start || list.keyed(other.word).isFiled);
    return isFound ? [{ word: other.word, ...overlap }] : [];
  });
}

const holding = (text: string, candidates: readonly Candidate[]): ReachedWord[] =>
  candidates.flatMap(({ word }) => (word.includes(text, 1) ? { word, shared: lengthOf(text), anchors: 0 } : []));

async function candidatesOf(cluster: Cluster, list: WordList, queries: Json[]): Promise<Candidate[]> {
  return Array.from(await list.find(cluster, queries, SAME_COPY), (word) => ({ word, bytes: toByteString(word) }));
}

/** For each probe. No document need hold what it gives. */
export async function reachedWords(
  cluster: Cluster,
  list: WordList,
  probes: readonly Probe[],
): Promise<ReachedWord[][]> {
  const queries = probes.filter(needsList).map((probe) => list.reachedBy(probe.word, reachOf(probe)));
  const candidates = await candidatesOf(cluster, list, queries);
  const reached: ReachedWord[][] = [];
  for (const probe of probes) {
    const [word, reach] = [probe.word, reachOf(probe)];
    if (reach === Reach.parts) reached.push(partsOf(probe));
    else if (reach === Reach.anywhere) reached.push(holding(word, candidates));
    else if (reach & Reach.misspelt) reached.push(misspeltAs(word, reach, candidates));
    else if (reach < Reach.oneEdit) reached.push(overlapping(word, reach, needsList(probe) ? candidates : [], list));
    else {
      const isNear = nearTest(list.keyed(word), reach);
      reached.push(candidates.filter(({ bytes }) => isNear(bytes)).map((near) => walkedTo(near.word, true)));
    }
    if (mustPause()) await pause();
  }
  return reached;
}
