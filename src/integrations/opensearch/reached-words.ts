// Which words a query word reaches. The cluster's word list gives candidates, and each is tested as a segment would.
import { Anchor, Reach } from '../../analysis/constants.js';
import { Letters, type NameKey, nameWorth } from '../../analysis/name-match.js';
import { nearTest } from '../../analysis/near-words.js';
import { lengthOf } from '../../analysis/unicode.js';
import { type Overlap, overlapOf, reachesOnlyItself } from '../../analysis/word-match.js';
import { toByteString } from '../../platform/bytes.js';
import { mustPause, pause } from '../../scheduling/pacing.js';
import type { Cluster, Json } from './cluster.js';
import { SAME_COPY } from './statistics.js';
import type { WordList } from './word-list.js';

/** A word, with its reach or its nearness. */
export type Question = readonly [word: string, kind: number];

export interface ReachedWord extends Overlap {
  readonly word: string;
}

interface Candidate {
  readonly word: string;
  readonly bytes: string;
}

const needsList = ([word, reach]: Question): boolean =>
  reach !== Reach.beginnings && ((reach & Reach.misspelt) > 0 || !reachesOnlyItself(lengthOf(word), reach));

const walkedTo = (word: string, isEqual: boolean): ReachedWord => ({
  word,
  shared: 0,
  anchors: Anchor.start | (isEqual ? Anchor.end : 0),
  length: lengthOf(word),
});

function beginningsOf(word: string): ReachedWord[] {
  return [...word].map((_, at, points) => walkedTo(points.slice(0, at + 1).join(''), at === points.length - 1));
}

/** A word is misspelt in the ways that a name of one word is. */
function misspeltAs(text: string, reach: number, candidates: readonly Candidate[]): ReachedWord[] {
  const levels = { whole: 1, respacedWhole: 1, start: 0, unfinished: 0, respacedShare: 1, coverageShare: 0 };
  const whole: NameKey = { text, allowsEdit: true, ...levels };
  const open = { ...whole, unfinished: reach & Reach.completions ? 1 : 0 };
  const typed = new Letters([text]);
  return candidates.flatMap(({ word }) => {
    const letters = new Letters([word]);
    return nameWorth(open, typed, letters) > 0 ? [walkedTo(word, nameWorth(whole, typed, letters) > 0)] : [];
  });
}

function overlapping([word, reach]: Question, candidates: readonly Candidate[], list: WordList): ReachedWord[] {
  const bytes = toByteString(word);
  // Any match holds the word's first three bytes, which rules out most candidates cheaply.
  const others = candidates.filter((other) => other.word !== word && other.bytes.includes(bytes.slice(0, 3)));
  return [{ word, bytes }, ...others].flatMap((other) => {
    const overlap = overlapOf(bytes, other.bytes, reach);
    const isFound = overlap && (overlap.anchors & Anchor.start || list.keyed(other.word).isFiled);
    return isFound ? [{ word: other.word, ...overlap }] : [];
  });
}

async function candidatesOf(cluster: Cluster, list: WordList, queries: Json[]): Promise<Candidate[]> {
  return Array.from(await list.find(cluster, queries, SAME_COPY), (word) => ({ word, bytes: toByteString(word) }));
}

/** For each word and reach. No document need hold what it gives. */
export async function reachedWords(
  cluster: Cluster,
  list: WordList,
  questions: readonly Question[],
): Promise<ReachedWord[][]> {
  const queries = questions.filter(needsList).map(([word, reach]) => list.reachedBy(word, reach));
  const candidates = await candidatesOf(cluster, list, queries);
  const reached: ReachedWord[][] = [];
  for (const question of questions) {
    const [word, reach] = question;
    if (reach === Reach.beginnings) reached.push(beginningsOf(word));
    else if (reach & Reach.misspelt) reached.push(misspeltAs(word, reach, candidates));
    else reached.push(overlapping(question, needsList(question) ? candidates : [], list));
    if (mustPause()) await pause();
  }
  return reached;
}

/** For each word and nearness. */
export async function nearWords(cluster: Cluster, list: WordList, questions: readonly Question[]): Promise<string[][]> {
  const queries = questions.map(([word, nearness]) => list.near(word, nearness));
  const candidates = await candidatesOf(cluster, list, queries);
  return questions.map(([word, nearness]) => {
    const isNear = nearTest(list.keyed(word), nearness);
    return candidates.filter(({ bytes }) => isNear(bytes)).map((near) => near.word);
  });
}
