// One run of `numen index`, which is all or nothing.
import { existsSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { extname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { SECTION_FIELDS } from '../documents/section-names.js';
import { invalidOption, NumenError } from '../errors.js';
import { type IndexInfo, type IndexOptions, openIndex, type Progress, type SearchIndex } from '../index.js';
import { type Choice, type FileList, listFiles } from '../input/file-list.js';
import { endingOf } from '../input/file-names.js';
import { ROW_ENDINGS, SECTIONED } from '../input/files.js';
import type { Row } from '../input/json.js';
import { badInput } from '../input/text.js';
import type { ModelEmbedder } from '../integrations/neural.js';
import { type EmbedderFlags, embedderOptionsOf, loadChosen, notesAt } from './embedder-flags.js';
import { openExisting } from './existing-index.js';
import { fileNameFor, removeFiles, removeRows, unknownFile } from './file-ids.js';
import { discardFirstRun, hasIndex, markFirstRun, unmarkFirstRun } from './first-run.js';
import { findingFields } from './found-fields.js';
import { Importer } from './importer.js';
import { commitNotes, type IndexNotes, notesOf } from './index-notes.js';
import { formatCount, printJson, withProgress } from './output.js';
import type { PassageFlags } from './passage-importer.js';
import { type Outcome, type Run, reportOn, type Source } from './run-report.js';
import { pathsIn, type SchemaFlags, schemaOptionsOf } from './schema-flags.js';
import { SkippedFiles } from './skipped-files.js';
import { columnsOf } from './spellings.js';
import { fittedPatches, printUpdate } from './update.js';

export interface Flags
  extends PassageFlags,
    SchemaFlags,
    Choice,
    EmbedderFlags,
    Pick<IndexOptions, 'profile' | 'approximate'> {
  store: boolean;
  ignore: boolean;
  passages?: boolean;
  /** No flag, but a note of the index. */
  findsFields?: boolean | undefined;
  /** No flag: a watched folder need have no files yet. */
  mayBeEmpty?: boolean;
  /** As it was typed. A file need not have the columns that the index remembers. */
  typed: Flags;
  json?: boolean;
  update?: boolean;
}

type AnyIndex = SearchIndex<Row, unknown>;

/** Where ids go under --no-id, so that a column called id keeps its values. */
const OWN_ID_FIELD = '_numen_id';
const PASSAGE_FIELDS = { ...SECTION_FIELDS, heading: 0.5 };
/** Those that release 0.2 gave an index of passages. Its next run takes the present ones. */
const OLD_PASSAGE_FIELDS = { heading: 4, headings: 1, text: 1, title: 1 };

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
  const { files, missing, unreadable } = list;
  const ignored = [...list.ignored, ...list.excluded];
  // It would remove that file's documents.
  if (flags.replace && unreadable.length > 0) throw unreadable[0];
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
    let removed = await removeFiles(index, namesOf(ignored));
    for (const path of missing) {
      const count = await removeFiles(index, namesOf([path]));
      if (count === 0 && !flags.isWatching) throw unknownFile(path);
      removed += count;
    }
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
  {
    paths,
    list,
    skipped,
    embedder,
  }: { paths: string[]; list: FileList; skipped: SkippedFiles; embedder: ModelEmbedder | undefined },
  flags: Flags,
  signal: AbortSignal,
): Promise<Outcome> {
  // Its parsers take longer to load than most commands do to run.
  const { PassageImporter } = await import('./passage-importer.js');
  const importer = new PassageImporter(index, flags, embedder, skipped);
  const result = await reading(list.files, importer, (onProgress) => importer.run(paths, list, { signal, onProgress }));
  if (importer.unchanged === 0) checkColumns(flags, importer);
  const hasOldFields = !flags.fields && isDeepStrictEqual(index.info().options.fields, OLD_PASSAGE_FIELDS);
  if (hasOldFields && index.info().options.store === true) await index.alter({ fields: PASSAGE_FIELDS }, { signal });
  return { result: { ...result, unchanged: importer.unchanged }, source: importer, passages: importer.notes };
}

/** The flags, with what the index remembers of earlier runs. */
function withNotes(flags: Flags, notes: IndexNotes, isFirstRun: boolean): Flags {
  const listsFields = isFirstRun && !flags.fields && Boolean(flags.html || flags.exactWords);
  if (listsFields && !flags.store) throw invalidOption('With --no-store, --html and --exact-words need --fields');
  return {
    ...flags,
    typed: flags,
    include: flags.include?.filter(Boolean) ?? notes.include,
    exclude: flags.exclude?.filter(Boolean) ?? notes.exclude,
    anchors: flags.anchors ?? notes.anchors,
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

export async function runUpdate(paths: string[], typed: Flags, signal: AbortSignal): Promise<void> {
  const list = await listFiles(paths, { ...typed, endings: ROW_ENDINGS, own: typed.index });
  const { files, unreadable } = list;
  if (unreadable.length > 0) throw unreadable[0];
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

/** A glob that names an ending, such as `*.rst`, has those files read as text. */
const endingsNamedBy = ({ include = [] }: Choice): string[] =>
  include
    .flatMap(
      (glob) =>
        /\.\{([\w,]+)\}$/
          .exec(glob)?.[1]
          .split(',')
          .map((ending) => `.${ending}`) ?? extname(glob),
    )
    .filter((ending) => /^\.\w+$/.test(ending));

export async function runIndex(paths: string[], typed: Flags, signal: AbortSignal): Promise<Run> {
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
  if ((flags.maxLength !== undefined || flags.anchors) && !hasPassages)
    throw invalidOption(`${flags.anchors ? '--anchors' : '--max-length'} needs --passages`);
  const endings = hasPassages ? [...SECTIONED.keys(), ...endingsNamedBy(flags)] : ROW_ENDINGS;
  const list = await listFiles(paths, {
    endings,
    include: flags.include,
    exclude: flags.exclude,
    own: flags.index,
    allowsMissing: !isFirstRun,
    ignore: flags.ignore,
    allowsNone: flags.mayBeEmpty || (hasPassages && !isFirstRun),
    allowsAllIgnored: !isFirstRun,
  });
  const hasSections = (path: string): boolean =>
    flags.format ? ['text', 'markdown'].includes(flags.format) : path === '-' || endings.includes(endingOf(path));
  const sectionless = hasPassages ? list.files.find((path) => !hasSections(path)) : undefined;
  if (sectionless) throw badInput(sectionless, undefined, `only files that end in ${endings.join(', ')} have passages`);
  const skipped = new SkippedFiles(list);
  const model = embedderOptionsOf(flags, notes);
  const embedder = model && (await loadChosen(model));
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
    ? importPassages(index, { paths, list, skipped, embedder }, flags, signal)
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
    include: flags.include,
    exclude: flags.exclude,
    anchors: flags.anchors,
    list: flags.list,
    fillDown: flags.fillDown,
    point: flags.point,
    findsFields: flags.findsFields,
  });
  await index.close();
  await unmarkFirstRun(flags.index);
  return { ...outcome, size, list, skipped };
}
