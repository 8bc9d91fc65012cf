import type { Engine } from '../engine/engine.js';
import { Queue } from '../scheduling/serial-queue.js';
import type { Id, Settings } from '../schema/settings.js';
import { Draft } from './pending-documents.js';
import { hashId } from './records/id-table.js';
import type { Records } from './records/records.js';
import { countLive, isLive, Part, type Slot, slotOf, without } from './segment.js';
import { Snapshot } from './snapshot.js';

export interface Location {
  readonly records: Records;
  readonly document: number;
}

/** The documents of an index: segments in write order, and then a buffer of the latest small writes. */
export class Contents {
  slots: readonly Slot[] = [];
  buffer: Draft;
  /** Called when the segments change. */
  onChange: (() => void) | undefined;
  /** For changes to the slots that take more than one step, so that a merge cannot fall between those. */
  readonly rearranging = new Queue();
  /** The live documents of the buffer. */
  private buffered = new Map<Id, number>();
  private cachedSnapshot: Snapshot | undefined;

  constructor(
    readonly engine: Engine,
    readonly settings: Settings,
    /** Paths, by field number. It grows when the settings name no fields. */
    readonly fields: string[],
  ) {
    this.buffer = new Draft(settings.filterable.length);
  }

  get size(): number {
    return countLive(this.slots) + this.buffered.size;
  }

  /** The caller must release it. */
  snapshot(): Snapshot {
    this.seal();
    this.cachedSnapshot ??= new Snapshot(this.engine, this.settings, [...this.fields], this.slots);
    return this.cachedSnapshot.hold();
  }

  /** Holds the parts of the new slots, lets go of the old, and drops those with nothing live. */
  replaceSlots(slots: readonly Slot[]): void {
    const old = this.slots;
    this.slots = slots.filter(({ liveCount }) => liveCount > 0);
    for (const { part } of this.slots) part.hold();
    for (const { part } of old) part.release();
    this.cachedSnapshot?.release();
    this.cachedSnapshot = undefined;
    this.onChange?.();
  }

  /** Turns the buffer into a small segment. */
  seal(): void {
    const { buffer } = this;
    if (buffer.count === 0) return;
    const part = new Part(this.engine.buildSync(buffer.batch), buffer.records, buffer.count, buffer.weight);
    const dead = [...buffer.records.ids.keys()].filter((at) => this.buffered.get(buffer.records.ids[at]) !== at);
    this.buffer = new Draft(this.settings.filterable.length);
    this.buffered = new Map();
    this.replaceSlots([...this.slots, without(slotOf(part), dead)]);
    part.release();
  }

  find(id: Id): Location | undefined {
    const buffered = this.buffered.get(id);
    if (buffered !== undefined) return { records: this.buffer.records, document: buffered };
    const found = this.findSealed(id);
    return found && { records: this.slots[found.position].part.records, document: found.document };
  }

  /** Removes documents by id, all or none, and tells how many there were. */
  remove(ids: readonly Id[]): number {
    const before = this.size;
    this.removeSealed(ids);
    for (const id of ids) this.buffered.delete(id);
    return before - this.size;
  }

  /** Moves a few documents to the buffer, in place of any others with their ids. */
  admit(draft: Draft): void {
    const { ids } = draft.records;
    this.removeSealed(ids);
    for (const [offset, id] of ids.entries()) this.buffered.set(id, this.buffer.count + offset);
    this.buffer.append(draft);
  }

  close(): void {
    this.onChange = undefined;
    this.buffer = new Draft(0);
    this.buffered.clear();
    this.replaceSlots([]);
  }

  private findSealed(id: Id): { position: number; document: number } | undefined {
    const hash = hashId(id);
    const source = { id: () => id };
    for (let position = this.slots.length - 1; position >= 0; position--) {
      const document = this.slots[position].part.ids.find(hash, source, 0);
      if (isLive(this.slots[position], document)) return { position, document };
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
    if (doomed.length > 0) this.replaceSlots(this.slots.map((slot, position) => without(slot, doomed[position] ?? [])));
  }
}
