import { existsSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { type Command, Option } from 'commander';
import { invalidOption, NumenError } from '../errors.js';
import {
  type AddResult,
  type IndexInfo,
  type IndexOptions,
  openIndex,
  type Progress,
  type SearchIndex,
} from '../index.js';
import { type FileList, listFiles } from '../input/file-list.js';
import { ROW_ENDINGS, SECTIONED } from '../input/files.js';
import type { Row } from '../input/json.js';
import { badInput } from '../input/text.js';
import { loadEmbedder, type ModelEmbedder } from '../integrations/neural.js';
import { formatOption, integerFrom, listOf, profileOption } from './arguments.js';
import { type EmbedderFlags, embedderOptionsOf, notesAt, withEmbedderFlags } from './embedder-flags.js';
import { openExisting } from './existing-index.js';
import { fileNameFor, removeFiles, removeRows } from './file-ids.js';
import { discardFirstRun, hasIndex, markFirstRun, unmarkFirstRun } from './first-run.js';
import { findingFields } from './found-fields.js';
import { Importer } from './importer.js';
import { commitNotes, type IndexNotes, notesOf } from './index-notes.js';
import { interruptibly } from './interruption.js';
import { formatCount, printJson, printMessage, withProgress } from './output.js';
import type { PassageFlags } from './passage-importer.js';
import { pathsIn, type SchemaFlags, schemaOptionsOf, withCellFlags, withSchemaFlags } from './schema-flags.js';
import { columnsOf } from './spellings.js';
import { fittedPatches, printUpdate } from './update.js';

interface Flags extends PassageFlags, SchemaFlags, EmbedderFlags, Pick<IndexOptions, 'profile' | 'approximate'> {
  store: boolean;
  ignore: boolean;
  passages?: boolean;
  /** No flag, but a note of the index. */
  findsFields?: boolean | undefined;
  /** As it was typed. A file need not have the columns that the index remembers. */
  typed: Flags;
  json?: boolean;
  update?: boolean;
}

/** Either kind of importer. */
type Source = Pick<Importer, 'path' | 'line' | 'filesDone' | 'columns' | 'drafts' | 'warnings'>;

/** What a run did. `unchanged` counts the files that a run of passages left alone. */
interface Outcome {
  readonly result: AddResult & { unchanged?: number };
  readonly source: Source;
  readonly passages?: IndexNotes['passages'];
}

type AnyIndex = SearchIndex<Row, unknown>;

/** Where ids go under --no-id, so that a column called id keeps its values. */
const OWN_ID_FIELD = '_numen_id';
/** A section's own heading counts for more than those above it. */
const PASSAGE_FIELDS = { heading: 4, headings: 1, title: 1, text: 1 };

/** A misspelt name in a flag would otherwise make an index that silently lacks that field. */
function checkColumns({ typed: flags }: Flags, { columns }: Source): void {
  for (const name of columns.size > 0 ? pathsIn(flags).concat(flags.fillDown ?? [], flags.list ?? []) : []) {
    if (columns.has(name) || columns.has(name.split('.')[0])) continue;
    const isPoint = (flags.filterable || []).some(([path, type]) => path === name && type === 'point');
    const remedy = columns.has('geometry')
      ? '. A feature of GeoJSON has its point in geometry, and its other values under properties, as in properties.name'
      : isPoint
        ? `. To make a point of two of them, set --point ${name}:LATITUDE,LONGITUDE`
        : '';
    throw new NumenError(
      'INVALID_OPTION',
      `No row has a value in "${name}". The columns are ${[...columns].slice(0, 50).join(', ')}${remedy}`,
    );
  }
}

/** Runs a write that reads the files, under a progress bar. An error about a document names its file and line. */
function reading<Result>(
  files: string[],
  importer: Source,
  write: (onProgress: ((progress: Progress) => void) | undefined) => Promise<Result>,
): Promise<Result> {
  return withProgress(files.length > 1 ? files.length : 0, (report) =>
    write(
      report &&
        (({ documents, bytes }) =>
          report(importer.filesDone, `${formatCount(documents)} documents, ${formatCount(bytes / 1e6)} MB`)),
    ),
  ).catch((error) => {
    const position = /^The (document|patch) at position \d+/;
    const isAboutRow = error instanceof NumenError && position.test(error.message);
    throw isAboutRow ? badInput(importer.path, importer.line, error.message.replace(position, 'this row')) : error;
  });
}

async function importFiles(index: AnyIndex, list: FileList, flags: Flags, signal: AbortSignal): Promise<Outcome> {
  const { files, ignored } = list;
  // The documents that --replace does away with have no say in how a column is spelt.
  const importer = new Importer(flags, index.info().options, flags.replace ? [] : await columnsOf(index));
  const namesOf = (paths: readonly string[]): string[] => paths.map((path) => fileNameFor(path, flags.index));
  const documents = importer.documents(files, () => {
    checkColumns(flags, importer);
    const areAllDrafts = files.length > 0 && importer.drafts.length === files.length;
    if (flags.replace && importer.columns.size === 0 && !areAllDrafts)
      throw badInput(files[0] ?? ignored[0], undefined, 'there are no rows, so --replace would empty the index');
  });
  return findingFields(index, documents, flags.findsFields, signal, async (rows) => {
    // First, since a row of this run may have such a name for its id.
    const removed = await removeFiles(index, namesOf(ignored));
    const result = await reading(files, importer, (onProgress) =>
      index.add(rows, { replace: flags.replace ? 'all' : undefined, signal, onProgress }),
    );
    result.removed += removed + (await index.remove(namesOf(importer.drafts).filter((id) => !importer.hasGiven(id))));
    // A file that has become shorter leaves its old last rows behind.
    for (const [file, count] of importer.numbered) result.removed += await removeRows(index, file, count);
    return { result, source: importer };
  });
}

async function importPassages(
  index: AnyIndex,
  { paths, list, embedder }: { paths: string[]; list: FileList; embedder: ModelEmbedder | undefined },
  flags: Flags,
  signal: AbortSignal,
): Promise<Outcome> {
  // Its parsers take longer to load than most commands do to run.
  const { PassageImporter } = await import('./passage-importer.js');
  const importer = new PassageImporter(index, flags, embedder);
  const result = await reading(list.files, importer, (onProgress) => importer.run(paths, list, { signal, onProgress }));
  if (importer.unchanged === 0) checkColumns(flags, importer);
  return { result: { ...result, unchanged: importer.unchanged }, source: importer, passages: importer.notes };
}

/** The flags, with what the index remembers of earlier runs. */
function withNotes(flags: Flags, notes: IndexNotes, isFirstRun: boolean): Flags {
  const listsFields = isFirstRun && !flags.fields && Boolean(flags.html || flags.exactWords);
  if (listsFields && !flags.store) throw invalidOption('With --no-store, --html and --exact-words need --fields');
  return {
    ...flags,
    typed: flags,
    list: flags.list ?? notes.list,
    fillDown: flags.fillDown ?? (flags.update ? undefined : notes.fillDown),
    point: flags.point ?? notes.point,
    findsFields: listsFields || notes.findsFields,
  };
}

async function infoAt(path: string): Promise<IndexInfo | undefined> {
  if (!hasIndex(path)) return undefined;
  await using index = await openIndex(path, { readOnly: true });
  return index.info();
}

async function optionsOf(flags: Flags): Promise<IndexOptions> {
  const needsInfo = flags.fields || flags.html || flags.exactWords || flags.point;
  return {
    ...(await schemaOptionsOf(flags, needsInfo && (await infoAt(flags.index)))),
    profile: flags.profile,
    idField: flags.id === false ? OWN_ID_FIELD : flags.id,
    store: flags.store ? undefined : false,
    approximate: flags.approximate,
  };
}

/** The passages of a changed file are found by its name. */
function forPassages({ fields, filterable, ...options }: IndexOptions, isFirstRun: boolean): IndexOptions {
  return {
    ...options,
    fields: fields ?? (isFirstRun ? PASSAGE_FIELDS : undefined),
    filterable: filterable || isFirstRun ? { ...filterable, file: 'keyword' } : undefined,
  };
}

/** Prints the warnings, and gives the counts of what was left out. */
function reportOn({ warnings, drafts }: Source, { ignored }: FileList): { ignored: number; drafts: number } {
  warnings.addFiles('ignoredFiles', ignored, 'git ignores it');
  warnings.addFiles('drafts', drafts, 'it is marked as a draft or noindex');
  for (const line of warnings.lines()) printMessage(line);
  return { ignored: ignored.length, drafts: drafts.length };
}

async function runUpdate(paths: string[], typed: Flags, signal: AbortSignal): Promise<void> {
  const list = await listFiles(paths, { endings: ROW_ENDINGS, ignore: typed.ignore });
  const { files } = list;
  const index = await openExisting(typed.index, await optionsOf(typed), typed);
  try {
    const flags = withNotes(typed, notesOf(index), false);
    const importer = new Importer(flags, index.info().options, await columnsOf(index));
    const result = await findingFields(
      index,
      fittedPatches(index, importer, files),
      flags.findsFields,
      signal,
      (patches) => reading(files, importer, (onProgress) => index.update(patches, { signal, onProgress })),
    );
    await index.commit();
    reportOn(importer, list);
    if (flags.json) printJson({ ...result, size: index.size, files: files.length });
    else printUpdate(result);
  } finally {
    await index.close({ commit: false });
  }
}

function printOutcome({ result, source }: Outcome, size: number, list: FileList, isJson = false): void {
  const [leftOut, files] = [reportOn(source, list), list.files.length];
  const [repeatedIds, skippedCells] = [source.warnings.count('repeatedIds'), source.warnings.count('skippedCells')];
  const [added, replaced, removed, total] = [result.added, result.replaced, result.removed, size].map(formatCount);
  const unchanged = result.unchanged
    ? ` ${formatCount(result.unchanged)} of ${formatCount(files)} files are unchanged.`
    : '';
  if (isJson) printJson({ ...result, size, files, ...leftOut, repeatedIds, skippedCells });
  else
    console.log(
      `Added ${added}, replaced ${replaced}, removed ${removed}.${unchanged} The index holds ${total} documents.`,
    );
}

async function run(paths: string[], typed: Flags, signal: AbortSignal): Promise<void> {
  await discardFirstRun(typed.index);
  const given = await optionsOf(typed);
  const [hadFolder, isFirstRun] = [existsSync(typed.index), !hasIndex(typed.index)];
  const notes = await notesAt(typed.index);
  const flags = withNotes(typed, notes, isFirstRun);
  const hasPassages = flags.passages || notes.passages !== undefined;
  if (hasPassages && (typed.html || typed.list || typed.fillDown || (typed.exactWords && !typed.fields)))
    throw invalidOption(
      'An index of passages takes no --html, --list or --fill-down, and --exact-words only with --fields',
    );
  if (flags.maxLength !== undefined && !hasPassages) throw invalidOption('--max-length needs --passages');
  const list = await listFiles(paths, {
    endings: hasPassages ? [...SECTIONED.keys()] : ROW_ENDINGS,
    ignore: flags.ignore,
    allowsNone: hasPassages && !isFirstRun,
    allowsAllIgnored: !isFirstRun,
  });
  const model = embedderOptionsOf(flags, notes);
  const embedder = model && (await loadEmbedder(model));
  const index: AnyIndex = await openIndex(flags.index, {
    ...(hasPassages ? forPassages(given, isFirstRun) : given),
    embedder,
  }).catch((error) => {
    const isAboutRules = error?.code === 'INDEX_MISMATCH' && !typed.fields && /^The option fields/.test(error.message);
    if (!isAboutRules) throw error;
    throw new NumenError(
      'INDEX_MISMATCH',
      'The index has other rules for its fields. To change them, run numen alter with the same --html or --exact-words',
    );
  });
  if (isFirstRun) await markFirstRun(flags.index);
  const importing = hasPassages
    ? importPassages(index, { paths, list, embedder }, flags, signal)
    : importFiles(index, list, flags, signal);
  const outcome = await importing.catch(async (error) => {
    await index.close({ commit: false });
    await discardFirstRun(flags.index);
    if (!hadFolder) await rmdir(flags.index).catch(() => undefined);
    throw error;
  });
  const { size } = index;
  await commitNotes(index, {
    embedder: model,
    passages: outcome.passages,
    list: flags.list,
    fillDown: flags.fillDown,
    point: flags.point,
    findsFields: flags.findsFields,
  });
  await index.close();
  await unmarkFirstRun(flags.index);
  printOutcome(outcome, size, list, flags.json);
}

export function defineIndex(program: Command): Command {
  const command = program
    .command('index')
    .description('add JSONL, JSON, CSV, TSV, text, Markdown and HTML files to an index, all or nothing')
    .argument('<paths...>', 'files, which may be gzipped, folders, or - for stdin')
    .requiredOption('--index <folder>', 'the index, which is created if it is missing');
  withSchemaFlags(command)
    .option('--id <column>', 'the column of ids (default: id in any case, or else file and position)')
    .option('--no-id', 'no column holds ids, whatever its name: use file and position')
    .option('--no-ignore', 'also read the files that git ignores')
    .option('--drafts', 'also take the pages that are marked as drafts or noindex')
    .option('--replace', 'remove every document that is not in these files')
    .addOption(
      new Option('--update', 'the rows are patches: change those columns of the documents with their ids').conflicts(
        'replace',
      ),
    )
    .addOption(
      new Option(
        '--passages',
        'make a document of each section of Markdown, HTML and text files, now and in later runs, which skip unchanged files',
      ).conflicts(['update', 'id']),
    )
    .option('--max-length <characters>', 'of a passage (default: 1000)', integerFrom(50))
    .option('--approximate', "search the embedder's vectors by short codes, which is far faster on many")
    .option('--no-store', 'keep only the ids, not the documents')
    .addOption(profileOption())
    .addOption(formatOption())
    .option('--list <list>', 'the columns whose cells hold several values, such as "Gold, Opal"', listOf(String))
    .option(
      '--fill-down <column>',
      'fill the empty cells of a row from the first row with the same value in this column',
    )
    .option('--delimiter <character>', 'what separates cells', (text) =>
      text === 'tab' || text === '\\t' ? '\t' : text,
    )
    .option('--header <line>', 'the line of the column names', integerFrom(1))
    .option('--no-header', 'there are no column names: call them column1, column2 and so on')
    .option('--quotes', 'quotes wrap a cell, even where its lines look like rows')
    .option('--no-quotes', 'quotes are plain text, and never wrap a cell');
  withEmbedderFlags(command, 'give each document a vector from this model, by hub name or folder');
  return withCellFlags(command).action((paths: string[], flags: Flags) =>
    interruptibly((signal) => (flags.update ? runUpdate : run)(paths, flags, signal)),
  );
}
