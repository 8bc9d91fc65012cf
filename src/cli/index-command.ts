import { existsSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { type Command, Option } from 'commander';
import { NumenError } from '../errors.js';
import { type AddResult, type IndexOptions, openIndex, type Progress, type SearchIndex } from '../index.js';
import { listFiles } from '../input/files.js';
import type { Row } from '../input/json.js';
import { badInput } from '../input/text.js';
import { formatOption, integerFrom, profileOption } from './arguments.js';
import { openExisting } from './existing-index.js';
import { discardFirstRun, hasIndex, markFirstRun, unmarkFirstRun } from './first-run.js';
import { Importer, type ImportFlags } from './importer.js';
import { interruptibly } from './interruption.js';
import { formatCount, printJson, printMessage, withProgress } from './output.js';
import { pathsIn, type SchemaFlags, schemaOptionsOf, withCellFlags, withSchemaFlags } from './schema-flags.js';
import { printUpdate, withKnownIds } from './update.js';

interface Flags extends ImportFlags, SchemaFlags, Pick<IndexOptions, 'profile'> {
  store: boolean;
  replace?: boolean;
  json?: boolean;
}

type AnyIndex = SearchIndex<Row, unknown>;

/** Where ids go under --no-id, so that a column called id keeps its values. */
const OWN_ID_FIELD = '_numen_id';

/** A misspelt name in a flag would otherwise make an index that silently lacks that field. */
function checkColumns(flags: Flags, { columns }: Importer): void {
  for (const name of columns.size > 0 ? pathsIn(flags) : []) {
    if (columns.has(name) || columns.has(name.split('.')[0])) continue;
    throw new NumenError(
      'INVALID_OPTION',
      `No row has a value in "${name}". The columns are ${[...columns].slice(0, 50).join(', ')}`,
    );
  }
}

/** Runs a write that reads the files, under a progress bar. An error about a document names its file and line. */
function reading<Result>(
  files: string[],
  importer: Importer,
  write: (onProgress: (progress: Progress) => void) => Promise<Result>,
): Promise<Result> {
  return withProgress(files.length > 1 ? files.length : 0, (report) =>
    write(({ documents, bytes }) =>
      report(importer.filesDone, `${formatCount(documents)} documents, ${formatCount(bytes / 1e6)} MB`),
    ),
  ).catch((error) => {
    const position = /^The (document|patch) at position \d+/;
    const isAboutRow = error instanceof NumenError && position.test(error.message);
    throw isAboutRow ? badInput(importer.path, importer.line, error.message.replace(position, 'this row')) : error;
  });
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
  const result = await reading(files, importer, (onProgress) =>
    index.add(documents(), { replace: flags.replace ? 'all' : undefined, signal, onProgress }),
  );
  // A file that has become shorter leaves its old last rows behind.
  for (const [prefix, count] of importer.numbered) {
    for (let first = count + 1, removed = 1; removed > 0; first += 1000) {
      removed = await index.remove(Array.from({ length: 1000 }, (_, offset) => `${prefix}${first + offset}`));
      result.removed += removed;
    }
  }
  return result;
}

async function optionsOf(flags: Flags): Promise<IndexOptions> {
  return {
    ...(await schemaOptionsOf(flags)),
    profile: flags.profile,
    idField: flags.id === false ? OWN_ID_FIELD : flags.id,
    store: flags.store ? undefined : false,
  };
}

async function runUpdate(paths: string[], flags: Flags, signal: AbortSignal): Promise<void> {
  const files = await listFiles(paths);
  const index = await openExisting(flags.index, await optionsOf(flags));
  const importer = new Importer(flags, index.info().options);
  const { size } = index;
  const result = await reading(files, importer, (onProgress) =>
    index.update(withKnownIds(index, importer.documents(files)), { signal, onProgress }),
  ).finally(() => index.close());
  for (const line of importer.warnings.lines()) printMessage(line);
  if (flags.json) printJson({ ...result, size, files: files.length });
  else printUpdate(result);
}

async function run(paths: string[], flags: Flags, signal: AbortSignal): Promise<void> {
  const files = await listFiles(paths);
  const options = await optionsOf(flags);
  await discardFirstRun(flags.index);
  const [hadFolder, isFirstRun] = [existsSync(flags.index), !hasIndex(flags.index)];
  const index: AnyIndex = await openIndex(flags.index, options);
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
  const command = program
    .command('index')
    .description('add JSONL, JSON, CSV, TSV, text and Markdown files to an index, all or nothing')
    .argument('<paths...>', 'files, which may be gzipped, folders, or - for stdin')
    .requiredOption('--index <folder>', 'the index, which is created if it is missing');
  withSchemaFlags(command)
    .option('--id <column>', 'the column of ids (default: id in any case, or else file and position)')
    .option('--no-id', 'no column holds ids, whatever its name: use file and position')
    .option('--replace', 'remove every document that is not in these files')
    .addOption(
      new Option('--update', 'the rows are patches: change those columns of the documents with their ids').conflicts(
        'replace',
      ),
    )
    .option('--no-store', 'keep only the ids, not the documents')
    .addOption(profileOption())
    .addOption(formatOption())
    .option('--delimiter <character>', 'what separates cells', (text) =>
      text === 'tab' || text === '\\t' ? '\t' : text,
    )
    .option('--header <line>', 'the line of the column names', integerFrom(1))
    .option('--no-header', 'there are no column names: call them column1, column2 and so on')
    .option('--no-quotes', 'quotes are plain text, and never wrap a cell');
  return withCellFlags(command).action((paths: string[], flags: Flags) =>
    interruptibly((signal) => (flags.update ? runUpdate : run)(paths, flags, signal)),
  );
}
