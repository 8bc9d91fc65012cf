import { type Command, Option } from 'commander';
import { ANCHOR_STYLES } from '../documents/anchor-styles.js';
import { formatOption, integerFrom, listOf, profileOption, repeatable } from './arguments.js';
import { withEmbedderFlags } from './embedder-flags.js';
import { type Flags, runIndex, runUpdate } from './index-run.js';
import { interruptibly } from './interruption.js';
import { printRun } from './run-report.js';
import { withCellFlags, withSchemaFlags } from './schema-flags.js';
import { Watcher } from './watcher.js';

async function runOnce(paths: string[], flags: Flags, signal: AbortSignal): Promise<void> {
  printRun(await runIndex(paths, flags, signal), flags.json);
}

async function watch(paths: string[], flags: Flags, signal: AbortSignal): Promise<void> {
  const watcher = await Watcher.start(paths, flags, signal, (run) => printRun(run, flags.json));
  await watcher.stopped;
}

export function defineIndex(program: Command): Command {
  const command = program
    .command('index')
    .description(
      'add JSONL, JSON, CSV, TSV, text and Markdown files, or with --passages HTML and PDF too, all or nothing',
    )
    .argument('<paths...>', 'files, which may be gzipped, folders, or - for stdin')
    .requiredOption('--index <folder>', 'the index, which is created if it is missing');
  withSchemaFlags(command)
    .option('--id <column>', 'the column of ids (default: id in any case, or else file and position)')
    .option('--no-id', 'no column holds ids, whatever its name: use file and position')
    .option(
      '--include <glob>',
      "only the files that match; repeat it for more, or give '' to forget the last run's",
      repeatable,
    )
    .option('--exclude <glob>', 'not the files that match; it repeats as --include does', repeatable)
    .addOption(new Option('--watch', 'stay running, and index again whenever a file changes').conflicts('update'))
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
        'make a document of each section of Markdown, HTML, PDF and text files, now and in later runs, which skip unchanged files',
      ).conflicts(['update', 'id']),
    )
    .addOption(
      new Option('--anchors <style>', "whose anchors Markdown's headings get (default: github)").choices(ANCHOR_STYLES),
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
  return withCellFlags(command).action((paths: string[], flags: Flags & { watch?: boolean }) =>
    interruptibly((signal) => (flags.update ? runUpdate : flags.watch ? watch : runOnce)(paths, flags, signal)),
  );
}
