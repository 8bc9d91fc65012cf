// Notices, in the first rows of a file, that it may need a flag which was not given.
import type { IndexOptions } from '../index.js';
import { readList } from '../input/cells.js';
import type { Row } from '../input/json.js';
import { describe } from '../schema/values.js';
import type { ShapeFlags } from './row-shaper.js';

const SAMPLE_ROWS = 500;
/** In UTF-16 units. */
const SAMPLE_LENGTH = 2000;
/** A sign counts if this share of a column's cells show it. */
const TELLING_SHARE = 0.1;
const MARKUP = /<\/(?:p|div|span|li|ul|ol|a|b|i|em|strong|h[1-6]|td|table)>|<br ?\/?>/i;

const asArgument = (name: string): string => (/^[\w.-]+$/.test(name) ? name : JSON.stringify(name));

/** Names and places have commas too, but their parts do not turn up in other places of other cells. */
function holdsLists(cells: readonly string[]): boolean {
  const lists = cells.map(readList);
  const several = lists.filter(({ length }) => length > 1);
  const leading = new Set(lists.map(([first]) => first));
  const isMixed = several.some((list) => list.slice(1).some((item) => leading.has(item)));
  const isVaried = new Set(lists.map(({ length }) => length)).size > 1;
  return several.length >= TELLING_SHARE * cells.length && several.length > 0 && (isMixed || isVaried);
}

export class FlagHints {
  /** The text cells of the first rows. */
  private readonly rows: Map<string, string>[] = [];

  constructor(
    private readonly flags: ShapeFlags,
    private readonly options: IndexOptions,
  ) {}

  note(row: Row): void {
    if (this.rows.length === SAMPLE_ROWS) return;
    const cells = Object.entries(row).filter((entry): entry is [string, string] => typeof entry[1] === 'string');
    this.rows.push(new Map(cells.map(([name, cell]) => [name, cell.slice(0, SAMPLE_LENGTH)])));
  }

  /** Only a table has rows that leave cells empty to mean "as above". */
  hints(isTable: boolean): string[] {
    const { filterable = {}, fields } = this.options;
    const rules = fields as Record<string, { html?: boolean }> | undefined;
    const names = [...new Set(this.rows.flatMap((row) => [...row.keys()]))];
    const hints: string[] = [];
    for (const name of names) {
      const cells = this.rows.flatMap((row) => row.get(name) ?? []);
      const isSearchedAsText = !rules || (Object.hasOwn(rules, name) && !rules[name].html);
      if (isSearchedAsText && cells.filter((cell) => MARKUP.test(cell)).length >= TELLING_SHARE * cells.length)
        hints.push(
          `the column ${describe(name)} looks like HTML. To search only its visible text, run numen alter with --html ${asArgument(name)}`,
        );
      if (filterable[name] === 'keyword' && !this.flags.list?.includes(name) && holdsLists(cells))
        hints.push(
          `cells of ${describe(name)} seem to hold several values. To filter by each, set --list ${asArgument(name)}`,
        );
    }
    const key = isTable && this.flags.fillDown === undefined ? names.find((name) => this.continuesBy(name)) : undefined;
    if (key !== undefined)
      hints.push(
        `rows that repeat ${describe(key)} leave cells empty, as variants do. To copy those from the first such row, set --fill-down ${asArgument(key)}`,
      );
    return hints;
  }

  /** Whether every row has the column, and another is filled in just the rows that start a new value of it. */
  private continuesBy(name: string): boolean {
    const { rows } = this;
    if (!rows.every((row) => row.has(name))) return false;
    const starts = rows.map((row, at) => row.get(name) !== rows[at - 1]?.get(name));
    if (!starts.includes(false)) return false;
    const others = [...rows[0].keys()].filter((other) => rows.every((row, at) => row.has(other) === starts[at]));
    return others.length >= (rows.length > 3 ? 1 : 2);
  }
}
