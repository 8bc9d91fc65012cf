import { Anchor, Reach } from '../../analysis/constants.js';
import { countFeatures } from '../../analysis/grams.js';
import type { NameKey } from '../../analysis/name-match.js';
import { lengthOf } from '../../analysis/unicode.js';
import type { Expansion, FieldNumbers, FieldWeight, ListedWord } from '../../engine/engine.js';
import type { Vocabulary, WordFinder } from '../../query/expand/vocabulary.js';
import type { Filter } from '../../query/parse/where.js';
import { RecentlyUsed } from '../../scheduling/recently-used.js';
import type { Description } from './catalogue.js';
import type { Cluster, Json } from './cluster.js';
import { allOf, anyOf, filterQuery } from './filter-query.js';
import { nameOf } from './layout.js';
import { nameQueriesOf, type SearchedField } from './name-query.js';
import { nearWords, type Question, type ReachedWord, reachedWords } from './reached-words.js';
import { matchesAny, type Version } from './statistics.js';
import { WordCounts, type WordGroup } from './word-counts.js';
import type { WordList } from './word-list.js';

/** A word that is still unknown passes for one that this many documents hold, so that no correction is sought for it. */
const MANY_HOLDERS = 2 ** 30;

/** How many scopes keep what they have learnt. */
const MOST_SCOPES = 32;

/** What the planner asked of some fields and is not known yet, by the keys of the answers. */
interface OpenWords {
  readonly fields: FieldNumbers;
  readonly reached: Map<string, Question>;
  readonly near: Map<string, Question>;
}

/** What one run of the planner left open. */
interface Round {
  readonly words: Map<string, OpenWords>;
  readonly names: Map<string, Json>;
}

function openIn({ words }: Round, fields: FieldNumbers): OpenWords {
  const open = words.get(String(fields)) ?? { fields, reached: new Map(), near: new Map() };
  words.set(String(fields), open);
  return open;
}

function groupOf([typed, reach]: Question, reached: readonly ReachedWord[]): WordGroup {
  const words = reached.map(({ word }) => word);
  const isUnfinished = reach & Reach.completions && !(reach & Reach.misspelt);
  return { words, completions: isUnfinished ? words.filter((word) => word !== typed && word.startsWith(typed)) : [] };
}

/**
 * One version of a cluster's words, fetched as queries need them. The planner cannot wait for an answer, so it runs
 * on what is known, and again once the cluster has answered what was not, until it asks nothing new.
 */
export class ClusterVocabulary {
  /** By ordinal, the words that have been met so far. */
  readonly words: string[] = [];
  private readonly ordinals = new Map<string, number>();
  private readonly counts: WordCounts;
  private readonly expansions = new Map<string, Expansion>();
  private readonly neighbours = new Map<string, ListedWord[]>();
  private readonly names = new Map<string, boolean>();
  private readonly scopes = new RecentlyUsed<ClusterVocabulary>(MOST_SCOPES);

  constructor(
    readonly index: Description,
    readonly version: Version,
    private readonly wordList: WordList,
    /** If it is set, only the documents that pass hold words and names. */
    readonly scope?: Filter,
    whole?: WordCounts,
  ) {
    this.counts = new WordCounts(index, version, scope && filterQuery(scope, index.settings), whole);
  }

  /** The same version, as a scope sees it. */
  within(scope: Filter): ClusterVocabulary {
    const { scopes } = this;
    const key = JSON.stringify(scope);
    return (
      scopes.get(key) ??
      scopes.add(key, new ClusterVocabulary(this.index, this.version, this.wordList, scope, this.counts))
    );
  }

  /** About how many entries it remembers. */
  get entryCount(): number {
    const own = this.counts.entryCount + this.expansions.size + this.neighbours.size + this.names.size;
    return [...this.scopes.values()].reduce((sum, { entryCount }) => sum + entryCount, own);
  }

  get documentCount(): number {
    return this.counts.documentCount;
  }

  get totalLength(): number {
    return this.counts.totalLength;
  }

  searched(fields: readonly FieldWeight[]): SearchedField[] {
    return fields.map(({ field, weight }) => ({ name: nameOf(this.index.fields[field]), weight }));
  }

  async answer<Result>(cluster: Cluster, plan: (vocabulary: Vocabulary) => Promise<Result>): Promise<Result> {
    for (;;) {
      const round: Round = { words: new Map(), names: new Map() };
      // The planner remembers answers by this object, so a new one makes it forget the stand-ins.
      const result = await plan({
        settings: this.index.settings,
        size: this.version.size,
        documentCount: this.documentCount,
        totalLength: this.totalLength,
        segmentCount: 1,
        cacheShare: 1,
        countFeatures: (text) => countFeatures(this.index.settings.profile, text),
        searcher: this.finderFor(round),
      });
      if (round.words.size + round.names.size === 0) return result;
      await Promise.all([
        ...Array.from(round.words.values(), (open) => this.learnWords(cluster, open)),
        ...Array.from(round.names, async ([key, query]) =>
          this.names.set(key, await matchesAny(cluster, this.index, query)),
        ),
      ]);
    }
  }

  private finderFor(round: Round): WordFinder {
    return {
      expand: (words, reaches, fields) =>
        words.map((word, at) => {
          const reach = reaches[at] === Reach.runs ? Reach.completions : reaches[at];
          const key = `${fields} ${reach} ${word}`;
          if (!this.expansions.has(key)) openIn(round, fields).reached.set(key, [word, reach]);
          return this.expansions.get(key) ?? this.standIn(word, reach);
        }),
      listWords: (word, nearness, _masks, fields) => {
        const key = `${fields} ${nearness} ${word}`;
        if (!this.neighbours.has(key)) openIn(round, fields).near.set(key, [word, nearness]);
        return this.neighbours.get(key) ?? [];
      },
      textsOf: (places) => places.filter((_, at) => at % 2 === 1).map((ordinal) => this.words[ordinal]),
      hasName: (name, fields) => this.hasName(name, fields, round),
    };
  }

  private standIn(word: string, reach: number): Expansion {
    if (reach === Reach.beginnings) return new Uint32Array();
    const length = lengthOf(word);
    return Uint32Array.of(0, this.ordinalOf(word), length, Anchor.start | Anchor.end, length, 1, 1, MANY_HOLDERS, 1);
  }

  private hasName(name: NameKey, fields: readonly FieldWeight[], round: Round): boolean {
    // A key that was made from stand-ins is not worth a search.
    if (round.words.size > 0) return true;
    const key = JSON.stringify([name, fields]);
    const queries = this.names.has(key) ? [] : nameQueriesOf(this.index.layout, this.searched(fields)).matching([name]);
    if (queries.length > 0) round.names.set(key, allOf([anyOf(queries), filterQuery(this.scope, this.index.settings)]));
    return this.names.get(key) ?? false;
  }

  private async learnWords(cluster: Cluster, { fields, reached, near }: OpenWords): Promise<void> {
    const { counts, wordList } = this;
    const [matches, lists] = await Promise.all([
      reachedWords(cluster, wordList, [...reached.values()]),
      nearWords(cluster, wordList, [...near.values()]),
    ]);
    const groups = Array.from(reached.values(), (question, at) => groupOf(question, matches[at]));
    await counts.learn(cluster, [...groups, ...lists.map((words) => ({ words, completions: [] }))], fields);
    for (const [at, key] of [...reached.keys()].entries()) {
      const records = matches[at].flatMap(({ word, shared, anchors, length }) => {
        const { documents, occurrences } = counts.of(word);
        const holders = counts.holders(word, fields);
        if (holders === 0) return [];
        return [0, this.ordinalOf(word), shared, anchors, length, documents, occurrences, holders, 1];
      });
      this.expansions.set(key, new Uint32Array(records));
    }
    for (const [at, key] of [...near.keys()].entries()) {
      const listed = lists[at].map((word) => ({ word, documents: counts.holders(word, fields) }));
      this.neighbours.set(
        key,
        listed.filter(({ documents }) => documents > 0),
      );
    }
  }

  private ordinalOf(word: string): number {
    const ordinal = this.ordinals.get(word) ?? this.words.push(word) - 1;
    this.ordinals.set(word, ordinal);
    return ordinal;
  }
}
