import { appendOutline, type BatchOutline } from '../analysis/text-batch.js';
import type { Engine } from '../engine/engine.js';
import type { Filterable, Id } from '../schema/settings.js';
import type { PendingDocuments } from './pending-documents.js';
import { type SegmentView, viewOf, without } from './segment.js';
import { SegmentDraft } from './segment-draft.js';

/** The segment in which small writes gather, so that each document is built once. Only its records can be read. */
export class OpenSegment {
  readonly draft: SegmentDraft;
  /** What the engine's index would tell, if it were built. */
  readonly outline: BatchOutline = { fields: [], ends: [], vectors: [] };
  private readonly live = new Map<Id, number>();
  private readonly dead: number[] = [];

  constructor(
    engine: Engine,
    filterable: Filterable,
    readonly firstWriteNumber: number,
  ) {
    this.draft = new SegmentDraft(engine, filterable);
  }

  get size(): number {
    return this.live.size;
  }

  liveDocuments(): Iterable<number> {
    return this.live.values();
  }

  /** The live document with this id. */
  find(id: Id): number | undefined {
    return this.live.get(id);
  }

  /** Each document that stops being live is given to `onRemoved`, by its write number. */
  add(pending: PendingDocuments, onRemoved: (writeNumber: number) => void): void {
    const { ids } = pending.records;
    const first = this.draft.count;
    for (let at = 0; at < ids.length; at++) {
      this.retire(this.live.get(ids[at]), onRemoved);
      this.live.set(ids[at], first + at);
    }
    appendOutline(this.outline, pending.batch);
    this.draft.append(pending);
  }

  remove(ids: readonly Id[], onRemoved: (writeNumber: number) => void): void {
    for (const id of ids) {
      this.retire(this.live.get(id), onRemoved);
      this.live.delete(id);
    }
  }

  /** The caller must release the segment. */
  seal(): SegmentView {
    const segment = this.draft.seal();
    segment.writes = [this.firstWriteNumber, this.firstWriteNumber + segment.count];
    return without(viewOf(segment), this.dead);
  }

  private retire(document: number | undefined, onRemoved: (writeNumber: number) => void): void {
    if (document === undefined) return;
    this.dead.push(document);
    onRemoved(this.firstWriteNumber + document);
  }
}
