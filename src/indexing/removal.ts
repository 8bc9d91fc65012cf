import type { Steps } from '../scheduling/pacing.js';
import type { Id } from '../schema/settings.js';
import { hashId, type IdSource } from '../storage/records/id-table.js';
import { isLive, type Part, type Slot, slotOf, without } from '../storage/segment.js';

/** How many ids are looked up between two chances to pause. */
const IDS_PER_STEP = 16384;

/** The live documents of a slot whose ids the source has too. */
function replacedIn(slot: Slot, source: IdSource): number[] {
  const hashes = source.idHashes();
  const table = slot.part.ids;
  const replaced: number[] = [];
  for (let document = 0; document < hashes.length; document++) {
    const found = table.find(hashes[document], source, document);
    if (found >= 0 && isLive(slot, found)) replaced.push(found);
  }
  return replaced;
}

/** One segment at a time, so that its table stays in the cache. */
function* removeFrom(slots: Slot[], source: IdSource): Steps<void> {
  for (const [position, slot] of slots.entries()) {
    if (slot.liveCount > 0) slots[position] = without(slot, replacedIn(slot, source));
    yield;
  }
}

export function* withoutIds(slots: readonly Slot[], ids: readonly Id[]): Steps<Slot[]> {
  const result = [...slots];
  for (let first = 0; first < ids.length; first += IDS_PER_STEP) {
    const hashes = new Int32Array(ids.slice(first, first + IDS_PER_STEP).map(hashId));
    yield* removeFrom(result, { id: (at) => ids[first + at], idHashes: () => hashes });
  }
  return result;
}

/** The slots with new parts after them, where only the last document of each id is live. */
export function* appendParts(slots: readonly Slot[], parts: readonly Part[]): Steps<Slot[]> {
  const result = [...slots];
  for (const part of parts) {
    yield* removeFrom(result, part.records);
    result.push(without(slotOf(part), part.ids.superseded));
    yield;
  }
  return result;
}
