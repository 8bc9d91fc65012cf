import { clearBit, countBits, fullBitmap, hasBit, listBits } from '../engine/bitmap.js';
import type { Bitmap, SegmentIndex } from '../engine/engine.js';
import { firstFailing } from '../platform/bisection.js';
import { awaitedLater } from '../scheduling/awaited-later.js';
import { NEWEST_FORMAT, type SegmentEntry, type WriteRange } from './commit/manifest.js';
import { IdTable } from './records/id-table.js';
import type { MemoryRecords, Records } from './records/records.js';
import type { WordList } from './words/word-list.js';

/** The most text, ids and values that one segment may hold, in UTF-16 units. It bounds a build's memory. */
export const MAX_CHARACTERS = 40 * 2 ** 20;
/** Likewise for its stored documents, which wait in memory, compressed, until it has a file. */
export const MAX_STORED_BYTES = 128 * 2 ** 20;

/** A segment's file, open for reading. */
export interface SegmentFile {
  readonly entry: SegmentEntry;
  readonly index: SegmentIndex;
  readonly records: Records;
  close(): void;
}

/** An index that the engine is still building. */
export interface Build {
  readonly finished: Promise<SegmentIndex>;
  /** The same index, at the price of holding the event loop. */
  finishSync(): SegmentIndex;
}

/**
 * Up to 65,536 documents that were written together: the engine's index of them, and their records. It starts in memory,
 * and may move to a file with the same content. It is freed when the last of its holders lets go.
 */
export class Segment {
  /** The word list that serves it, and its place among the segments that the list was made from. */
  listed: { readonly list: WordList; readonly place: number } | undefined;
  /** Set while a list is being made for it. */
  listing: Promise<void> | undefined;
  /** New documents get their write numbers as their segment joins an index. */
  writes: WriteRange | undefined;
  /** Set until its index is built. Its records can be read meanwhile, and reading its `index` waits for the build. */
  building: Promise<void> | undefined;
  private holders = 1;
  private table: IdTable | undefined;
  private readonly releaseListeners: (() => void)[] = [];

  private constructor(
    private content: SegmentFile | { readonly entry?: undefined; index: SegmentIndex; records: Records },
    /** Removed documents included. */
    readonly count: number,
    /** About how many UTF-16 units its text, ids and values hold. */
    readonly characters: number,
    /** About how much its stored documents take. Format 1 counts them among its characters. */
    public storedBytes: number,
  ) {}

  static inMemory(index: SegmentIndex, records: MemoryRecords, characters: number): Segment {
    return Segment.ofRecords({ index, records }, characters);
  }

  static whileBuilt(build: Build, records: MemoryRecords, characters: number): Segment {
    let { finishSync } = build;
    const content = {
      records,
      get index(): SegmentIndex {
        return finishSync();
      },
    };
    const segment = Segment.ofRecords(content, characters);
    const onBuilt = (index: SegmentIndex): void => {
      segment.content = { index, records };
      segment.storedBytes = records.storedBytes;
      segment.building = undefined;
    };
    const onFailure = (error: unknown): never => {
      finishSync = () => onFailure(error);
      throw error;
    };
    segment.building = awaitedLater(build.finished.then(onBuilt, onFailure));
    return segment;
  }

  private static ofRecords(content: { index: SegmentIndex; records: MemoryRecords }, characters: number): Segment {
    const { ids, storedBytes, writeNumbers } = content.records;
    const segment = new Segment(content, ids.length, characters, storedBytes);
    if (writeNumbers.length > 0) segment.writes = [writeNumbers[0], writeNumbers[writeNumbers.length - 1] + 1];
    return segment;
  }

  static inFile(file: SegmentFile): Segment {
    return new Segment(file, file.entry.documents, file.entry.weight, file.entry.storedBytes ?? 0);
  }

  get index(): SegmentIndex {
    return this.content.index;
  }

  get records(): Records {
    return this.content.records;
  }

  /** Undefined while it has no file. */
  get entry(): SegmentEntry | undefined {
    return this.content.entry;
  }

  get format(): number {
    return this.entry ? (this.entry.format ?? 1) : NEWEST_FORMAT;
  }

  get isOld(): boolean {
    return this.format < NEWEST_FORMAT;
  }

  /** How many ids are read before the first can be found. */
  get unreadIds(): number {
    return this.table ? 0 : this.count;
  }

  get ids(): IdTable {
    this.table ??= new IdTable({
      id: (document) => this.records.id(document),
      idHashes: () => this.records.idHashes(),
    });
    return this.table;
  }

  /** A document keeps it through merges and rewrites, and a later write has a greater one. */
  writeNumberOf(document: number): number {
    const [first, end] = this.writes as WriteRange;
    return end - first === this.count ? first + document : this.records.writeNumbers[document];
  }

  /** The opposite, or -1. */
  documentNumbered(writeNumber: number): number {
    const document = firstFailing(0, this.count, (at) => this.writeNumberOf(at) < writeNumber);
    return document < this.count && this.writeNumberOf(document) === writeNumber ? document : -1;
  }

  hold(): this {
    this.holders++;
    return this;
  }

  release(): void {
    if (--this.holders > 0) return;
    this.freeContent();
    this.listed?.list.release();
    for (const listener of this.releaseListeners) listener();
  }

  onRelease(listener: () => void): void {
    this.releaseListeners.push(listener);
  }

  listIn(list: WordList, place: number): void {
    list.hold();
    this.listed?.list.release();
    this.listed = { list, place };
  }

  moveTo(file: SegmentFile): void {
    this.freeContent();
    this.content = file;
  }

  private freeContent(): void {
    if (this.content.entry) this.content.close();
    else if (this.building) this.building.then(() => this.freeContent()).catch(() => undefined);
    else this.content.index.release();
  }
}

/** Undefined if they all are. */
export function whenBuilt(segments: readonly Segment[]): Promise<unknown> | undefined {
  return segments.some(({ building }) => building) ? Promise.all(segments.map(({ building }) => building)) : undefined;
}

/** A segment, and which of its documents are live. A removal makes a new view, so that snapshots keep the old. */
export interface SegmentView {
  readonly segment: Segment;
  /** Null when all are. */
  readonly live: Bitmap | null;
  readonly liveCount: number;
}

export function viewOf(segment: Segment, live: Bitmap | null = null): SegmentView {
  const liveCount = live ? countBits(live) : segment.count;
  return { segment, live: liveCount === segment.count ? null : live, liveCount };
}

export function liveBits({ segment, live }: SegmentView): Bitmap {
  return live ? live.slice() : fullBitmap(segment.count);
}

export function isLive({ live }: SegmentView, document: number): boolean {
  return document >= 0 && (!live || hasBit(live, document));
}

export function without(view: SegmentView, documents: readonly number[]): SegmentView {
  if (documents.length === 0) return view;
  const live = liveBits(view);
  let { liveCount } = view;
  for (const document of documents) {
    if (hasBit(live, document)) liveCount--;
    clearBit(live, document);
  }
  return { segment: view.segment, live, liveCount };
}

/**
 * New segments that hold, in order, what was live in some views. This gives their views, less whatever has been removed
 * from those since. `current` are the views of the index now.
 */
export function viewsOfCopies(
  copies: readonly Segment[],
  sources: readonly SegmentView[],
  current: readonly SegmentView[],
): SegmentView[] {
  const removed = copies.map((): number[] => []);
  let [copy, place] = [0, 0];
  for (const then of sources) {
    const now = current.find(({ segment }) => segment === then.segment);
    if (now === then) place += then.liveCount;
    else {
      for (const document of listBits(liveBits(then))) {
        while (place >= copies[copy].count) place -= copies[copy++].count;
        if (!now || !isLive(now, document)) removed[copy].push(place);
        place++;
      }
    }
  }
  return copies.map((segment, at) => without(viewOf(segment), removed[at]));
}

export function countLive(views: readonly SegmentView[]): number {
  return views.reduce((sum, view) => sum + view.liveCount, 0);
}
