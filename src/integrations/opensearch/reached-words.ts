// Which words a query word reaches. The cluster's word list gives the candidates.
import { Reach } from '../../analysis/constants.js';
import type { Hasher } from '../../analysis/crc.js';
import { lengthOf } from '../../analysis/unicode.js';
import { reachesOnlyItself } from '../../analysis/word-match.js';
import type { Probe } from '../../engine/lookup.js';
import { toByteString } from '../../platform/bytes.js';
import { type Candidate, partsOf, type ReachedWord, reachedAmong } from '../../query/words/reached-words.js';
import { mustPause, pause } from '../../scheduling/pacing.js';
import type { Cluster, Json } from './cluster.js';
import { SAME_COPY } from './statistics.js';
import type { WordList } from './word-list.js';

/** A cluster's query names each word, so it gives the words of a run one by one. */
export const reachOf = ({ reach }: Probe): number =>
  reach & Reach.run ? (reach & ~Reach.run) | Reach.completions : reach;

function needsList(probe: Probe): boolean {
  const reach = reachOf(probe);
  return reach !== Reach.parts && (reach >= Reach.misspelt || !reachesOnlyItself(lengthOf(probe.word), reach));
}

async function candidatesOf(cluster: Cluster, list: WordList, queries: Json[]): Promise<Candidate[]> {
  return Array.from(await list.find(cluster, queries, SAME_COPY), (word) => ({ word, bytes: toByteString(word) }));
}

/** For each probe. No document need hold what it gives. */
export async function reachedWords(
  cluster: Cluster,
  list: WordList,
  probes: readonly Probe[],
  hash: Hasher,
): Promise<ReachedWord[][]> {
  const queries = probes.filter(needsList).map((probe) => list.reachedBy(probe.word, reachOf(probe)));
  const candidates = await candidatesOf(cluster, list, queries);
  const reached: ReachedWord[][] = [];
  for (const probe of probes) {
    const [word, reach] = [probe.word, reachOf(probe)];
    reached.push(
      reach === Reach.parts ? partsOf(probe) : reachedAmong(word, reach, needsList(probe) ? candidates : [], hash),
    );
    if (mustPause()) await pause();
  }
  return reached;
}
