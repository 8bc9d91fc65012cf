import { createHash } from 'node:crypto';
import type { IndexOptions } from '../index.js';
import { Batches } from '../input/batches.js';
import { type FileRows, type ReadOptions, readRows } from '../input/files.js';
import type { Row } from '../input/json.js';
import { badInput, placeOf } from '../input/text.js';
import type { FilterType } from '../schema/settings.js';
import { describe } from '../schema/values.js';
import { type CellFlags, CellReader } from './cell-reader.js';
import { fileNameFor } from './file-ids.js';
import { FlagHints } from './flag-hints.js';
import { RowShaper, type ShapeFlags } from './row-shaper.js';
import { SeenIds } from './seen-ids.js';
import { type Renames, renamed, renamesOf, Spellings } from './spellings.js';
import { Warnings } from './warnings.js';

export interface ImportFlags extends ReadOptions, CellFlags, ShapeFlags {
  readonly index: string;
  /** The column of ids, or false if no column is. */
  readonly id?: string | false | undefined;
  /** Whether the rows are patches, which must have ids. */
  readonly update?: boolean | undefined;
  /** Whether to take the pages that are marked as drafts. */
  readonly drafts?: boolean | undefined;
}

const isSameList = (a: readonly string[], b: readonly string[]): boolean =>
  a === b || (a.length === b.length && a.every((name, at) => name === b[at]));

const fingerprint = (row: Row): string => createHash('sha256').update(JSON.stringify(row)).digest('hex').slice(0, 16);

/** Turns the rows of files into documents: it finds their ids, and reads the text of filterable cells as values. */
export class Importer {
  /** Where the latest document came from. */
  path = '';
  line = 0;
  /** Its columns, empty ones too, and the readers of those that are filterable. */
  rowColumns: readonly string[] = [];
  readers: readonly CellReader[] = [];
  filesDone = 0;
  /** The files that were left out as drafts. */
  readonly drafts: string[] = [];
  /** The names of all columns so far. */
  readonly columns = new Set<string>();
  /** For each file whose rows have no ids, how many there were. */
  readonly numbered = new Map<string, number>();
  readonly warnings = new Warnings();
  private readonly hints = new Set<string>();
  private readonly seenIds = new SeenIds();
  private readonly idField: string;
  private readonly shaper: RowShaper;
  private readonly idPath: readonly string[];
  /** Of the columns that the index's options name, and of all that its documents and the earlier tables have. */
  private readonly named: Spellings;
  private readonly known: Spellings;
  private header: { columns: readonly string[]; renames: Renames } | undefined;

  constructor(
    private readonly flags: ImportFlags,
    private readonly options: IndexOptions,
    knownColumns: readonly string[] = [],
  ) {
    this.idField = options.idField ?? 'id';
    this.idPath = this.idField.split('.');
    const { fields = {}, filterable = {} } = options;
    const shaped = [flags.list ?? [], flags.fillDown ?? []].flat();
    this.named = new Spellings([this.idField, ...shaped, ...Object.keys(filterable), ...Object.keys(fields)]);
    this.shaper = new RowShaper(flags, this.idField);
    this.known = new Spellings(knownColumns);
  }

  idOf(row: Row): unknown {
    return this.idPath.reduce((parent, key) => parent?.[key] as Row, row) ?? row[this.idField];
  }

  /** Whether a row of this run has come with this id. */
  hasGiven(id: string): boolean {
    return this.seenIds.has(id);
  }

  /** `atEnd` is called after the last, and may throw. */
  documents(files: readonly string[], atEnd?: () => void): Batches<Row> {
    return new Batches(this.batchesOf(files, atEnd));
  }

  private async *batchesOf(files: readonly string[], atEnd?: () => void): AsyncGenerator<Iterable<Row>> {
    const warn = (message: string): void => this.warnings.add('doubtfulFiles', message);
    for (const path of files) {
      this.path = path;
      this.header = undefined;
      const read = await readRows(path, { ...this.flags, warn });
      if (read.isDraft && !this.flags.drafts) this.drafts.push(path);
      else yield* this.documentsOf(read, files);
      this.filesDone++;
    }
    atEnd?.();
  }

  private async *documentsOf(
    { rows, isWhole, likelyMark }: FileRows,
    files: readonly string[],
  ): AsyncGenerator<Iterable<Row>> {
    const file = fileNameFor(this.path, this.flags.index);
    this.readers = Object.entries(this.options.filterable ?? {}).map(
      ([name, type]) =>
        new CellReader({ path: this.path, name, type: type as FilterType }, this.flags, likelyMark, this.warnings),
    );
    let hasIds: boolean | undefined;
    let [position, isTable] = [0, false];
    const hints = new FlagHints(this.flags, this.options);
    yield* rows.map(({ value, line, columns }) => {
      this.line = line;
      const document = this.respelt(value, columns);
      const id = this.idOf(document);
      isTable = columns !== undefined;
      if (!isWhole) hints.note(document);
      // A shop's export has a row for each further image of a product, too. One with a price or the like is a variant.
      const isBare =
        hasIds && id === undefined && !this.shaper.hasOwn(document, Object.keys(this.options.filterable ?? {}));
      if (this.shaper.fillDown(document) && isBare)
        return void this.warnings.add(
          'rowsWithoutId',
          `${placeOf(this.path, line)}: this row has no ${describe(this.idField)}`,
        );
      this.shaper.splitLists(document);
      hasIds ??= id !== undefined || this.flags.update || (typeof this.flags.id === 'string' && !isWhole);
      position++;
      if (!hasIds && id !== undefined)
        throw badInput(this.path, line, 'this row has an id, and the first row of the file has none');
      if (!hasIds) {
        const place = isWhole ? file : `${file}:${position}`;
        // Each run reads another stdin, so there a place alone would replace the rows of the last.
        document[this.idField] = this.path === '-' ? `${place}:${fingerprint(value)}` : place;
      } else if (!this.flags.update) this.checkRepeat(id, files);
      for (const reader of this.readers) {
        // A patch may have only one of the two coordinates.
        if (!this.flags.update && reader.joinCoordinates(document)) this.columns.add(reader.column.name);
        reader.readInto(document, line);
      }
      return document;
    }).batches;
    for (const hint of hints.hints(isTable && !this.flags.update)) this.hint(hint);
    if (!hasIds && !isWhole && this.path !== '-') this.numbered.set(file, position);
  }

  /** Each is given once, for the first file that calls for it. */
  private hint(hint: string): void {
    if (!this.hints.has(hint)) this.warnings.add('doubtfulFiles', `${this.path}: ${hint}`);
    this.hints.add(hint);
  }

  /** People type the header of a table, and programs the keys of JSON. So a whole JSON row keeps keys that no option names. */
  private respelt(row: Row, tableColumns: readonly string[] | undefined): Row {
    const keys = Object.keys(row);
    const columns = tableColumns ?? keys;
    if (!this.header || !isSameList(columns, this.header.columns)) {
      const takesKnown = tableColumns !== undefined || this.flags.update;
      const renames = renamesOf(columns, (name) => this.named.of(name) ?? (takesKnown ? this.known.of(name) : name));
      this.header = { columns, renames };
      this.rowColumns = renames.size === 0 ? columns : columns.map((name) => renames.get(name) ?? name);
      if (tableColumns) this.known.learn(this.rowColumns);
    }
    const { renames } = this.header;
    for (const key of keys) this.columns.add(renames.get(key) ?? key);
    return renamed(row, renames);
  }

  private checkRepeat(id: unknown, files: readonly string[]): void {
    if (typeof id !== 'string' && typeof id !== 'number') return;
    const earlier = this.seenIds.swap(id, this.filesDone, this.line);
    if (!earlier) return;
    const [here, there] = [placeOf(this.path, this.line), placeOf(files[earlier[0]], earlier[1])];
    this.warnings.add('repeatedIds', `${here}: this row replaces ${there}, which also has the id ${describe(id)}`);
  }
}
