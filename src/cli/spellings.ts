// Gives the columns of a file the names that an index has for them, so that `title` does not land beside `Title`.
import type { SearchIndex } from '../index.js';
import type { Row } from '../input/json.js';
import { looseName } from './loose-name.js';

/** How many documents are read to learn how the columns are spelt. */
const SAMPLE = 1000;

/** From a column's name to the one that it is to have. */
export type Renames = ReadonlyMap<string, string>;

export async function columnsOf(index: SearchIndex<Row, unknown>): Promise<string[]> {
  const { fields, options } = index.info();
  const columns = new Set([...fields, ...Object.keys(options.filterable ?? {})]);
  let count = 0;
  for await (const document of index.documents()) {
    for (const key of Object.keys(document as Row)) columns.add(key);
    if (++count === SAMPLE) break;
  }
  return [...columns];
}

/** Finds the known spelling of a name: the name itself if that is known, or else the first that is like it. */
export class Spellings {
  private readonly found = new Map<string, string | undefined>();
  private readonly byLooseName = new Map<string, string>();

  constructor(
    names: Iterable<string>,
    private readonly loosen = looseName,
  ) {
    this.learn(names);
  }

  learn(names: Iterable<string>): void {
    for (const [name, spelling] of this.found) if (spelling === undefined) this.found.delete(name);
    for (const name of names) {
      this.found.set(name, name);
      const loose = this.loosen(name);
      if (!this.byLooseName.has(loose)) this.byLooseName.set(loose, name);
    }
  }

  of(name: string): string | undefined {
    if (!this.found.has(name)) this.found.set(name, this.byLooseName.get(this.loosen(name)));
    return this.found.get(name);
  }
}

/** Two columns never become one: a name that one of them has, or has been given, is not given to another. */
export function renamesOf(columns: readonly string[], spell: (name: string) => string | undefined): Renames {
  const renames = new Map<string, string>();
  let taken: Set<string> | undefined;
  for (const column of columns) {
    const name = spell(column) ?? column;
    if (name === column) continue;
    taken ??= new Set(columns);
    if (!taken.has(name)) renames.set(column, name);
    taken.add(name);
  }
  return renames;
}

export function renamed(row: Row, renames: Renames): Row {
  if (renames.size === 0) return row;
  return Object.fromEntries(Object.entries(row).map(([key, value]) => [renames.get(key) ?? key, value]));
}
