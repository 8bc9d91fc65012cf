import { createHash } from 'node:crypto';
import { relative, sep } from 'node:path';
import { messageOf } from '../errors.js';
import type { IndexOptions } from '../index.js';
import { DateColumn, type DateOrder, type DecimalMark, isMissing, NumberColumn, readBoolean } from '../input/cells.js';
import { type FileRows, type ReadOptions, readRows } from '../input/files.js';
import type { Row } from '../input/json.js';
import { badInput } from '../input/text.js';
import { describe } from '../query/values.js';

export interface ImportFlags extends ReadOptions {
  readonly index: string;
  readonly id?: string | undefined;
  readonly decimal?: DecimalMark | undefined;
  readonly dates?: DateOrder | undefined;
}

/** Names that differ only in case, spaces or punctuation are one name. */
export const looseName = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]/g, '');

const fingerprint = (row: Row): string => createHash('sha256').update(JSON.stringify(row)).digest('hex').slice(0, 16);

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
    for (const path of files) {
      this.path = path;
      yield* this.documentsOf(await readRows(path, this.flags));
      this.filesDone++;
    }
  }

  private async *documentsOf({ rows, isWhole, likelyMark }: FileRows): AsyncGenerator<Row> {
    // Relative to the index, so that the same file has the same ids from any working directory.
    const file = this.path === '-' ? 'stdin' : relative(`${this.flags.index}/..`, this.path).replaceAll(sep, '/');
    const readers = this.cellReaders(likelyMark);
    let hasIds: boolean | undefined;
    let position = 0;
    for await (const { value, line } of rows) {
      this.line = line;
      const document = this.renamed(value);
      const id =
        this.idField.split('.').reduce((parent, key) => parent?.[key] as Row, document) ?? document[this.idField];
      hasIds ??= id !== undefined || (this.flags.id !== undefined && !isWhole);
      position++;
      if (!hasIds && id !== undefined)
        throw badInput(this.path, line, 'this row has an id, and the first row of the file has none');
      const place = isWhole ? file : `${file}:${position}`;
      // Each run reads another stdin, so there a place alone would replace the rows of the last.
      if (!hasIds) document[this.idField] = this.path === '-' ? `${place}:${fingerprint(value)}` : place;
      for (const [name, read] of readers) this.readCell(document, name, read);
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

  private cellReaders(likelyMark: DecimalMark | undefined): [string, (cell: unknown) => unknown][] {
    return Object.entries(this.options.filterable ?? {}).map(([name, type]) => {
      const numbers = new NumberColumn(this.flags.decimal);
      const dates = new DateColumn(this.flags.dates);
      const read = (cell: unknown): unknown => {
        if (Array.isArray(cell)) return cell.map(read);
        if (type === 'keyword') return typeof cell === 'number' || typeof cell === 'boolean' ? String(cell) : cell;
        if (typeof cell !== 'string')
          return type === 'boolean' && typeof cell === 'number' ? readBoolean(String(cell)) : cell;
        if (isMissing(cell)) return null;
        return type === 'number'
          ? numbers.read(cell, likelyMark)
          : type === 'date'
            ? dates.read(cell.trim())
            : readBoolean(cell.trim());
      };
      return [name, read];
    });
  }

  private readCell(document: Row, name: string, read: (cell: unknown) => unknown): void {
    try {
      if (Object.hasOwn(document, name)) document[name] = read(document[name]);
    } catch (error) {
      throw badInput(
        this.path,
        this.line,
        `${describe(document[name])} in the column ${describe(name)} ${messageOf(error)}`,
      );
    }
  }
}
