// An index that finds its fields by itself searches only strings, and has no rules for them. So the fields must be listed
// for `--html`, or when `numen alter` makes numbers of a searched column. The command line then goes on finding new ones.
import type { SearchIndex } from '../index.js';
import type { Batches } from '../input/batches.js';
import type { Row } from '../input/json.js';
import { MAX_NESTING } from '../schema/stored-form.js';
import { isRecord } from '../schema/values.js';

function addPaths(value: unknown, path: string, paths: Set<string>, depth: number): void {
  if (typeof value === 'string') paths.add(path);
  else if (depth > MAX_NESTING) return;
  else if (Array.isArray(value)) for (const item of value) addPaths(item, path, paths, depth + 1);
  else if (isRecord(value))
    for (const [key, item] of Object.entries(value)) addPaths(item, depth ? `${path}.${key}` : key, paths, depth + 1);
}

/** Runs a write of rows, and then has such an index search their new strings too. That commits the write. */
export async function findingFields<Result>(
  index: SearchIndex<Row, unknown>,
  rows: Batches<Row>,
  findsFields: boolean | undefined,
  signal: AbortSignal,
  write: (rows: AsyncIterable<Row>) => Promise<Result>,
): Promise<Result> {
  const { fields, idField = 'id' } = index.info().options;
  if (!fields || !findsFields) return write(rows);
  const paths = new Set<string>();
  const result = await write(
    rows.map((row) => {
      addPaths(row, '', paths, 0);
      return row;
    }),
  );
  const found = [...paths].filter((path) => path !== idField && !Object.hasOwn(fields, path));
  const weights = Object.fromEntries([...Object.entries(fields), ...found.map((path) => [path, 1])]);
  if (found.length > 0) await index.alter({ fields: weights }, { signal });
  return result;
}
