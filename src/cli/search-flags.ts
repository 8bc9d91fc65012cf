// The flags of `numen search`, and the options that they stand for.
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { NearnessOptions } from '../api/options/types.js';
import { invalidOption, messageOf } from '../errors.js';
import type { IndexInfo, Point, SearchOptions } from '../index.js';
import { readPoint } from '../input/points.js';
import { isRecord } from '../schema/values.js';
import { integerFrom, listOf, named, oneOf } from './arguments.js';
import { twinOf } from './file-ids.js';
import { speltAs } from './loose-name.js';

const TOLERANCES = ['typos', 'forms', 'inside'];
const SCORE = '_score';

type PassedOn =
  | 'limit'
  | 'offset'
  | 'cursor'
  | 'after'
  | 'where'
  | 'match'
  | 'prefix'
  | 'syntax'
  | 'count'
  | 'highlight'
  | 'explain'
  | 'corrections'
  | 'mode'
  | 'semanticWeight'
  | keyof NearnessOptions;

export interface SearchFlags extends Pick<SearchOptions, PassedOn> {
  fields?: string[];
  select?: string[];
  distinct?: string;
  group?: number;
  pin?: string[];
  prefer?: NonNullable<SearchOptions['prefer']>;
  interval?: [string, string][];
  timeZone?: string;
  facets?: string[];
  ranges?: Record<string, unknown>;
  startsWith?: [string, string][];
  excludeOwnFilter?: boolean;
  stats?: string[];
  sort?: [string, 'asc' | 'desc'][];
  locale?: string;
  near?: [string, Point];
  boost?: [string, number][];
  tolerate?: string[];
}

function jsonSuchAs(example: string): (text: string) => unknown {
  return (text) => {
    try {
      const value = JSON.parse(text);
      if (!isRecord(value)) throw new Error('this is not an object');
      return value;
    } catch (error) {
      throw new InvalidArgumentError(`It must be JSON, such as '${example}': ${messageOf(error)}`);
    }
  };
}

function parseNumber(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text)))
    throw new InvalidArgumentError('It must be a number, such as 0.5.');
  return Number(text);
}

function parseWeight(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text)))
    throw new InvalidArgumentError('A weight must be a number, as in downloads:0.5.');
  return Number(text);
}

function parsePoint(text: string): Point {
  try {
    return readPoint(text);
  } catch {
    throw new InvalidArgumentError(
      'It must be a field, a latitude within ±90 and a longitude within ±180, as in place:48.86,2.35.',
    );
  }
}

const parseSortKey = (text: string): [string, 'asc' | 'desc'] =>
  named(oneOf(['asc', 'desc'] as const), text === SCORE ? 'desc' : 'asc')(text);

function parseStart(text: string, earlier: [string, string][] = []): [string, string][] {
  const colon = text.indexOf(':');
  if (colon < 0) throw new InvalidArgumentError('It must be a field and some text, as in brand:ac.');
  return [...earlier, [text.slice(0, colon), text.slice(colon + 1)]];
}

export function withSearchFlags(command: Command): Command {
  const [where, ranges] = ['{"price":{"lt":20}}', '{"price":{"cheap":{"lt":50}}}'];
  const prefer = '{"where":{"open":true},"weight":1}';
  return command
    .option('--limit <number>', 'the size of the page (default: 10)', integerFrom(0))
    .option('--offset <number>', 'hits to pass over', integerFrom(0))
    .option('--cursor', 'also give a cursor for the next page')
    .option('--after <cursor>', 'give the page that follows this cursor')
    .option('--where <json>', `a filter, such as '${where}'`, jsonSuchAs(where))
    .option('--sort <list>', 'order by filterable fields or _score, such as price:desc', listOf(parseSortKey))
    .option('--locale <tag>', 'sort keywords alphabetically in this language, such as de')
    .option('--near <field:lat,lon>', 'nearest first, and then by --sort', named(parsePoint))
    .option('--distinct <field>', 'only the first hit for each value of this filterable field')
    .option('--group <number>', 'with --distinct, show this many hits of each group', integerFrom(1))
    .option('--pin <ids>', 'put these documents first', listOf(String))
    .option(
      '--prefer <json>',
      `lift the hits that pass a filter, such as '${prefer}'`,
      (text, earlier: unknown[] = []) => [...earlier, jsonSuchAs(prefer)(text)],
    )
    .option(
      '--boost <list>',
      'lift hits by filterable numbers or dates, such as downloads or added:0.5',
      listOf(named(parseWeight, '1')),
    )
    .option('--facets <list>', 'count the values of filterable fields', listOf(String))
    .option('--starts-with <field:text>', "count this field's values that have a word starting so", parseStart)
    .option('--ranges <json>', `count named ranges, such as '${ranges}'`, jsonSuchAs(ranges))
    .option('--interval <list>', 'count buckets, such as added:month or price:50', listOf(named(String)))
    .option('--time-zone <name>', 'where the days of --interval start (default: UTC)')
    .option('--stats <list>', 'the least and the greatest value of number and date fields', listOf(String))
    .option('--exclude-own-filter', 'count each facet and stats as if --where had no condition on its field')
    .option('--fields <list>', 'search only these fields', listOf(String))
    .option('--select <list>', 'give only these fields of each document', listOf(String))
    .addOption(
      new Option('--match <words>', "how many of the query's words a hit holds").choices(['any', 'most', 'all']),
    )
    .option('--prefix', 'the last word may be unfinished')
    .option('--syntax', 'read "exact phrase", -word, OR, brackets and field:word')
    .option(
      '--tolerate <list>',
      `which near matches count: ${TOLERANCES.join(', ')} or none (default: all three)`,
      listOf(oneOf([...TOLERANCES, 'none'])),
    )
    .addOption(
      new Option('--mode <name>', "rank by words, by the embedder's vectors, or by both").choices([
        'lexical',
        'semantic',
        'hybrid',
      ]),
    )
    .option('--semantic-weight <share>', 'of a hybrid score, from 0 to 1 (default: a third)', parseNumber)
    .option('--min-similarity <cosine>', 'the least at which a vector alone makes a hit', parseNumber)
    .option('--diversity <share>', 'from 0 to 1: how much a hit loses for being like an earlier one', parseNumber)
    .option('--effort <number>', 'on an approximate index, trade time for recall (default: 1)', parseNumber)
    .option('--exact', 'on an approximate index, scan every vector')
    .option('--corrections', 'show which words were taken for misspellings')
    .option('--explain', 'show what each word matched and scored')
    .option('--count', 'with --json, add the total')
    .option('--highlight', 'with --json, add the highlights');
}

export function searchOptionsOf(flags: SearchFlags, info: IndexInfo): SearchOptions {
  const {
    sort,
    locale,
    near,
    boost,
    tolerate,
    facets,
    startsWith,
    ranges,
    excludeOwnFilter,
    group,
    interval,
    timeZone,
    ...rest
  } = flags;
  if (group && !flags.distinct)
    throw invalidOption('--group shows the groups of --distinct, and there is no --distinct');
  if (timeZone && !interval) throw invalidOption('--time-zone is for --interval, and there is no --interval');
  if (locale && !sort) throw invalidOption('--locale says how --sort orders keywords, and there is no --sort');
  const types = info.options.filterable ?? {};
  const spelt = (name: string): string =>
    name === SCORE ? name : speltAs([...info.fields, ...Object.keys(types)], name);
  const byField = <Value>(entries: readonly (readonly [string, Value])[]): Record<string, Value> =>
    Object.fromEntries(entries.map(([field, value]) => [spelt(field), value]));
  const keys = [
    ...(near ? [byField([[near[0], { near: near[1] }]])] : []),
    ...(sort ?? []).map(([field, order]) =>
      byField([[field, locale && types[spelt(field)] === 'keyword' ? { order, locale } : order]]),
    ),
  ];
  const counted: [string, object][] = [
    ...(facets ?? []).map((field): [string, object] => [field, {}]),
    ...(startsWith ?? []).map(([field, text]): [string, object] => [field, { startsWith: text }]),
    ...Object.entries(ranges ?? {}).map(([field, named]): [string, object] => [field, { ranges: named }]),
    ...(interval ?? []).map(([field, unit]): [string, object] => [
      field,
      types[spelt(field)] === 'number' ? { interval: Number(unit) } : { interval: unit, timeZone },
    ]),
  ];
  return {
    ...rest,
    fields: flags.fields?.map(spelt),
    select: flags.select?.map(spelt),
    stats: flags.stats && byField(flags.stats.map((field) => [field, { excludeOwnFilter }])),
    distinct: flags.distinct && (group ? { field: spelt(flags.distinct), limit: group } : spelt(flags.distinct)),
    pin: flags.pin?.flatMap((id) => [id, twinOf(id) ?? []].flat()),
    facets:
      counted.length > 0 ? byField(counted.map(([field, how]) => [field, { ...how, excludeOwnFilter }])) : undefined,
    sort: keys.length > 0 ? keys : undefined,
    boost: boost && byField(boost),
    tolerate: tolerate && Object.fromEntries(TOLERANCES.map((kind) => [kind, tolerate.includes(kind)])),
  };
}
