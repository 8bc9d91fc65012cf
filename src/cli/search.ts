import { type Command, InvalidArgumentError, Option } from 'commander';
import { messageOf } from '../errors.js';
import { type Hit, openIndex, type SearchOptions, snippet } from '../index.js';
import { integerFrom, listOf, named, oneOf } from './arguments.js';
import { looseName } from './importer.js';
import { formatCount, printable, printJson } from './output.js';

const FIELDS_SHOWN = 3;
const TOLERANCES = ['typos', 'forms', 'inside'];

interface Flags
  extends Pick<
    SearchOptions,
    'limit' | 'offset' | 'where' | 'match' | 'prefix' | 'syntax' | 'count' | 'highlight' | 'explain' | 'corrections'
  > {
  index: string;
  fields?: string[];
  facets?: string[];
  sort?: [string, 'asc' | 'desc'][];
  boost?: [string, number][];
  tolerate?: string[];
  json?: boolean;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InvalidArgumentError(`It must be JSON, such as '{"price":{"lt":20}}': ${messageOf(error)}`);
  }
}

function parseWeight(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text)))
    throw new InvalidArgumentError('A weight must be a number, as in downloads:0.5.');
  return Number(text);
}

/** Shows the first field, which is usually a title, and then those that matched. */
function printHit(hit: Hit<unknown>, rank: number, fields: readonly string[]): void {
  const styled = process.stdout.isTTY && process.stdout.hasColors();
  const marks = { before: styled ? '\x1b[1;33m' : '[', after: styled ? '\x1b[0m' : ']', escape: printable };
  console.log(`${rank}. ${printable(String(hit.id))}  (${hit.score.toFixed(3)})`);
  const matched = Object.keys(hit.highlights ?? {});
  const shown = new Set([...fields.slice(0, 1), ...(matched.length > 0 ? matched : fields)]);
  const lines = [...shown].map((field) => [field, snippet(hit, field, marks)]).filter(([, text]) => text !== '');
  for (const [field, text] of lines.slice(0, FIELDS_SHOWN)) console.log(`   ${printable(field)}: ${text}`);
  for (const { word, matched, score } of hit.explanation ?? []) {
    console.log(printable(`   ${score.toFixed(3)} from ${word}: ${matched.join(', ') || 'no match'}`));
  }
}

async function run(words: string[], { index: path, json, sort, boost, tolerate, ...flags }: Flags): Promise<void> {
  await using index = await openIndex(path, { readOnly: true });
  const query = words.join(' ');
  const { fields, options: settings } = index.info();
  const known = [...fields, ...Object.keys(settings.filterable ?? {})];
  const spelt = (name: string): string =>
    known.includes(name) ? name : (known.find((other) => looseName(other) === looseName(name)) ?? name);
  const options: SearchOptions = {
    ...flags,
    fields: flags.fields?.map(spelt),
    facets: flags.facets?.map(spelt),
    sort: sort?.map(([field, direction]) => ({ [spelt(field)]: direction })),
    boost: boost && Object.fromEntries(boost.map(([field, weight]) => [spelt(field), weight])),
    tolerate: tolerate && Object.fromEntries(TOLERANCES.map((kind) => [kind, tolerate.includes(kind)])),
  };
  if (json) return printJson(await index.search(query, options));
  const weights = (settings.fields ?? {}) as Record<string, number>;
  const byWeight = fields.toSorted((a, b) => (weights[b] ?? 1) - (weights[a] ?? 1));
  const hasWords = settings.profile === 'text';
  const {
    hits,
    total = 0,
    facets = {},
    corrections = [],
  } = await index.search(query, { ...options, count: true, highlight: hasWords && settings.store === true });
  for (const { word, searched } of corrections) console.log(printable(`Searched for ${searched} in place of ${word}.`));
  for (const [at, hit] of hits.entries()) printHit(hit, (flags.offset ?? 0) + at + 1, byWeight);
  for (const [field, counts] of Object.entries(facets)) {
    console.log(
      printable(`${field}: ${counts.map(({ value, count }) => `${value} (${formatCount(count)})`).join(', ')}`),
    );
  }
  console.log(total === 0 ? 'No hits.' : `${hits.length} of ${formatCount(total)} hits.`);
}

export function defineSearch(program: Command): Command {
  return program
    .command('search')
    .description('search an index')
    .argument('<query...>', 'the query; "" lists every document')
    .requiredOption('--index <folder>', 'the index')
    .option('--limit <number>', 'the size of the page (default: 10)', integerFrom(0))
    .option('--offset <number>', 'hits to pass over', integerFrom(0))
    .option('--where <json>', 'a filter, such as \'{"price":{"lt":20}}\'', parseJson)
    .option(
      '--sort <list>',
      'order by filterable fields, such as price:desc',
      listOf(named(oneOf(['asc', 'desc']), 'asc')),
    )
    .option(
      '--boost <list>',
      'lift hits by filterable numbers or dates, such as downloads or added:0.5',
      listOf(named(parseWeight, '1')),
    )
    .option('--facets <list>', 'count the values of filterable fields', listOf(String))
    .option('--fields <list>', 'search only these fields', listOf(String))
    .addOption(new Option('--match <words>', "how many of the query's words a hit holds").choices(['any', 'all']))
    .option('--prefix', 'the last word may be unfinished')
    .option('--syntax', 'read "exact phrase" and -word')
    .option(
      '--tolerate <list>',
      `which near matches count: ${TOLERANCES.join(', ')} or none (default: all three)`,
      listOf(oneOf([...TOLERANCES, 'none'])),
    )
    .option('--corrections', 'show which words were taken for misspellings')
    .option('--explain', 'show what each word matched and scored')
    .option('--count', 'with --json, add the total')
    .option('--highlight', 'with --json, add the highlights')
    .action(run);
}
