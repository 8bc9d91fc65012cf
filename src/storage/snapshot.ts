import type { Analyser } from '../analysis/analyser.js';
import { analyserOf } from '../analysis/analyser.js';
import type { FeatureCounts } from '../analysis/grams.js';
import { emptyBitmap, setBit } from '../engine/bitmap.js';
import type { Bitmap, Engine, Masks, Searcher } from '../engine/engine.js';
import { SEGMENT_CAPACITY } from '../engine/format.js';
import type { WordModel } from '../engine/word-model.js';
import { firstFailing } from '../platform/bisection.js';
import { Cache } from '../scheduling/cache.js';
import type { Steps } from '../scheduling/pacing.js';
import { RecentlyUsed } from '../scheduling/recently-used.js';
import type { Id, Settings } from '../schema/settings.js';
import type { WriteRange } from './commit/manifest.js';
import { idSourceOf } from './records/id-table.js';
import type { Records } from './records/records.js';
import { countLive, isLive, type Segment, type SegmentView } from './segment.js';
import { vectorReader } from './segment-sections.js';
import { listRest, listRestSync } from './words/listing.js';
import { listsOf } from './words/listing-policy.js';
import type { WordList } from './words/word-list.js';

/** How many scopes of one snapshot keep what their searches have learnt. */
const MOST_PARTS = 32;

/** The index at one moment. Its segments stay readable until it is released, whatever is written or merged meanwhile. */
export class Snapshot {
  readonly size: number;
  /** Removed documents count here, as they do in a word's statistics, until a merge drops them. */
  readonly documentCount: number;
  readonly segments: readonly Segment[];
  readonly live: Masks;
  readonly analyser: Analyser;
  readonly cache = new Cache();
  private holders = 1;
  /** By filter. */
  private readonly parts = new RecentlyUsed<Snapshot>(MOST_PARTS, (part) => part.release());
  /** A search that is under way may still use an earlier one. */
  private readonly searchers: Searcher[] = [];
  private lists: WordList[] | undefined;

  constructor(
    readonly engine: Engine,
    readonly settings: Settings,
    /** Paths, by field number. */
    readonly fields: readonly string[],
    readonly views: readonly SegmentView[],
    /** In the snapshot of a scope, that of the whole index. */
    readonly whole?: Snapshot,
  ) {
    this.segments = views.map(({ segment }) => segment.hold());
    this.analyser = analyserOf(settings.profile);
    this.size = countLive(views);
    this.documentCount = views.reduce((sum, { segment }) => sum + segment.count, 0);
    this.live = views.map(({ live }) => live);
  }

  get model(): WordModel | undefined {
    return this.engine.model;
  }

  get totalLength(): number {
    return this.views.reduce((sum, { segment }) => sum + segment.index.totalLength, 0);
  }

  /** It knows no words until `listWords` has been called. */
  get searcher(): Searcher {
    if (this.searchers.length === 0) this.addSearcher(new Map());
    return this.searchers[this.searchers.length - 1];
  }

  /** Gives the searcher its word lists. Undefined if it is done already. */
  listWords(): Promise<void> | undefined {
    if (this.lists) return undefined;
    const { widest } = this;
    const listing = listRest(this.engine, widest.segments);
    if (!listing) return void this.listWordsSync();
    widest.hold();
    return listing.finally(() => widest.release()).then(() => this.listWordsSync());
  }

  listWordsSync(): void {
    if (this.lists) return;
    listRestSync(this.engine, this.widest.segments);
    const lists = listsOf(this.segments);
    this.addSearcher(lists);
    // Ids hold only for these lists, whatever serves the segments later.
    this.lists = Array.from(lists.keys(), (list) => list.hold());
  }

  textsOf(ids: readonly number[]): string[] {
    return this.searcher.textsOf(ids);
  }

  countFeatures(text: string): FeatureCounts {
    return this.engine.countFeatures(text);
  }

  recordsAt(address: number): Records {
    return this.views[Math.floor(address / SEGMENT_CAPACITY)].segment.records;
  }

  idAt(address: number): Id {
    return this.recordsAt(address).id(address % SEGMENT_CAPACITY);
  }

  /** A copy of its row. Call once the segments are built. */
  vectorAt(address: number): Uint8Array | undefined {
    const row = vectorReader(this.segments[Math.floor(address / SEGMENT_CAPACITY)])(address % SEGMENT_CAPACITY);
    return row && new Uint8Array(row);
  }

  writeNumberAt(address: number): number {
    return this.segments[Math.floor(address / SEGMENT_CAPACITY)].writeNumberOf(address % SEGMENT_CAPACITY);
  }

  /** The documents that were written after that one have this address or a greater one. */
  addressAfter(writeNumber: number): number {
    const { segments } = this;
    const position = firstFailing(0, segments.length, (at) => (segments[at].writes as WriteRange)[1] <= writeNumber);
    const segment = segments[position];
    return (
      position * SEGMENT_CAPACITY +
      firstFailing(0, segment?.count ?? 0, (at) => segment.writeNumberOf(at) <= writeNumber)
    );
  }

  /** For each id, the address of its live document, or -1. */
  *addressesOf(ids: readonly Id[]): Steps<number[]> {
    const source = idSourceOf(ids);
    const addresses = ids.map(() => -1);
    for (const [position, view] of this.views.entries()) {
      if (view.segment.unreadIds > 0) yield void view.segment.ids;
      for (let at = 0; at < ids.length; at++) {
        const document = view.segment.ids.find(source.idHashes()[at], source, at);
        if (isLive(view, document)) addresses[at] = position * SEGMENT_CAPACITY + document;
      }
    }
    return addresses;
  }

  masksOf(addresses: Iterable<number>): Bitmap[] {
    const masks = this.views.map(({ segment }) => emptyBitmap(segment.count));
    for (const address of addresses) setBit(masks[Math.floor(address / SEGMENT_CAPACITY)], address % SEGMENT_CAPACITY);
    return masks;
  }

  /** The caller must release it. */
  partNamed(key: string): Snapshot | undefined {
    return this.parts.get(key)?.hold();
  }

  /** Keeps a snapshot of some of these documents, for `partNamed`. The caller must release it. */
  addPart(key: string, views: readonly SegmentView[]): Snapshot {
    return this.parts.add(key, new Snapshot(this.engine, this.settings, this.fields, views, this)).hold();
  }

  hold(): this {
    this.holders++;
    return this;
  }

  release(): void {
    if (--this.holders > 0) return;
    this.cache.close();
    for (const held of [...this.searchers, ...(this.lists ?? [])]) held.release();
    for (const part of this.parts.values()) part.release();
    for (const { segment } of this.views) segment.release();
  }

  /** Lists are made for the whole index, or the segments that a scope lacks would be taken for lost. */
  private get widest(): Snapshot {
    return this.whole && this.whole.holders > 0 ? this.whole.widest : this;
  }

  private addSearcher(lists: Map<WordList, number[]>): void {
    const segments = this.views.map(({ segment, live }) => ({
      index: segment.index,
      live,
      recordPlaces: () => segment.records.places(),
    }));
    const listed = Array.from(lists, ([{ index }, positions]) => ({ list: index, positions }));
    this.searchers.push(this.engine.createSearcher(segments, listed));
  }
}
