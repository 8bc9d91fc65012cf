import type { BatchOutline } from '../analysis/text-batch.js';
import { listBits } from '../engine/bitmap.js';
import type { Engine } from '../engine/engine.js';
import { NONE } from '../platform/none.js';
import { runAtOnce, type Steps } from '../scheduling/pacing.js';
import { SerialQueue } from '../scheduling/serial-queue.js';
import type { Id, Settings } from '../schema/settings.js';
import type { Values } from '../schema/values.js';
import { Changes } from './changes.js';
import { NEWEST_FORMAT, type WriteRange } from './commit/manifest.js';
import { docValuesAt, fieldsIn, hasWordsAt, type Location, vectorAt } from './location.js';
import { OpenSegment } from './open-segment.js';
import type { PendingDocuments } from './pending-documents.js';
import { hashId } from './records/id-table.js';
import { countLive, isLive, liveBits, type Segment, type SegmentView, without } from './segment.js';
import { heldFields } from './segment-sections.js';
import { Snapshot } from './snapshot.js';

/** This many ids can be looked for in a segment, or put in its table, without a pause. */
const IDS_AT_ONCE = 2 ** 17;
/** Removals from a segment are applied, and so seen by the merger, once they are this share of what it has left. */
const MOST_DOOMED_SHARE = 1 / 128;

/** The documents of an index: segments in write order, and then an open one with the latest small writes. */
export class IndexState {
  /** It grows whenever the views change, but for a few removals. */
  revision = 0;
  open: OpenSegment | undefined;
  /** Of the last commit. */
  format = NEWEST_FORMAT;
  /** Whether nothing has needed the segments since the last write, so that more writes are likely to come first. */
  isBetweenWrites = false;
  /** For changes to the views that take more than one step, so that a merge cannot fall between those. */
  readonly rearranging = new SerialQueue();
  private applied: readonly SegmentView[] = [];
  /** By position, the removals that `applied` does not show yet, since each would copy a bitmap. */
  private doomed: Set<number>[] = [];
  private doomedCount = 0;
  private changes = Changes.untracked();
  private readonly outlines = new Map<Segment, BatchOutline>();
  private nextWriteNumber = 0;
  private cachedSnapshot: Snapshot | undefined;

  constructor(
    /** Only `become` replaces these three, but for an engine whose model has lost the words of removed documents. */
    public engine: Engine,
    public settings: Settings,
    /** Paths, by field number. It grows when the settings name no fields. */
    public fields: string[],
  ) {}

  get views(): readonly SegmentView[] {
    if (this.doomedCount > 0) this.replaceViews(this.withoutDoomed());
    return this.applied;
  }

  get size(): number {
    return countLive(this.applied) - this.doomedCount + (this.open?.size ?? 0);
  }

  /** The caller must release it. */
  snapshot(): Snapshot {
    this.seal();
    this.isBetweenWrites = false;
    const { views } = this;
    this.cachedSnapshot ??= new Snapshot(this.engine, this.settings, [...this.fields], views);
    return this.cachedSnapshot.hold();
  }

  /** The writes since the last call. Those before the first call are not tracked. */
  takeChanges(): Changes {
    const { changes } = this;
    this.changes = new Changes();
    return changes;
  }

  /** Holds the segments of the new views, lets go of the old, and drops those with nothing live. It is not a write. */
  replaceViews(views: readonly SegmentView[]): void {
    const old = this.applied;
    this.applied = views.filter(({ liveCount }) => liveCount > 0);
    [this.doomed, this.doomedCount] = [[], 0];
    this.revision++;
    for (const { segment } of this.applied) {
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
    this.replaceViews(views);
  }

  /** Makes the open segment the last of the views. */
  seal(): void {
    const { open } = this;
    if (!open) return;
    const view = open.seal();
    const { segment } = view;
    this.open = undefined;
    if (segment.building) this.outlines.set(segment, open.outline);
    segment.building?.finally(() => this.outlines.delete(segment)).catch(() => undefined);
    this.replaceViews([...this.views, view]);
    segment.release();
  }

  /** Whether so many ids can be looked up without holding the event loop. */
  findsAtOnce(count: number): boolean {
    return this.applied.reduce((sum, { segment }) => sum + count + segment.unreadIds, 0) <= IDS_AT_ONCE;
  }

  /** Spares the next lookup from making the table of every segment's ids. */
  *readIds(): Steps<void> {
    const unread = (): Segment | undefined => this.applied.find(({ segment }) => segment.unreadIds > 0)?.segment;
    for (let segment = unread(); segment; segment = unread()) yield void segment.ids;
  }

  find(id: Id): Location | undefined {
    const { open } = this;
    const document = open?.find(id);
    if (open && document !== undefined)
      return { records: open.draft.records, document, segment: undefined, outline: open.outline };
    const found = this.findSealed(id, 0);
    if (!found) return undefined;
    const { segment } = this.applied[found.position];
    return { records: segment.records, document: found.document, segment, outline: this.outlines.get(segment) };
  }

  vectorOf(id: Id): Uint8Array | undefined {
    const found = this.find(id);
    return found && vectorAt(found);
  }

  /** Whether a document was indexed with text in a searched field. */
  hasWordsIn(id: Id, field: number): boolean {
    const found = this.find(id);
    return found !== undefined && hasWordsAt(found, field);
  }

  /** The numbers of the fields in which any live document has text. It waits for no build. */
  heldFields(): Set<number> {
    const { views, open, outlines } = this;
    const held = runAtOnce(heldFields(views.filter(({ segment }) => !outlines.has(segment))));
    const note = (outline: BatchOutline, documents: Iterable<number>): void => {
      for (const document of documents) for (const field of fieldsIn(outline, document)) held.add(field);
    };
    for (const view of views) {
      const outline = outlines.get(view.segment);
      if (outline) note(outline, listBits(liveBits(view)));
    }
    if (open) note(open.outline, open.liveDocuments());
    return held;
  }

  /** What it was indexed with in some filterable fields, at the time of this call. The steps must be run to their end. */
  valuesOf(id: Id, fields: readonly number[]): Steps<Values[]> {
    const found = this.find(id);
    const segment = found?.segment?.hold();
    return (function* () {
      try {
        return found ? yield* docValuesAt(found, fields) : fields.map(() => undefined);
      } finally {
        segment?.release();
      }
    })();
  }

  /** Removes documents by id. `narrowed` take the place of the first views, and the ids are not looked for there. */
  remove(ids: readonly Id[], narrowed: readonly SegmentView[] = NONE): void {
    this.removeSealed(ids, narrowed);
    this.open?.remove(ids, this.noteRemoved);
  }

  /** Adds documents to the open segment, in place of any others with their ids. `narrowed` are as for `remove`. */
  admit(batches: readonly PendingDocuments[], narrowed: readonly SegmentView[] = NONE): void {
    const ids = idsOf(batches);
    this.removeSealed(ids, narrowed);
    if (this.open && !this.open.draft.hasRoomFor(ids.length)) {
      this.open.remove(ids, this.noteRemoved);
      this.seal();
    }
    for (const pending of batches) {
      if (pending.count === 0) continue;
      this.open ??= new OpenSegment(this.engine, this.settings.filterable, this.nextWriteNumber);
      this.changes.noteAdded(pending, this.nextWriteNumber);
      this.open.add(pending, this.noteRemoved);
      this.nextWriteNumber += pending.count;
    }
  }

  /** Takes the views as a large write leaves them. There must be no open segment. */
  adopt(views: readonly SegmentView[]): void {
    this.changes.giveUp();
    this.replaceViews(views);
  }

  close(): void {
    void this.open?.draft.discard();
    this.open = undefined;
    this.changes.giveUp();
    this.replaceViews([]);
  }

  private readonly noteRemoved = (writeNumber: number): void => this.changes.noteRemoved(writeNumber);

  private findSealed(id: Id, leastPosition: number): { position: number; document: number } | undefined {
    const { applied, doomed } = this;
    const hash = hashId(id);
    const source = { id: () => id };
    for (let position = applied.length - 1; position >= leastPosition; position--) {
      const document = applied[position].segment.ids.find(hash, source, 0);
      if (isLive(applied[position], document) && !doomed[position]?.has(document)) return { position, document };
    }
    return undefined;
  }

  /** It reads all that it needs before it changes anything, since a file may be damaged. */
  private removeSealed(ids: readonly Id[], narrowed: readonly SegmentView[]): void {
    const { applied } = this;
    const found: { position: number; document: number; writeNumber: number }[] = [];
    for (let at = 0; at < ids.length && narrowed.length < applied.length; at++) {
      const place = this.findSealed(ids[at], narrowed.length);
      if (!place) continue;
      const { position, document } = place;
      found.push({ position, document, writeNumber: applied[position].segment.writeNumberOf(document) });
    }
    let isDue = narrowed.some((view, position) => view !== applied[position]);
    for (let position = 0; position < narrowed.length; position++)
      this.changes.noteNarrowed(applied[position], narrowed[position]);
    for (const { position, document, writeNumber } of found) {
      this.doomed[position] ??= new Set();
      const doomed = this.doomed[position];
      if (doomed.has(document)) continue;
      doomed.add(document);
      this.doomedCount++;
      this.changes.noteRemoved(writeNumber);
      isDue ||= doomed.size >= applied[position].liveCount * MOST_DOOMED_SHARE;
    }
    if (!isDue) return;
    const remaining = this.withoutDoomed().map((view, position) => narrowed[position] ?? view);
    for (const { segment, liveCount } of remaining) if (liveCount === 0) this.changes.noteEmptied(segment);
    this.replaceViews(remaining);
  }

  private withoutDoomed(): SegmentView[] {
    return this.applied.map((view, position) => without(view, [...(this.doomed[position] ?? NONE)]));
  }
}

export const idsOf = (batches: readonly PendingDocuments[]): readonly Id[] =>
  batches.length === 1 ? batches[0].records.ids : batches.flatMap(({ records }) => records.ids);
