import type { Engine } from '../engine/engine.js';
import type { Steps } from '../scheduling/pacing.js';
import { SerialQueue } from '../scheduling/serial-queue.js';
import type { Id, Settings } from '../schema/settings.js';
import type { Values } from '../schema/values.js';
import { NEWEST_FORMAT, type WriteRange } from './commit/manifest.js';
import { PendingDocuments } from './pending-documents.js';
import { hashId } from './records/id-table.js';
import type { Records } from './records/records.js';
import { countLive, isLive, Segment, type SegmentView, viewOf, without } from './segment.js';
import { isFilled, vectorReader } from './segment-sections.js';
import { Snapshot } from './snapshot.js';

export interface Location {
  readonly records: Records;
  readonly document: number;
}

/** The documents of an index: segments in write order, and then a buffer of the latest small writes. */
export class IndexState {
  views: readonly SegmentView[] = [];
  buffer: PendingDocuments;
  /** Of the last commit. */
  format = NEWEST_FORMAT;
  /** For changes to the views that take more than one step, so that a merge cannot fall between those. */
  readonly rearranging = new SerialQueue();
  /** The live documents of the buffer. */
  private buffered = new Map<Id, number>();
  private nextWriteNumber = 0;
  private cachedSnapshot: Snapshot | undefined;

  constructor(
    /** Only `become` replaces these three. */
    public engine: Engine,
    public settings: Settings,
    /** Paths, by field number. It grows when the settings name no fields. */
    public fields: string[],
  ) {
    this.buffer = new PendingDocuments(settings.filterable);
  }

  get size(): number {
    return countLive(this.views) + this.buffered.size;
  }

  /** The caller must release it. */
  snapshot(): Snapshot {
    this.seal();
    this.cachedSnapshot ??= new Snapshot(this.engine, this.settings, [...this.fields], this.views);
    return this.cachedSnapshot.hold();
  }

  /** Holds the segments of the new views, lets go of the old, and drops those with nothing live. */
  replaceViews(views: readonly SegmentView[]): void {
    const old = this.views;
    this.views = views.filter(({ liveCount }) => liveCount > 0);
    for (const { segment } of this.views) {
      segment.hold().writes ??= [this.nextWriteNumber, this.nextWriteNumber + segment.count];
      this.nextWriteNumber = Math.max(this.nextWriteNumber, (segment.writes as WriteRange)[1]);
    }
    for (const { segment } of old) segment.release();
    this.forgetSnapshot();
  }

  /** Call after a change that the snapshot which is kept for searches would not show. */
  forgetSnapshot(): void {
    this.cachedSnapshot?.release();
    this.cachedSnapshot = undefined;
  }

  /** Takes the same documents under other settings. Nothing may have been written since they were read. */
  become({ engine, settings, fields, views }: Snapshot): void {
    this.engine = engine;
    this.settings = settings;
    this.fields = [...fields];
    this.buffer = new PendingDocuments(settings.filterable);
    this.replaceViews(views);
  }

  /** Turns the buffer into a small segment. */
  seal(): void {
    const { buffer } = this;
    if (buffer.count === 0) return;
    const segment = Segment.inMemory(this.engine.buildSync(buffer.batch), buffer.records, buffer.characters);
    const dead = [...buffer.records.ids.keys()].filter((at) => this.buffered.get(buffer.records.ids[at]) !== at);
    this.buffer = new PendingDocuments(this.settings.filterable);
    this.buffered = new Map();
    this.replaceViews([...this.views, without(viewOf(segment), dead)]);
    segment.release();
  }

  /** Copies of the ids and the filterable values that the buffer has for some ids. */
  bufferedAmong(ids: readonly Id[]): Pick<Segment, 'count' | 'records'> {
    return this.buffer.picked(ids.flatMap((id) => this.buffered.get(id) ?? []));
  }

  find(id: Id): Location | undefined {
    const buffered = this.buffered.get(id);
    if (buffered !== undefined) return { records: this.buffer.records, document: buffered };
    const found = this.findSealed(id);
    return found && { records: this.views[found.position].segment.records, document: found.document };
  }

  vectorOf(id: Id): Uint8Array | undefined {
    const buffered = this.buffered.get(id);
    if (buffered !== undefined) return this.buffer.batch.vectors[buffered];
    const found = this.findSealed(id);
    return found && vectorReader(this.views[found.position].segment)(found.document);
  }

  /** Whether a document was indexed with text in a searched field. */
  hasWordsIn(id: Id, field: number): boolean {
    const buffered = this.buffered.get(id);
    const { fields, ends } = this.buffer.batch;
    if (buffered !== undefined) return fields.slice(ends[buffered - 1] ?? 0, ends[buffered]).includes(field);
    const found = this.findSealed(id);
    return found !== undefined && isFilled(this.views[found.position].segment, found.document, field);
  }

  /** What it was indexed with in some filterable fields, at the time of this call. The steps must be run to their end. */
  valuesOf(id: Id, fields: readonly number[]): Steps<Values[]> {
    const buffered = this.buffered.get(id);
    const found = buffered === undefined ? this.findSealed(id) : undefined;
    const segment = found && this.views[found.position].segment.hold();
    const { rawValues } = this.buffer.records;
    return (function* () {
      if (!segment) return fields.map((field) => (buffered === undefined ? undefined : rawValues[field][buffered]));
      try {
        const values: Values[] = [];
        for (const field of fields) values.push((yield* segment.records.values(field)).valuesOf(found.document));
        return values;
      } finally {
        segment.release();
      }
    })();
  }

  /** Removes documents by id, all or none, and tells how many there were. */
  remove(ids: readonly Id[]): number {
    const before = this.size;
    this.removeSealed(ids);
    for (const id of ids) this.buffered.delete(id);
    return before - this.size;
  }

  /** Moves a few documents to the buffer, in place of any others with their ids. */
  admit(pending: PendingDocuments): void {
    const { ids } = pending.records;
    this.removeSealed(ids);
    for (const [offset, id] of ids.entries()) this.buffered.set(id, this.buffer.count + offset);
    this.buffer.append(pending);
  }

  close(): void {
    this.buffer = new PendingDocuments([]);
    this.buffered.clear();
    this.replaceViews([]);
  }

  private findSealed(id: Id): { position: number; document: number } | undefined {
    const hash = hashId(id);
    const source = { id: () => id };
    for (let position = this.views.length - 1; position >= 0; position--) {
      const document = this.views[position].segment.ids.find(hash, source, 0);
      if (isLive(this.views[position], document)) return { position, document };
    }
    return undefined;
  }

  private removeSealed(ids: readonly Id[]): void {
    const doomed: number[][] = [];
    for (const id of ids) {
      const found = this.findSealed(id);
      if (!found) continue;
      doomed[found.position] ??= [];
      doomed[found.position].push(found.document);
    }
    if (doomed.length > 0) this.replaceViews(this.views.map((view, position) => without(view, doomed[position] ?? [])));
  }
}
