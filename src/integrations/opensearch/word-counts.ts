import type { FieldNumbers } from '../../engine/engine.js';
import type { Statistics } from '../../query/expand/weights.js';
import type { Description } from './catalogue.js';
import type { Cluster } from './cluster.js';
import { LENGTH_TOKEN, nameOf } from './layout.js';
import { countHolders, statisticsOf, type Version } from './statistics.js';

/** Counting a word's live holders reads its postings, so only this many of the words that one query word reaches are counted. */
const MOST_COUNTED = 256;
/** The planner treats all words alike that are in more documents than this. */
const COMMON = 1000;
const NOWHERE: Statistics = { documents: 0, occurrences: 0 };

const keyOf = (word: string, fields: FieldNumbers): string => `${fields} ${word}`;

/** How often words occur in one version of an index, as far as that has been asked. */
export class WordCounts {
  private readonly statistics = new Map<string, Statistics>();
  private readonly counted = new Map<string, number>();

  constructor(
    private readonly index: Description,
    private readonly version: Version,
  ) {}

  get entryCount(): number {
    return this.statistics.size + this.counted.size;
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

  /** Each group is what one query word reaches, starting with the word itself if it does. */
  async learn(cluster: Cluster, groups: readonly string[][], fields: FieldNumbers): Promise<void> {
    const missing = [...new Set([LENGTH_TOKEN, ...groups.flat()])].filter((word) => !this.statistics.has(word));
    for (const [word, statistics] of await statisticsOf(cluster, this.index, missing))
      this.statistics.set(word, statistics);

    const doubtful = [...new Set(groups.flatMap((group) => this.doubtfulOf(group, fields)))];
    const uncounted = doubtful.filter((word) => !this.counted.has(keyOf(word, fields)));
    const searched = fields?.map((field) => `value.${nameOf(this.index.fields[field])}`) ?? ['words'];
    for (let first = 0; first < uncounted.length; first += MOST_COUNTED) {
      const words = uncounted.slice(first, first + MOST_COUNTED);
      for (const [at, count] of (await countHolders(cluster, this.index, words, searched)).entries())
        this.counted.set(keyOf(words[at], fields), count);
    }
  }

  /** The words whose statistics may mislead: the first, and the commonest of the others. */
  private doubtfulOf(group: readonly string[], fields: FieldNumbers): string[] {
    const removed = this.documentCount - this.version.size;
    if (!fields && removed <= 0) return [];
    const most = fields ? Number.POSITIVE_INFINITY : removed + COMMON;
    const documents = (word: string): number => this.of(word).documents;
    const ordered = [...group.slice(0, 1), ...group.slice(1).sort((a, b) => documents(b) - documents(a))];
    return ordered.filter((word) => documents(word) > 0 && documents(word) <= most).slice(0, MOST_COUNTED);
  }
}
