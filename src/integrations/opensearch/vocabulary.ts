import { Reach } from '../../analysis/constants.js';
import { HASHERS } from '../../analysis/crc.js';
import { countFeatures, type FeatureCounts } from '../../analysis/grams.js';
import type { NameKey } from '../../analysis/name-match.js';
import {
  type Answers,
  answerInTwoRounds,
  answersOf,
  type Probe,
  type Questions,
  type Row,
} from '../../engine/lookup.js';
import type { FieldNumbers, FieldWeight } from '../../engine/query.js';
import type { Filter } from '../../query/parse/where.js';
import type { Vocabulary } from '../../query/plan/vocabulary.js';
import type { Searched } from '../../query/request.js';
import type { ReachedWord } from '../../query/words/reached-words.js';
import { Cache } from '../../scheduling/cache.js';
import { RecentlyUsed } from '../../scheduling/recently-used.js';
import type { Settings } from '../../schema/settings.js';
import type { Description } from './catalogue.js';
import type { Cluster } from './cluster.js';
import { allOf, anyOf, filterQuery } from './filter-query.js';
import { nameOf } from './layout.js';
import { nameQueriesOf, type SearchedField } from './name-query.js';
import { reachedWords, reachOf } from './reached-words.js';
import { matchesAny, type Version } from './statistics.js';
import { WordCounts, type WordGroup } from './word-counts.js';
import type { WordList } from './word-list.js';

/** How many scopes keep what they have learnt. */
const MOST_SCOPES = 32;
const NAME_BYTES = 300;

function groupOf(probe: Probe, reached: readonly ReachedWord[]): WordGroup {
  const words = reached.map(({ word }) => word);
  const isUnfinished = reachOf(probe) & Reach.completions && !(probe.reach & Reach.misspelt);
  return {
    words,
    completions: isUnfinished ? words.filter((word) => word !== probe.word && word.startsWith(probe.word)) : [],
  };
}

/** One version of a cluster's words, fetched as queries need them. It answers the lookups that an engine does. */
export class ClusterVocabulary implements Vocabulary {
  readonly cache = new Cache();
  /** By id, the words that have been met so far. */
  private readonly words: string[] = [];
  private readonly ids = new Map<string, number>();
  readonly counts: WordCounts;
  private readonly scopes = new RecentlyUsed<ClusterVocabulary>(MOST_SCOPES, (scope) => scope.close());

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
    return [...this.scopes.values()].reduce((sum, { entryCount }) => sum + entryCount, this.counts.entryCount);
  }

  get size(): number {
    return this.counts.size;
  }

  get documentCount(): number {
    return this.counts.documentCount;
  }

  get totalLength(): number {
    return this.counts.totalLength;
  }

  searched(fields: readonly FieldWeight[]): SearchedField[] {
    return fields.map(({ field, weight }) => ({ number: field, name: nameOf(this.index.fields[field]), weight }));
  }

  get settings(): Settings {
    return this.index.settings;
  }

  textsOf(ids: readonly number[]): string[] {
    return ids.map((id) => this.words[id]);
  }

  countFeatures(text: string): FeatureCounts {
    return countFeatures(this.settings.profile, text);
  }

  /** A search that is under way can still use it. */
  close(): void {
    this.cache.close();
    for (const scope of this.scopes.values()) scope.close();
  }

  async lookUp(cluster: Cluster, { probes, names }: Questions, request: Searched): Promise<Answers> {
    const [hasNames, rows] = await Promise.all([
      Promise.all(names.map((name) => this.hasName(cluster, name, request.fields))),
      answerInTwoRounds(probes, (some) => this.rowsOf(cluster, some, request.fieldNumbers)),
    ]);
    return answersOf(hasNames, rows);
  }

  private async rowsOf(cluster: Cluster, probes: readonly Probe[], fields: FieldNumbers): Promise<Row[][]> {
    const { counts } = this;
    const reached = await reachedWords(cluster, this.wordList, probes, HASHERS[this.settings.profile.hash]);
    await counts.learn(
      cluster,
      probes.map((probe, at) => groupOf(probe, reached[at])),
      fields,
    );
    return reached.map((words) =>
      words.flatMap(({ word, shared, anchors }) => {
        const holders = counts.holders(word, fields);
        return holders > 0 ? { id: this.idOf(word), text: word, shared, anchors, ...counts.of(word), holders } : [];
      }),
    );
  }

  private async hasName(cluster: Cluster, name: NameKey, fields: readonly FieldWeight[]): Promise<boolean> {
    const key = JSON.stringify([name, fields]);
    const known = this.cache.get(key) as boolean | undefined;
    if (known !== undefined) return known;
    const queries = nameQueriesOf(this.index.layout, this.searched(fields)).matching([name]);
    const query = allOf([anyOf(queries), filterQuery(this.scope, this.settings)]);
    const has = queries.length > 0 && (await matchesAny(cluster, this.index, query));
    this.cache.keep(key, has, NAME_BYTES);
    return has;
  }

  private idOf(word: string): number {
    const id = this.ids.get(word) ?? this.words.push(word) - 1;
    this.ids.set(word, id);
    return id;
  }
}
