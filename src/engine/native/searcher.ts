import type { NameKey } from '../../analysis/name-match.js';
import { joinViews } from '../../platform/views.js';
import type {
  Bitmap,
  Expansion,
  FieldNumbers,
  FieldWeight,
  ListedWord,
  Masks,
  Matching,
  Ranked,
  Ranking,
  Searcher,
  SegmentRange,
  VectorQueries,
} from '../engine.js';
import type { Addon, Handle, ScanShape } from './addon.js';
import { guarded, guardedLater } from './failures.js';
import { writeMatching, writeRankings } from './plan-writer.js';

/** Splits an array in which each list follows its number of items. */
function split<List extends Float64Array | Uint32Array>(all: List, itemSize: number): List[] {
  const lists: List[] = [];
  for (let at = 0; at < all.length; at += 1 + all[at] * itemSize) {
    lists.push(all.subarray(at + 1, at + 1 + all[at] * itemSize) as List);
  }
  return lists;
}

function listedOf(list: string): ListedWord[] {
  const items = list.split(' ');
  const words: ListedWord[] = [];
  for (let at = 0; at + 1 < items.length; at += 2) words.push({ word: items[at], documents: Number(items[at + 1]) });
  return words;
}

const shapeOf = ({ limit, least, effort }: VectorQueries, threads: number): ScanShape => [
  limit,
  least,
  effort,
  threads,
];

const NO_MATCHES = new Uint32Array();
/** A boost is used again and again, so the addon keeps its copy for as long as the factors live. */
const copiedFactors = new WeakMap<Float32Array, Handle>();

/** Words cross the boundary in one string, with a space after each. No word holds a space. */
export class NativeSearcher implements Searcher {
  constructor(
    private readonly addon: Addon,
    private readonly handle: Handle,
    private readonly quota: Handle,
    private readonly threads: number,
  ) {}

  expand(
    words: readonly string[],
    reaches: readonly number[],
    fields: FieldNumbers,
    { first, end }: SegmentRange,
  ): Expansion[] {
    let request = '';
    for (let i = 0; i < words.length; i++) request += `${String.fromCharCode(48 + reaches[i])}${words[i]} `;
    const records = guarded(() =>
      this.addon.expand(this.handle, request, fields && new Uint8Array(fields), first, end),
    );
    const expansions: Expansion[] = [];
    for (let at = 0; at < records.length; at += 1 + records[at])
      expansions.push(records[at] === 0 ? NO_MATCHES : records.subarray(at + 1, at + 1 + records[at]));
    return expansions;
  }

  textsOf(places: readonly number[]): string[] {
    return guarded(() => this.addon.textsOf(this.handle, new Uint32Array(places))).split(' ', places.length / 2);
  }

  hasName(key: NameKey, fields: readonly FieldWeight[]): boolean {
    const condition = { clauses: [], names: [key], required: [], excluded: [] };
    return guarded(() => this.addon.hasName(this.handle, writeMatching({ condition, fields })));
  }

  listWords(
    word: string,
    nearness: number,
    masks: Masks | null,
    fields: FieldNumbers,
    { first, end }: SegmentRange,
  ): ListedWord[] {
    return listedOf(
      guarded(() =>
        this.addon.listWords(this.handle, word, nearness, masks, fields && new Uint8Array(fields), first, end),
      ),
    );
  }

  async complete(prefix: string, limit: number, masks: Masks | null): Promise<ListedWord[]> {
    const most = Math.min(limit, Number.MAX_SAFE_INTEGER);
    return listedOf(await guardedLater(() => this.addon.complete(this.handle, prefix, most, masks, this.quota)));
  }

  wordsAt(address: number, fields: readonly FieldWeight[]): string[] {
    const numbers = Uint8Array.from(fields, ({ field }) => field);
    return guarded(() => this.addon.wordsAt(this.handle, address, numbers))
      .split(' ')
      .slice(0, -1);
  }

  rankSync(rankings: readonly Ranking[], masks: Masks | null): Ranked[] {
    return split(
      guarded(() => this.addon.rank(this.handle, writeRankings(rankings), masks, null, this.factorsOf(rankings))),
      2,
    );
  }

  async rank(rankings: readonly Ranking[], masks: Masks | null): Promise<Ranked[]> {
    return split(
      await guardedLater(() =>
        this.addon.rank(this.handle, writeRankings(rankings), masks, this.quota, this.factorsOf(rankings)),
      ),
      2,
    );
  }

  nearestSync(queries: VectorQueries, masks: Masks | null): Ranked[] {
    return split(
      guarded(() => this.addon.nearest(this.handle, joinViews(queries.rows), masks, null, ...shapeOf(queries, 1))),
      2,
    );
  }

  async nearest(queries: VectorQueries, masks: Masks | null): Promise<Ranked[]> {
    return split(
      await guardedLater(() =>
        this.addon.nearest(this.handle, joinViews(queries.rows), masks, this.quota, ...shapeOf(queries, this.threads)),
      ),
      2,
    );
  }

  matchSync(matching: Matching, masks: Masks | null): Bitmap[] {
    return split(
      guarded(() => this.addon.match(this.handle, writeMatching(matching), masks, null)),
      1,
    );
  }

  async match(matching: Matching, masks: Masks | null): Promise<Bitmap[]> {
    return split(
      await guardedLater(() => this.addon.match(this.handle, writeMatching(matching), masks, this.quota)),
      1,
    );
  }

  release(): void {
    this.addon.release(this.handle);
  }

  /** In the order in which `writeRankings` numbers them. */
  private factorsOf(rankings: readonly Ranking[]): Handle[] {
    const handles: Handle[] = [];
    for (const { factors = [] } of rankings) {
      for (const ofSegment of factors) {
        const handle = copiedFactors.get(ofSegment) ?? this.addon.createFactors(ofSegment);
        copiedFactors.set(ofSegment, handle);
        handles.push(handle);
      }
    }
    return handles;
  }
}
