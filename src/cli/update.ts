// `numen index --update`.
import type { Id, SearchIndex, UpdateResult } from '../index.js';
import { Batches } from '../input/batches.js';
import type { Row } from '../input/json.js';
import { withShortCoordinate } from '../input/points.js';
import { isId } from '../schema/settings.js';
import { describe } from '../schema/values.js';
import { twinOf } from './file-ids.js';
import type { Importer } from './importer.js';
import { looseName } from './loose-name.js';
import { formatCount, printMessage } from './output.js';
import { renamed, renamesOf, Spellings } from './spellings.js';

/** A table cannot tell `7` from `"7"`. So where the index lacks a patch's id and has its twin, the patch is for that. */
async function documentOf(index: SearchIndex<Row, unknown>, given: unknown): Promise<[Id, Row] | undefined> {
  for (const id of [given, twinOf(given)]) {
    if (!isId(id)) continue;
    const document = await index.get(id);
    if (document) return [id, document as Row];
  }
  return undefined;
}

/** Fits each patch to its document: to the type of its id, the spelling of its fields, and the points made of those. */
export const fittedPatches = (...given: Parameters<typeof fitted>): Batches<Row> => new Batches(fitted(...given));

async function* fitted(
  index: SearchIndex<Row, unknown>,
  importer: Importer,
  files: readonly string[],
): AsyncGenerator<[Row]> {
  const { idField = 'id', fields = {}, filterable = {} } = index.info().options;
  const hasPoints = Object.values(filterable).includes('point');
  const loosen = hasPoints ? (name: string): string => withShortCoordinate(looseName(name)) : looseName;
  const isNamed = (name: string): boolean => Object.hasOwn(fields, name) || Object.hasOwn(filterable, name);
  // No patch is applied until all are read, and a latitude and a longitude may come in two.
  const earlier = new Map<Id, Row>();
  for await (const row of importer.documents(files)) {
    const found = await documentOf(index, importer.idOf(row));
    if (!found) {
      yield [row];
      continue;
    }
    const [id, stored] = found;
    const before = { ...stored, ...earlier.get(id) };
    let spellings: Spellings | undefined;
    const spell = (name: string): string | undefined => {
      if (isNamed(name) || Object.hasOwn(before, name)) return name;
      spellings ??= new Spellings(Object.keys(before), loosen);
      return spellings.of(name);
    };
    const patch = renamed(row, renamesOf(importer.rowColumns, spell));
    if (Object.hasOwn(patch, idField)) patch[idField] = id;
    for (const reader of importer.readers) reader.movePoint(patch, before, importer.line);
    earlier.set(id, { ...earlier.get(id), ...patch });
    yield [patch];
  }
}

export function printUpdate({ updated, missing }: UpdateResult): void {
  if (missing.length > 0) {
    const named = missing.slice(0, 5).map(describe).join(', ');
    printMessage(`No document has the id ${named}${missing.length > 5 ? `, or ${missing.length - 5} more` : ''}`);
  }
  console.log(`Updated ${formatCount(updated)}, skipped ${formatCount(missing.length)} unknown ids.`);
}
