import { existsSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { NumenError } from '../errors.js';
import { type AddResult, type IndexOptions, openIndex, type SearchIndex } from '../index.js';
import { listFiles } from '../input/files.js';
import type { Row } from '../input/json.js';
import { badInput } from '../input/text.js';
import { FILTER_TYPES, type FilterType } from '../schema/settings.js';
import { encodingOption, formatOption, integerFrom, listOf, named, oneOf, profileOption } from './arguments.js';
import { discardFirstRun, hasIndex, markFirstRun, unmarkFirstRun } from './first-run.js';
import { Importer, type ImportFlags } from './importer.js';
import { interruptibly } from './interruption.js';
import { formatCount, printJson, printMessage, withProgress } from './output.js';

interface Flags extends ImportFlags, Pick<IndexOptions, 'profile'> {
  fields?: [string, number][];
  filterable?: [string, FilterType][];
  store: boolean;
  replace?: boolean;
  json?: boolean;
}

type AnyIndex = SearchIndex<Row, unknown>;

/** Where ids go under --no-id, so that a column called id keeps its values. */
const OWN_ID_FIELD = '_numen_id';

function parseWeight(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError('A weight is a number above 0, as in title:2.');
  return Number(text);
}

/** A misspelt name in a flag would otherwise make an index that silently lacks that field. */
function checkColumns({ fields = [], filterable = [] }: Flags, { columns }: Importer): void {
  for (const [name] of columns.size > 0 ? [...fields, ...filterable] : []) {
    if (columns.has(name) || columns.has(name.split('.')[0])) continue;
    throw new NumenError(
      'INVALID_OPTION',
      `No row has a value in "${name}". The columns are ${[...columns].slice(0, 50).join(', ')}`,
    );
  }
}

async function importFiles(
  index: AnyIndex,
  files: string[],
  flags: Flags,
  importer: Importer,
  signal: AbortSignal,
): Promise<AddResult> {
  async function* documents(): AsyncGenerator<Row> {
    yield* importer.documents(files);
    checkColumns(flags, importer);
    if (flags.replace && importer.columns.size === 0)
      throw badInput(files[0], undefined, 'there are no rows, so --replace would empty the index');
  }
  const result = await withProgress(files.length > 1 ? files.length : 0, (report) =>
    index.add(documents(), {
      replace: flags.replace ? 'all' : undefined,
      signal,
      onProgress: ({ documents, bytes }) =>
        report(importer.filesDone, `${formatCount(documents)} documents, ${formatCount(bytes / 1e6)} MB`),
    }),
  ).catch((error) => {
    const position = /^The document at position \d+/;
    const isAboutRow = error instanceof NumenError && position.test(error.message);
    throw isAboutRow ? badInput(importer.path, importer.line, error.message.replace(position, 'this row')) : error;
  });
  // A file that has become shorter leaves its old last rows behind.
  for (const [prefix, count] of importer.numbered) {
    for (let first = count + 1, removed = 1; removed > 0; first += 1000) {
      removed = await index.remove(Array.from({ length: 1000 }, (_, offset) => `${prefix}${first + offset}`));
      result.removed += removed;
    }
  }
  return result;
}

async function run(paths: string[], flags: Flags, signal: AbortSignal): Promise<void> {
  const files = await listFiles(paths);
  await discardFirstRun(flags.index);
  const [hadFolder, isFirstRun] = [existsSync(flags.index), !hasIndex(flags.index)];
  const index: AnyIndex = await openIndex(flags.index, {
    profile: flags.profile,
    idField: flags.id === false ? OWN_ID_FIELD : flags.id,
    fields: flags.fields && Object.fromEntries(flags.fields),
    filterable: flags.filterable && Object.fromEntries(flags.filterable),
    store: flags.store ? undefined : false,
  });
  if (isFirstRun) await markFirstRun(flags.index);
  const importer = new Importer(flags, index.info().options);
  const result = await importFiles(index, files, flags, importer, signal).catch(async (error) => {
    await index.close();
    await discardFirstRun(flags.index);
    if (!hadFolder) await rmdir(flags.index).catch(() => undefined);
    throw error;
  });
  const { size } = index;
  await index.close();
  await unmarkFirstRun(flags.index);
  const { warnings } = importer;
  for (const line of warnings.lines()) printMessage(line);
  const [repeatedIds, skippedCells] = [warnings.count('repeatedIds'), warnings.count('skippedCells')];
  if (flags.json) return printJson({ ...result, size, files: files.length, repeatedIds, skippedCells });
  const [added, replaced, removed, total] = [result.added, result.replaced, result.removed, size].map(formatCount);
  console.log(`Added ${added}, replaced ${replaced}, removed ${removed}. The index holds ${total} documents.`);
}

export function defineIndex(program: Command): Command {
  return program
    .command('index')
    .description('add JSONL, JSON, CSV, TSV, text and Markdown files to an index, all or nothing')
    .argument('<paths...>', 'files, which may be gzipped, folders, or - for stdin')
    .requiredOption('--index <folder>', 'the index, which is created if it is missing')
    .option(
      '--fields <list>',
      'the fields to search, such as title:2,body (default: every string)',
      listOf(named(parseWeight, '1')),
    )
    .option(
      '--filterable <list>',
      'the fields to filter by, such as brand,price:number,added:date',
      listOf(named(oneOf(FILTER_TYPES), 'keyword')),
    )
    .option('--id <column>', 'the column of ids (default: id in any case, or else file and position)')
    .option('--no-id', 'no column holds ids, whatever its name: use file and position')
    .option('--replace', 'remove every document that is not in these files')
    .option('--no-store', 'keep only the ids, not the documents')
    .addOption(profileOption())
    .addOption(formatOption())
    .addOption(encodingOption())
    .option('--delimiter <character>', 'what separates cells', (text) =>
      text === 'tab' || text === '\\t' ? '\t' : text,
    )
    .option('--header <line>', 'the line of the column names', integerFrom(1))
    .option('--no-header', 'there are no column names: call them column1, column2 and so on')
    .option('--no-quotes', 'quotes are plain text, and never wrap a cell')
    .addOption(new Option('--decimal <mark>', 'the decimal mark of numbers').choices(['.', ',']))
    .addOption(
      new Option('--dates <order>', 'the order of day and month, before a year of two or four digits').choices([
        'dmy',
        'mdy',
      ]),
    )
    .option('--skip-bad-cells', 'leave out and count the number, date and boolean cells that cannot be read')
    .action((paths: string[], flags: Flags) => interruptibly((signal) => run(paths, flags, signal)));
}
