// `numen index --update`.
import type { Id, SearchIndex, UpdateResult } from '../index.js';
import type { Row } from '../input/json.js';
import { describe } from '../schema/values.js';
import { formatCount, printMessage } from './output.js';

/** The number that a text spells, or the text of a number. */
function twinOf(id: unknown): Id | undefined {
  if (Number.isSafeInteger(id)) return String(id);
  return Number.isSafeInteger(Number(id)) && String(Number(id)) === id ? Number(id) : undefined;
}

/** A table cannot tell `7` from `"7"`. So where the index lacks a patch's id and has its twin, the patch is for that. */
export async function* withKnownIds(
  index: SearchIndex<Row, unknown>,
  patches: AsyncIterable<Row>,
): AsyncGenerator<Row> {
  const { idField = 'id' } = index.info().options;
  for await (const patch of patches) {
    const twin = twinOf(patch[idField]);
    const isForTwin = twin !== undefined && (await index.get(twin)) && !(await index.get(patch[idField] as Id));
    yield isForTwin ? { ...patch, [idField]: twin } : patch;
  }
}

export function printUpdate({ updated, missing }: UpdateResult): void {
  if (missing.length > 0) {
    const named = missing.slice(0, 5).map(describe).join(', ');
    printMessage(`No document has the id ${named}${missing.length > 5 ? `, or ${missing.length - 5} more` : ''}`);
  }
  console.log(`Updated ${formatCount(updated)}, skipped ${formatCount(missing.length)} unknown ids.`);
}
