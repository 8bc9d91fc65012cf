import type { Command } from 'commander';
import { invalidOption } from '../errors.js';
import type { AlterOptions, SearchIndex } from '../index.js';
import type { Row } from '../input/json.js';
import { describe } from '../schema/values.js';
import { type CellFlags, CellReader } from './cell-reader.js';
import { openExisting } from './existing-index.js';
import { interruptibly } from './interruption.js';
import { speltAs } from './loose-name.js';
import { formatCount, printJson, printMessage, withProgress } from './output.js';
import { pathsIn, type SchemaFlags, schemaOptionsOf, withCellFlags, withSchemaFlags } from './schema-flags.js';
import { Warnings } from './warnings.js';

interface Flags extends SchemaFlags, CellFlags {
  index: string;
  json?: boolean;
}

/** How many documents are read to learn how the columns are spelt. */
const SAMPLE = 1000;

/** The flags, with each column as the documents spell it. */
async function respelt(index: SearchIndex, flags: Flags): Promise<Flags> {
  const { fields, options } = index.info();
  const columns = new Set([...fields, ...Object.keys(options.filterable ?? {})]);
  let count = 0;
  for await (const document of index.documents()) {
    for (const key of Object.keys(document)) columns.add(key);
    if (++count === SAMPLE) break;
  }
  const spelt = <Value>([name, value]: [string, Value]): [string, Value] => [speltAs([...columns], name), value];
  const filterable = flags.filterable === false ? false : flags.filterable?.map(spelt);
  return { ...flags, fields: flags.fields?.map(spelt), filterable };
}

/** A cell of a table is stored as text until its column is filterable. These patches give such cells their values. */
async function* cellsAsValues(index: SearchIndex, flags: Flags, warnings: Warnings): AsyncGenerator<Row> {
  const { fields, options } = index.info();
  const { filterable = {}, idField = 'id' } = options;
  const columns = (flags.filterable || []).filter(([name]) => !Object.hasOwn(filterable, name));
  const readers = columns.map(
    ([name, type]) => new CellReader({ path: flags.index, name, type }, flags, undefined, warnings),
  );
  const unseen = new Set(pathsIn(flags).filter((path) => !fields.includes(path) && !Object.hasOwn(filterable, path)));
  if (readers.length === 0 && unseen.size === 0) return;
  for await (const stored of index.documents()) {
    const document = structuredClone(stored);
    for (const reader of readers) {
      reader.joinCoordinates(document);
      reader.readInto(document, undefined);
    }
    for (const path of unseen) if (path in document || path.split('.')[0] in document) unseen.delete(path);
    const changed = Object.keys({ ...stored, ...document }).filter(
      (key) => JSON.stringify(stored[key]) !== JSON.stringify(document[key]),
    );
    const kept = [idField, idField.split('.')[0]].filter((key) => Object.hasOwn(stored, key));
    if (changed.some((key) => kept.includes(key)))
      throw invalidOption(`${describe(idField)} holds the ids, whose type cannot change`);
    if (changed.length > 0) yield Object.fromEntries([...kept, ...changed].map((key) => [key, document[key] ?? null]));
  }
  // A misspelt name would otherwise take the place of the right one.
  for (const path of index.size > 0 ? unseen : [])
    warnings.add('doubtfulFiles', `No document has a value in ${describe(path)}`);
}

async function alter(index: SearchIndex, changes: AlterOptions, flags: Flags, signal: AbortSignal): Promise<void> {
  const warnings = new Warnings();
  // The commit of `alter` is that of these too.
  if (index.info().options.store === true) await index.update(cellsAsValues(index, flags, warnings), { signal });
  await withProgress(index.size, (report) =>
    index.alter(changes, {
      signal,
      onProgress: ({ documents }) => report(documents, `${formatCount(documents)} documents`),
    }),
  );
  for (const line of warnings.lines()) printMessage(line);
}

function reportDropped(use: string, before: readonly string[], after: readonly string[]): void {
  const dropped = before.filter((path) => !after.includes(path));
  if (dropped.length > 0) printMessage(`No longer ${use}: ${dropped.map(describe).join(', ')}`);
}

async function run(given: Flags, signal: AbortSignal): Promise<void> {
  if ([given.fields, given.filterable, given.synonyms].every((flag) => flag === undefined))
    throw invalidOption('There is nothing to change. Give --fields, --filterable or --synonyms');
  const index = await openExisting(given.index);
  try {
    const flags = await respelt(index, given);
    const before = index.info();
    await alter(index, await schemaOptionsOf(flags), flags, signal);
    const { size, options, fields } = index.info();
    reportDropped('searched', before.fields, fields);
    reportDropped('filterable', Object.keys(before.options.filterable ?? {}), Object.keys(options.filterable ?? {}));
    if (flags.json) printJson({ size, options });
    else console.log(`Altered the index of ${formatCount(size)} documents.`);
  } finally {
    await index.close({ commit: false });
  }
}

export function defineAlter(program: Command): Command {
  const command = program
    .command('alter')
    .description('change the fields, filterable fields or synonyms of an index; each flag replaces the old list whole')
    .requiredOption('--index <folder>', 'the index');
  withSchemaFlags(command)
    .option('--no-filterable', 'leave no field filterable')
    .option('--no-synonyms', 'remove all synonyms');
  return withCellFlags(command).action((flags: Flags) => interruptibly((signal) => run(flags, signal)));
}
