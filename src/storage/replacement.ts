import type { Steps } from '../engine/pacing.js';
import { isLive, type Part, type Slot, slotOf, without } from './part.js';

function replacedIn(slot: Slot, part: Part): number[] {
  const hashes = part.records.idHashes();
  const table = slot.part.ids;
  const replaced: number[] = [];
  for (let document = 0; document < hashes.length; document++) {
    const found = table.find(hashes[document], part.records, document);
    if (found >= 0 && isLive(slot, found)) replaced.push(found);
  }
  return replaced;
}

/** The slots with new parts after them, where only the last document of each id is live. */
export function* appendParts(slots: readonly Slot[], parts: readonly Part[]): Steps<Slot[]> {
  const result = [...slots];
  for (const part of parts) {
    // One old segment at a time, so that its table stays in the cache.
    for (const [position, slot] of result.entries()) {
      if (slot.liveCount > 0) result[position] = without(slot, replacedIn(slot, part));
      yield;
    }
    result.push(without(slotOf(part), part.ids.superseded));
    yield;
  }
  return result;
}
