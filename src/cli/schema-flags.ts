// The flags that `numen index` and `numen alter` share.
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { AlterOptions } from '../index.js';
import { readSynonyms } from '../input/synonyms.js';
import { FILTER_TYPES, type FilterType } from '../schema/settings.js';
import { encodingOption, listOf, named, oneOf } from './arguments.js';

/** `false` is a flag that starts with `--no-`. */
export interface SchemaFlags {
  fields?: [string, number][];
  filterable?: [string, FilterType][] | false;
  synonyms?: string | false;
  readonly encoding?: string | undefined;
}

function parseWeight(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError('A weight is a number above 0, as in title:2.');
  return Number(text);
}

export function withSchemaFlags(command: Command): Command {
  return command
    .option('--fields <list>', 'the fields to search, such as title:2,body', listOf(named(parseWeight, '1')))
    .option(
      '--filterable <list>',
      'the fields to filter by, such as brand,price:number,added:date,place:point',
      listOf(named(oneOf(FILTER_TYPES), 'keyword')),
    )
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

export async function schemaOptionsOf({ fields, filterable, synonyms, encoding }: SchemaFlags): Promise<AlterOptions> {
  return {
    fields: fields && Object.fromEntries(fields),
    filterable: filterable === undefined ? undefined : Object.fromEntries(filterable || []),
    synonyms: synonyms === undefined ? undefined : synonyms === false ? [] : await readSynonyms(synonyms, encoding),
  };
}

/** The paths that the flags name. */
export const pathsIn = ({ fields = [], filterable }: SchemaFlags): string[] =>
  [...fields, ...(filterable || [])].map(([path]) => path);
