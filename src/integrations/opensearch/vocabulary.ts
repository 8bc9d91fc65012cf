import { Anchor } from '../../analysis/constants.js';
import { countFeatures } from '../../analysis/grams.js';
import { nearTest } from '../../analysis/near-words.js';
import { lengthOf } from '../../analysis/unicode.js';
import { isWhole, type Overlap, overlapOf, reachesOnlyItself } from '../../analysis/word-match.js';
import type { Expansion, ListedWord } from '../../engine/engine.js';
import { toByteString } from '../../platform/bytes.js';
import type { Vocabulary } from '../../query/expand/vocabulary.js';
import type { Statistics } from '../../query/expand/weights.js';
import type { Description } from './catalogue.js';
import type { Cluster, Json } from './cluster.js';
import { LENGTH_TOKEN } from './layout.js';
import { countHolders, SAME_COPY, statisticsOf, type Version } from './statistics.js';
import type { WordList } from './word-list.js';

/** Stands in for an answer that is still to come. It is live, so that no correction is sought for it. */
const UNKNOWN: Expansion = { live: true, matches: new Uint32Array() };

interface Candidate {
  readonly word: string;
  readonly bytes: string;
}

interface WordMatch {
  readonly word: string;
  readonly overlap: Overlap;
  readonly isWhole: boolean;
}

/** What the planner asked, by the reach or nearness and then the word. */
type Questions = Map<string, [word: string, kind: number]>;

/**
 * One version of a cluster's words, fetched as queries need them. The planner cannot wait for an answer, so it runs
 * on what is known, and again once the cluster has answered what was not.
 */
export class ClusterVocabulary {
  /** By ordinal, the words that have matched so far. */
  readonly words: string[] = [];
  private readonly ordinals = new Map<string, number>();
  private readonly statistics = new Map<string, Statistics>();
  private readonly expansions = new Map<string, Expansion>();
  private readonly neighbours = new Map<string, ListedWord[]>();

  constructor(
    readonly index: Description,
    readonly version: Version,
    private readonly wordList: WordList,
  ) {}

  /** About how many entries it remembers. */
  get entryCount(): number {
    return this.statistics.size + this.expansions.size + this.neighbours.size;
  }

  get documentCount(): number {
    return this.statistics.get(LENGTH_TOKEN)?.documents ?? 0;
  }

  get totalLength(): number {
    return (this.statistics.get(LENGTH_TOKEN)?.occurrences ?? 0) - this.documentCount;
  }

  async answer<Result>(cluster: Cluster, plan: (vocabulary: Vocabulary) => Promise<Result>): Promise<Result> {
    for (;;) {
      const [reached, near]: Questions[] = [new Map(), new Map()];
      const ask = <Answer>(
        known: Map<string, Answer>,
        open: Questions,
        word: string,
        kind: number,
      ): Answer | undefined => {
        const key = `${kind} ${word}`;
        if (!known.has(key)) open.set(key, [word, kind]);
        return known.get(key);
      };
      const result = await plan({
        settings: this.index.settings,
        documentCount: this.documentCount,
        totalLength: this.totalLength,
        countFeatures: (text) => countFeatures(this.index.settings.profile, text),
        searcher: {
          expand: (words, reaches) =>
            words.map((word, at) => ask(this.expansions, reached, word, reaches[at]) ?? UNKNOWN),
          listWords: (word, nearness) => ask(this.neighbours, near, word, nearness) ?? [],
        },
      });
      if (reached.size + near.size === 0) return result;
      await Promise.all([this.expand(cluster, reached), this.listNear(cluster, near)]);
    }
  }

  private async expand(cluster: Cluster, questions: Questions): Promise<void> {
    const asked = [...questions.values()];
    const isAlone = ([word, reach]: [string, number]): boolean => reachesOnlyItself(lengthOf(word), reach);
    const queries = asked
      .filter((question) => !isAlone(question))
      .map(([word, reach]) => this.wordList.reachedBy(word, reach));
    const candidates = await this.candidates(cluster, queries);
    const matched = asked.map(([word, reach]) => this.matchesOf(word, reach, isAlone([word, reach]) ? [] : candidates));
    await this.learn(
      cluster,
      matched.flat().map(({ word }) => word),
    );
    const held = matched.map((matches) => matches.filter(({ word }) => this.holders(word) > 0));
    const live = await this.areLive(
      cluster,
      held.map((matches) => matches.flatMap(({ word, isWhole }) => (isWhole ? [word] : []))),
    );
    for (const [at, key] of [...questions.keys()].entries()) {
      const matches = held[at].flatMap(({ word, overlap: { shared, anchors, length } }) => {
        const { documents, occurrences } = this.statistics.get(word) as Statistics;
        return [0, this.ordinalOf(word), shared, anchors, length, documents, occurrences];
      });
      this.expansions.set(key, { live: live[at], matches: new Uint32Array(matches) });
    }
  }

  /** The candidates were found for several words together, so each is tested as a segment's word list would. */
  private matchesOf(word: string, reach: number, candidates: readonly Candidate[]): WordMatch[] {
    const bytes = toByteString(word);
    // Any match holds the word's first three bytes, which rules out most candidates cheaply.
    const others = candidates.filter((other) => other.word !== word && other.bytes.includes(bytes.slice(0, 3)));
    return [{ word, bytes }, ...others].flatMap((other) => {
      const overlap = overlapOf(bytes, other.bytes, reach);
      const isFound = overlap && (overlap.anchors & Anchor.start || this.wordList.keyed(other.word).isFiled);
      return isFound ? [{ word: other.word, overlap, isWhole: isWhole(overlap, lengthOf(word), reach) }] : [];
    });
  }

  private async listNear(cluster: Cluster, questions: Questions): Promise<void> {
    const asked = [...questions.values()];
    const candidates = await this.candidates(
      cluster,
      asked.map(([word, nearness]) => this.wordList.near(word, nearness)),
    );
    const lists = asked.map(([word, nearness]) => {
      const isNear = nearTest(this.wordList.keyed(word), nearness);
      return candidates.filter(({ bytes }) => isNear(bytes)).map((near) => near.word);
    });
    await this.learn(cluster, lists.flat());
    const held = [...new Set(lists.flat())].filter((word) => this.holders(word) > 0);
    const counts =
      this.removedCount === 0
        ? held.map((word) => this.holders(word))
        : await countHolders(
            cluster,
            this.index,
            held.map((word) => [word]),
          );
    const live = new Map(held.map((word, at) => [word, counts[at]]));
    for (const [at, key] of [...questions.keys()].entries()) {
      const listed = lists[at].map((word) => ({ word, documents: live.get(word) ?? 0 }));
      this.neighbours.set(
        key,
        listed.filter(({ documents }) => documents > 0),
      );
    }
  }

  private async candidates(cluster: Cluster, queries: Json[]): Promise<Candidate[]> {
    return Array.from(await this.wordList.find(cluster, queries, SAME_COPY), (word) => ({
      word,
      bytes: toByteString(word),
    }));
  }

  private async learn(cluster: Cluster, words: readonly string[]): Promise<void> {
    if (words.length === 0) return;
    const missing = [...new Set([LENGTH_TOKEN, ...words])].filter((word) => !this.statistics.has(word));
    for (const [word, statistics] of await statisticsOf(cluster, this.index, missing))
      this.statistics.set(word, statistics);
  }

  /** A word in more documents than have been removed must be in a live one, and needs no search. */
  private async areLive(cluster: Cluster, groups: string[][]): Promise<boolean[]> {
    const isCertain = (group: string[]): boolean => group.some((word) => this.holders(word) > this.removedCount);
    const doubtful = groups.filter((group) => group.length > 0 && !isCertain(group));
    const counts = await countHolders(cluster, this.index, doubtful);
    return groups.map((group) => (doubtful.includes(group) ? counts[doubtful.indexOf(group)] > 0 : group.length > 0));
  }

  private get removedCount(): number {
    return Math.max(0, this.documentCount - this.version.size);
  }

  private holders(word: string): number {
    return this.statistics.get(word)?.documents ?? 0;
  }

  private ordinalOf(word: string): number {
    const ordinal = this.ordinals.get(word) ?? this.words.push(word) - 1;
    this.ordinals.set(word, ordinal);
    return ordinal;
  }
}
