import type { Command } from 'commander';
import { invalidOption } from '../errors.js';
import type { AlterOptions, IndexOptions, SearchIndex } from '../index.js';
import { visitPath } from '../schema/paths.js';
import type { FilterType } from '../schema/settings.js';
import { describe } from '../schema/values.js';
import { type AlterFlags, patchesFor } from './alter-patches.js';
import { openExisting } from './existing-index.js';
import { commitNotes, notesOf } from './index-notes.js';
import { interruptibly } from './interruption.js';
import { speltAs } from './loose-name.js';
import { formatCount, printJson, printMessage, withProgress } from './output.js';
import { schemaOptionsOf, withCellFlags, withSchemaFlags } from './schema-flags.js';
import { columnsOf } from './spellings.js';
import { Warnings } from './warnings.js';

/** The flags, with each column as the documents spell it. */
async function respelt(index: SearchIndex, flags: AlterFlags): Promise<AlterFlags> {
  const columns = await columnsOf(index);
  const spelt = <Value>([name, value]: [string, Value]): [string, Value] => [speltAs(columns, name), value];
  const filterable = flags.filterable === false ? [] : flags.filterable?.map(spelt);
  // The passages of a changed file are found by its name.
  if (notesOf(index).passages) filterable?.push(['file', 'keyword']);
  const [html, exactWords] = [flags.html, flags.exactWords].map((names) =>
    Array.isArray(names) ? names.map((name) => speltAs(columns, name)) : names,
  );
  return { ...flags, fields: flags.fields?.map(spelt), filterable, html, exactWords };
}

/** A field that no document has may be meant for later. But where it takes another's place, it is likelier misspelt. */
function checkUnseen(index: SearchIndex, after: IndexOptions, unseen: Set<string>, warnings: Warnings): void {
  const { fields, options } = index.info();
  const before = { fields, filterable: Object.keys(options.filterable ?? {}) };
  for (const path of unseen) {
    const problem = `No document has a value in ${describe(path)}`;
    for (const option of ['fields', 'filterable'] as const) {
      const list = Object.keys(after[option] ?? {});
      const dropped = before[option].filter((other) => !list.includes(other));
      if (list.includes(path) && dropped.length > 0)
        throw invalidOption(
          `${problem}, and --${option} leaves out ${dropped.map(describe).join(', ')}. If both are meant, alter in two steps`,
        );
    }
    warnings.add('doubtfulFiles', problem);
  }
}

/** A listed field takes only text and numbers, where one that an index found may hold anything else beside them. */
async function checkListable(index: SearchIndex, paths: readonly string[]): Promise<void> {
  for await (const document of index.documents())
    for (const path of paths)
      visitPath(document, path, (value) => {
        if (typeof value === 'object' || typeof value === 'boolean')
          throw invalidOption(
            `A number is searched only in a list of fields, and ${describe(path)} cannot be in one, since it also holds ${describe(value)}. Say what to search with --fields`,
          );
      });
}

/** Of an index that searches every string: lists its fields if need be, so that text which becomes a number is still found. */
async function keepSearching(index: SearchIndex, after: IndexOptions, flags: AlterFlags): Promise<void> {
  const { fields, options } = index.info();
  const holds = (path: string, ...types: FilterType[]): boolean =>
    types.includes(after.filterable?.[path] as FilterType);
  const needsList = options.fields ? notesOf(index).findsFields : fields.some((path) => holds(path, 'number'));
  // Another list has every document split anew, numbers and all. The same one does not, so it must come first.
  const isOtherList = flags.fields && String(flags.fields.map(([path]) => path).sort()) !== String(fields.toSorted());
  if (!needsList || isOtherList) return;
  const searchable = fields.filter((path) => !holds(path, 'boolean', 'point'));
  await checkListable(index, searchable);
  await commitNotes(index, { findsFields: true });
  const rules = (options.fields ?? {}) as Record<string, number>;
  const listed = searchable.map((path) => [path, Object.hasOwn(rules, path) ? rules[path] : 1]);
  await index.alter({ fields: Object.fromEntries(listed) }, { signal: flags.signal });
}

async function alter(index: SearchIndex, changes: AlterOptions, flags: AlterFlags): Promise<void> {
  const { signal } = flags;
  const { options } = index.info();
  const after: IndexOptions = {
    ...options,
    fields: changes.fields ?? options.fields,
    filterable: changes.filterable ?? options.filterable,
  };
  const warnings = new Warnings();
  const { patches, unseen } = await patchesFor(index, after, flags, warnings);
  checkUnseen(index, after, unseen, warnings);
  if (patches.length > 0) {
    await keepSearching(index, after, flags);
    // The commit of `alter` is that of these too.
    await index.update(patches, { signal });
  }
  await withProgress(index.size, (report) =>
    index.alter(changes, {
      signal,
      onProgress: ({ documents }) => report?.(documents, `${formatCount(documents)} documents`),
    }),
  );
  if (flags.fields && notesOf(index).findsFields) await commitNotes(index, { findsFields: false });
  await commitNotes(index, {
    point: flags.point,
    findsFields: (changes.fields && !flags.fields && !options.fields) || undefined,
  });
  for (const line of warnings.lines()) printMessage(line);
}

function reportDropped(use: string, before: readonly string[], after: readonly string[]): void {
  const dropped = before.filter((path) => !after.includes(path));
  if (dropped.length > 0) printMessage(`No longer ${use}: ${dropped.map(describe).join(', ')}`);
}

async function run(given: AlterFlags): Promise<void> {
  if (
    [given.fields, given.filterable, given.synonyms, given.html, given.exactWords, given.point].every(
      (flag) => flag === undefined,
    )
  )
    throw invalidOption(
      'There is nothing to change. Give --fields, --filterable, --synonyms, --html, --exact-words or --point',
    );
  const index = await openExisting(given.index);
  try {
    const flags = await respelt(index, given);
    const before = index.info();
    await alter(index, await schemaOptionsOf(flags, before), flags);
    const { size, options, fields } = index.info();
    const holdsText = (path: string): boolean => !['boolean', 'point'].includes(options.filterable?.[path] ?? '');
    const wasText = (path: string): boolean => holdsText(path) || !before.options.filterable?.[path];
    reportDropped('searched', before.fields.filter(wasText), fields.filter(holdsText));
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
    .option('--no-html', 'leave no field HTML')
    .option('--no-exact-words', 'let every field match near words')
    .option('--no-synonyms', 'remove all synonyms');
  return withCellFlags(command).action((flags: AlterFlags) => interruptibly((signal) => run({ ...flags, signal })));
}
