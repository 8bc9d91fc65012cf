import { createHash } from 'node:crypto';
import { relative, sep } from 'node:path';
import type { IndexOptions } from '../index.js';
import { type FileRows, type ReadOptions, readRows } from '../input/files.js';
import type { Row } from '../input/json.js';
import { badInput, placeOf } from '../input/text.js';
import type { FilterType } from '../schema/settings.js';
import { describe } from '../schema/values.js';
import { type CellFlags, CellReader } from './cell-reader.js';
import { looseName } from './loose-name.js';
import { SeenIds } from './seen-ids.js';
import { Warnings } from './warnings.js';

export interface ImportFlags extends ReadOptions, CellFlags {
  readonly index: string;
  /** The column of ids, or false if no column is. */
  readonly id?: string | false | undefined;
  /** Whether the rows are patches, which must have ids. */
  readonly update?: boolean | undefined;
}

const fingerprint = (row: Row): string => createHash('sha256').update(JSON.stringify(row)).digest('hex').slice(0, 16);

/** Relative to the folder that holds the index, so that the same file has the same ids from any working directory. */
export function fileNameFor(path: string, index: string): string {
  return path === '-' ? 'stdin' : relative(`${index}/..`, path).replaceAll(sep, '/');
}

/** Turns the rows of files into documents: it finds their ids, and reads the text of filterable cells as values. */
export class Importer {
  /** Where the latest document came from. */
  path = '';
  line = 0;
  filesDone = 0;
  /** The names of all columns so far. */
  readonly columns = new Set<string>();
  /** For each file whose rows have no ids, the start of the ids that they were given, and how many there were. */
  readonly numbered = new Map<string, number>();
  readonly warnings = new Warnings();
  private readonly seenIds = new SeenIds();
  private readonly idField: string;
  private readonly wantedNames: Map<string, string>;
  private readonly names = new Map<string, string>();

  constructor(
    private readonly flags: ImportFlags,
    private readonly options: IndexOptions,
  ) {
    this.idField = options.idField ?? 'id';
    const wanted = [...Object.keys(options.fields ?? {}), ...Object.keys(options.filterable ?? {}), this.idField];
    this.wantedNames = new Map(wanted.map((name) => [looseName(name), name]));
  }

  async *documents(files: readonly string[]): AsyncGenerator<Row> {
    const warn = (message: string): void => this.warnings.add('doubtfulFiles', message);
    for (const path of files) {
      this.path = path;
      yield* this.documentsOf(await readRows(path, { ...this.flags, warn }), files);
      this.filesDone++;
    }
  }

  private async *documentsOf({ rows, isWhole, likelyMark }: FileRows, files: readonly string[]): AsyncGenerator<Row> {
    const file = fileNameFor(this.path, this.flags.index);
    const readers = Object.entries(this.options.filterable ?? {}).map(
      ([name, type]) =>
        new CellReader({ path: this.path, name, type: type as FilterType }, this.flags, likelyMark, this.warnings),
    );
    let hasIds: boolean | undefined;
    let position = 0;
    for await (const { value, line } of rows) {
      this.line = line;
      const document = this.renamed(value);
      const id =
        this.idField.split('.').reduce((parent, key) => parent?.[key] as Row, document) ?? document[this.idField];
      hasIds ??= id !== undefined || this.flags.update || (typeof this.flags.id === 'string' && !isWhole);
      position++;
      if (!hasIds && id !== undefined)
        throw badInput(this.path, line, 'this row has an id, and the first row of the file has none');
      const place = isWhole ? file : `${file}:${position}`;
      // Each run reads another stdin, so there a place alone would replace the rows of the last.
      if (!hasIds) document[this.idField] = this.path === '-' ? `${place}:${fingerprint(value)}` : place;
      else if (!this.flags.update) this.checkRepeat(id, files);
      for (const reader of readers) {
        if (reader.joinCoordinates(document)) this.columns.add(reader.column.name);
        reader.readInto(document, line);
      }
      yield document;
    }
    if (!hasIds && !isWhole && this.path !== '-') this.numbered.set(`${file}:`, position);
  }

  /** A column takes the spelling that the index has for it, unless the row has that spelling too. */
  private renamed(row: Row): Row {
    let differs = false;
    for (const key of Object.keys(row)) {
      if (!this.names.has(key)) this.names.set(key, this.wantedNames.get(looseName(key)) ?? key);
      this.columns.add(this.names.get(key) as string);
      differs ||= this.names.get(key) !== key;
    }
    const nameOf = (key: string): string =>
      Object.hasOwn(row, this.names.get(key) as string) ? key : (this.names.get(key) as string);
    return differs ? Object.fromEntries(Object.entries(row).map(([key, value]) => [nameOf(key), value])) : row;
  }

  private checkRepeat(id: unknown, files: readonly string[]): void {
    if (typeof id !== 'string' && typeof id !== 'number') return;
    const earlier = this.seenIds.swap(id, [this.filesDone, this.line]);
    if (!earlier) return;
    const [here, there] = [placeOf(this.path, this.line), placeOf(files[earlier[0]], earlier[1])];
    this.warnings.add('repeatedIds', `${here}: this row replaces ${there}, which also has the id ${describe(id)}`);
  }
}
