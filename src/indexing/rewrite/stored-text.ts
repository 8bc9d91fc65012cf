// Whether an index holds the text that a rewrite must read.
import { isStored } from '../../schema/partial-documents.js';
import type { Settings } from '../../schema/settings.js';
import { describe } from '../../schema/values.js';
import type { Snapshot } from '../../storage/snapshot.js';
import type { StoredDocument } from '../../storage/stored-documents.js';

/** Its message names what the index does not hold. */
export class TextNotStored extends Error {}

/** JSON has no such numbers, so a searched field that held one is stored as null. Nothing of worth is lost with it. */
const NON_FINITE = 'NaN Infinity';

export function requireStoredPaths(settings: Settings, paths: readonly string[]): void {
  const unstored = paths.filter((path) => path !== settings.idField && !isStored(settings, path));
  if (unstored.length > 0) throw new TextNotStored([...new Set(unstored)].map((path) => describe(path)).join(', '));
}

/** For a field that has words, and no text in the document's JSON: a getter may have given it. */
export function requireNoLoss(source: Snapshot, document: StoredDocument, field: number): void {
  const words = source.searcher.wordsAt(document.address, [{ field, weight: 1 }]);
  const worthless = source.analyser.wordsOf(NON_FINITE).map(({ text }) => text);
  if (words.every((word) => worthless.includes(word))) return;
  throw new TextNotStored(`${describe(source.fields[field])} of the document ${describe(document.id)}`);
}

/** The same for a filterable field that changes its type. */
export function requireNoValue({ settings }: Snapshot, { id, values }: StoredDocument, path: string): void {
  if (values[settings.filterable.findIndex(([old]) => old === path)] !== undefined)
    throw new TextNotStored(`${describe(path)} of the document ${describe(id)}`);
}
