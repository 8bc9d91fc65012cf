import type { FieldNumbers } from '../../engine/query.js';
import type { Description } from './catalogue.js';
import type { Cluster, Json } from './cluster.js';
import { allOf } from './filter-query.js';
import { LENGTH_TOKEN, nameOf } from './layout.js';
import { countHolders, holdingAny, matchesAny, type Statistics, statisticsOf, type Version } from './statistics.js';

/** Counting a word's live holders reads its postings, so only this many of the words that one query word reaches are counted. */
const MOST_COUNTED = 256;
/** The planner treats all words alike that are in more documents than this. */
const COMMON = 1000;
const NOWHERE: Statistics = { documents: 0, occurrences: 0 };

const keyOf = (word: string, fields: FieldNumbers): string => `${fields} ${word}`;

/** What one query word reaches. */
export interface WordGroup {
  /** The word itself comes first, if it is among them. */
  readonly words: readonly string[];
  /** Those of them that it only starts, if it is unfinished. */
  readonly completions: readonly string[];
}

/** How often words occur in one version of an index, as far as that has been asked. */
export class WordCounts {
  private readonly statistics: Map<string, Statistics>;
  private readonly counted = new Map<string, number>();

  constructor(
    private readonly index: Description,
    private readonly version: Version,
    /** What a document must pass to count as a holder. */
    private readonly scope?: Json,
    /** The counts of the whole index, whose statistics a scope shares. */
    whole?: WordCounts,
  ) {
    this.statistics = whole?.statistics ?? new Map();
  }

  get entryCount(): number {
    return (this.scope ? 0 : this.statistics.size) + this.counted.size;
  }

  get size(): number {
    return this.version.size;
  }

  get documentCount(): number {
    return this.of(LENGTH_TOKEN).documents;
  }

  get totalLength(): number {
    return this.of(LENGTH_TOKEN).occurrences - this.documentCount;
  }

  /** In all fields, and in removed documents too. */
  of(word: string): Statistics {
    return this.statistics.get(word) ?? NOWHERE;
  }

  /** How many live documents hold the word in the fields. Where that was not counted, its statistics stand in. */
  holders(word: string, fields: FieldNumbers): number {
    return this.counted.get(keyOf(word, fields)) ?? this.of(word).documents;
  }

  async learn(cluster: Cluster, groups: readonly WordGroup[], fields: FieldNumbers): Promise<void> {
    const reached = groups.flatMap(({ words }) => words);
    const missing = [...new Set([LENGTH_TOKEN, ...reached])].filter((word) => !this.statistics.has(word));
    for (const [word, statistics] of await statisticsOf(cluster, this.index, missing))
      this.statistics.set(word, statistics);

    const searched = fields?.map((field) => `value.${nameOf(this.index.fields[field])}`) ?? ['words'];
    const isUncounted = (word: string): boolean =>
      this.of(word).documents > 0 && !this.counted.has(keyOf(word, fields));
    const doubtful = groups.flatMap((group) => (this.scope ? this.tellingOf(group) : this.doubtfulOf(group, fields)));
    const uncounted = [...new Set(doubtful)].filter(isUncounted);
    for (let first = 0; first < uncounted.length; first += MOST_COUNTED) {
      const words = uncounted.slice(first, first + MOST_COUNTED);
      for (const [at, count] of (await countHolders(cluster, this.index, words, searched, this.scope)).entries())
        this.counted.set(keyOf(words[at], fields), count);
    }
    if (!this.scope) return;
    // Of the other completions, all that matters is whether the scope has any.
    for (const { completions } of groups) {
      const rest = completions.filter(isUncounted);
      if (rest.length === 0 || (await matchesAny(cluster, this.index, allOf([holdingAny(rest, searched), this.scope]))))
        continue;
      for (const word of rest) this.counted.set(keyOf(word, fields), 0);
    }
  }

  private commonestFirst(words: readonly string[]): string[] {
    return words.toSorted((a, b) => this.of(b).documents - this.of(a).documents);
  }

  /** In a scope, no statistics can stand in for a count. Only a word's rarer completions are left out. */
  private tellingOf({ words, completions }: WordGroup): string[] {
    const rarer = new Set(this.commonestFirst(completions).slice(MOST_COUNTED));
    return words.filter((word) => !rarer.has(word));
  }

  /** The words whose statistics may mislead: the first, and the commonest of the others. */
  private doubtfulOf({ words }: WordGroup, fields: FieldNumbers): string[] {
    const removed = this.documentCount - this.version.size;
    if (!fields && removed <= 0) return [];
    const most = fields ? Number.POSITIVE_INFINITY : removed + COMMON;
    const documents = (word: string): number => this.of(word).documents;
    const ordered = [...words.slice(0, 1), ...this.commonestFirst(words.slice(1))];
    return ordered.filter((word) => documents(word) > 0 && documents(word) <= most).slice(0, MOST_COUNTED);
  }
}
