// Splits the text of a table into records, and tells the quotes that wrap a cell from those that are part of its text.
// The quick CSV packages misread such quotes, and the lenient ones take several times as long as indexing does.

export interface Dialect {
  readonly delimiter: string;
  /** Whether a cell may be wrapped in quotes. If not, a quote is a character like any other. */
  readonly quotes: boolean;
}

export interface TableRecord {
  readonly cells: string[];
  /** As the file has it. */
  readonly raw: string;
  readonly line: number;
  readonly lastLine: number;
  /** The cells with a quote that does not wrap them, such as `12" single` or `"Weird Al" live`. */
  readonly looseCells: string[];
}

/** Finds a string at ever later places of a text, and searches no stretch twice. */
class Finder {
  private found = -1;

  constructor(
    private readonly text: string,
    private readonly wanted: string,
  ) {}

  /** The length of the text if there is none. */
  from(start: number): number {
    if (this.found < start) this.found = this.text.indexOf(this.wanted, start) >>> 0;
    return Math.min(this.found, this.text.length);
  }
}

export class RecordScanner {
  /** Where the next record starts. */
  private start = 0;
  private readonly lineEnds: Finder;
  private readonly delimiters: Finder;

  constructor(
    private readonly text: string,
    private readonly dialect: Dialect,
    /** On which the next record starts. */
    public line = 1,
  ) {
    this.lineEnds = new Finder(text, '\n');
    this.delimiters = new Finder(text, dialect.delimiter);
  }

  /** What follows the last record. */
  get rest(): string {
    return this.text.slice(this.start);
  }

  /** Those that end with a line feed. */
  *records(): Generator<TableRecord> {
    for (let record = this.next(); record; record = this.next()) yield record;
  }

  private next(): TableRecord | undefined {
    const { text, start, line, lineEnds } = this;
    const { delimiter, quotes } = this.dialect;
    const [cells, looseCells]: string[][] = [[], []];
    let lastLine = line;
    for (let at = start; ; at += delimiter.length) {
      let end = this.cellEnd(at);
      let cell = text.slice(at, end).trimStart();
      if (quotes && cell[0] === '"') {
        const opening = end - cell.length;
        const closing = this.closingQuote(opening);
        if (closing < 0) return undefined;
        for (let feed = lineEnds.from(opening); feed < closing; feed = lineEnds.from(feed + 1)) lastLine++;
        end = this.cellEnd(closing + 1);
        const [inner, after] = [text.slice(opening + 1, closing).replaceAll('""', '"'), text.slice(closing + 1, end)];
        cell = after.trim() === '' ? inner : `"${inner}"${after}`;
        if (cell !== inner) looseCells.push(cell);
      } else if (quotes && cell.includes('"')) looseCells.push(cell);
      if (end === text.length) return undefined;
      cells.push(cell);
      at = end;
      if (text[at] !== '\n') continue;
      this.start = at + 1;
      this.line = lastLine + 1;
      return { cells, raw: text.slice(start, at + 1), line, lastLine, looseCells };
    }
  }

  private cellEnd(from: number): number {
    return Math.min(this.lineEnds.from(from), this.delimiters.from(from));
  }

  /** The first quote after the opening one that is not doubled, or -1. */
  private closingQuote(opening: number): number {
    const { text } = this;
    let at = text.indexOf('"', opening + 1);
    while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
    return at;
  }
}
