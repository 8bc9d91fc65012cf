import { runAtOnce } from '../scheduling/pacing.js';
import { hasValue } from '../schema/partial-documents.js';
import type { Id } from '../schema/settings.js';
import { fromStoredForm } from '../schema/stored-form.js';
import type { IndexState } from '../storage/index-state.js';
import { DocumentReader } from './document-reader.js';

function pathsOf(state: IndexState, id: Id): ((path: string) => boolean) | undefined {
  const found = state.find(id);
  if (!found) return undefined;
  const stored = fromStoredForm(found.records.stored(found.document) ?? '{}');
  return (path) => {
    const field = state.fields.indexOf(path);
    const column = state.settings.filterable.findIndex(([other]) => other === path);
    if (hasValue(stored, path) || (field >= 0 && state.hasWordsIn(id, field))) return true;
    return column >= 0 && runAtOnce(state.valuesOf(id, [column]))[0] !== undefined;
  };
}

/** The reader of the documents that are written to an embedded index, under its present settings. */
export function readerFor(state: IndexState): DocumentReader {
  return new DocumentReader(state.settings, state.fields, {
    pathsOf: (id) => pathsOf(state, id),
    heldFields: () => state.heldFields(),
  });
}
