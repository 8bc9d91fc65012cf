// The flags that `numen index` and `numen alter` share.
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { AlterOptions, FieldOptions, IndexInfo } from '../index.js';
import { readSynonyms } from '../input/synonyms.js';
import { FILTER_TYPES, type FilterType } from '../schema/settings.js';
import { encodingOption, listOf, named, oneOf } from './arguments.js';
import type { PointColumns } from './cell-reader.js';

/** `false` is a flag that starts with `--no-`. */
export interface SchemaFlags {
  fields?: [string, number][];
  filterable?: [string, FilterType][] | false;
  html?: string[] | false;
  exactWords?: string[] | false;
  readonly point?: readonly PointColumns[] | undefined;
  synonyms?: string | false;
  readonly encoding?: string | undefined;
}

function parseWeight(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError('A weight is a number above 0, as in title:2.');
  return Number(text);
}

function parsePointColumns(text: string, earlier: PointColumns[] = []): PointColumns[] {
  const [, name, lat, lon] = /^([^:]+):([^,]+),([^,]+)$/.exec(text) ?? [];
  if (!lon)
    throw new InvalidArgumentError(
      'It must be a name, and the columns of the latitude and the longitude, as in place:Y,X.',
    );
  return [...earlier, [name.trim(), lat.trim(), lon.trim()]];
}

export function withSchemaFlags(command: Command): Command {
  return command
    .option('--fields <list>', 'the fields to search, such as title:2,body', listOf(named(parseWeight, '1')))
    .option(
      '--filterable <list>',
      'the fields to filter by, such as brand,price:number,added:date,place:point',
      listOf(named(oneOf(FILTER_TYPES), 'keyword')),
    )
    .option('--html <list>', 'the fields that hold HTML, of which only the visible text is searched', listOf(String))
    .option('--exact-words <list>', 'the fields in which only exact words match, such as hashes', listOf(String))
    .option('--point <name:lat,lon>', 'make a filterable point of two columns, such as place:Y,X', parsePointColumns)
    .option('--synonyms <file>', 'lines such as "tv, television" and "k8s => kubernetes", or a .json file')
    .addOption(encodingOption());
}

export function withCellFlags(command: Command): Command {
  const datesHelp = 'the order of day and month, before a year of two or four digits';
  return command
    .addOption(new Option('--decimal <mark>', 'the decimal mark of numbers').choices(['.', ',']))
    .addOption(new Option('--dates <order>', datesHelp).choices(['dmy', 'mdy']))
    .option('--drop-zeros', 'read a number cell such as 007 as 7')
    .option('--skip-bad-cells', 'leave out and count the number, date, boolean and point cells that cannot be read');
}

type Fields = Record<string, number | FieldOptions>;

/** A flag that is not given leaves its rule as the index has it. With no list yet, only the fields with rules are named. */
function fieldsOf({ fields, html, exactWords }: SchemaFlags, current: IndexInfo | undefined): Fields | undefined {
  if (!fields && html === undefined && exactWords === undefined) return undefined;
  const old = (current?.options.fields ?? {}) as Fields;
  const weights = new Map<string, number | undefined>(fields ?? current?.fields.map((path) => [path, undefined]));
  for (const path of [html || [], exactWords || []].flat()) if (!weights.has(path)) weights.set(path, undefined);
  return Object.fromEntries(
    Array.from(weights, ([path, weight]) => {
      const field = Object.hasOwn(old, path) ? old[path] : 1;
      const rules: FieldOptions = typeof field === 'number' ? { weight: field } : { ...field };
      if (html !== undefined) rules.html = (html || []).includes(path);
      if (exactWords !== undefined) rules.tolerate = !(exactWords || []).includes(path);
      return [path, { ...rules, weight: weight ?? rules.weight }];
    }),
  );
}

/** `current` tells of the index, if there is one. */
export async function schemaOptionsOf(flags: SchemaFlags, current: IndexInfo | undefined): Promise<AlterOptions> {
  const { filterable, synonyms, encoding, point = [] } = flags;
  const listed = filterable === undefined ? Object.entries(current?.options.filterable ?? {}) : filterable || [];
  const points = point.map(([name]) => [name, 'point']);
  return {
    fields: fieldsOf(flags, current),
    filterable:
      filterable === undefined && points.length === 0 ? undefined : Object.fromEntries([...listed, ...points]),
    synonyms: synonyms === undefined ? undefined : synonyms === false ? [] : await readSynonyms(synonyms, encoding),
  };
}

/** The paths that the flags name. */
export const pathsIn = ({ fields = [], filterable, html, exactWords, point = [] }: SchemaFlags): string[] => [
  ...[...fields, ...(filterable || []), ...point].map(([path]) => path),
  ...(html || []),
  ...(exactWords || []),
];
