// What a run of `numen index` did, and how that is printed.
import type { AddResult } from '../index.js';
import type { FileList } from '../input/file-list.js';
import type { Importer } from './importer.js';
import type { IndexNotes } from './index-notes.js';
import { formatCount, printJson, printMessage } from './output.js';
import type { SkippedFiles } from './skipped-files.js';

/** Either kind of importer. */
export type Source = Pick<Importer, 'path' | 'line' | 'filesDone' | 'columns' | 'drafts' | 'warnings'>;

/** What a run did. `unchanged` counts the files that a run of passages left alone. */
export interface Outcome {
  readonly result: AddResult & { unchanged?: number };
  readonly source: Source;
  readonly passages?: IndexNotes['passages'];
}

/** Prints the warnings, and gives the counts of what was left out. */
export function reportOn({ warnings, drafts }: Source, { ignored }: FileList): { ignored: number; drafts: number } {
  warnings.addFiles('ignoredFiles', ignored, 'git ignores it');
  warnings.addFiles('drafts', drafts, 'it is marked as a draft or noindex');
  for (const line of warnings.lines()) printMessage(line);
  return { ignored: ignored.length, drafts: drafts.length };
}

/** What a whole run did. */
export interface Run extends Outcome {
  readonly size: number;
  readonly list: FileList;
  readonly skipped: SkippedFiles;
}

export function printRun({ result, source, size, list, skipped }: Run, isJson = false): void {
  for (const line of skipped.problems) printMessage(line);
  const [leftOut, files] = [reportOn(source, list), list.files.length];
  const [repeatedIds, skippedCells] = [source.warnings.count('repeatedIds'), source.warnings.count('skippedCells')];
  const [added, replaced, removed, total] = [result.added, result.replaced, result.removed, size].map(formatCount);
  const unchanged = result.unchanged
    ? ` ${formatCount(result.unchanged)} of ${formatCount(files)} files are unchanged.`
    : '';
  if (isJson) printJson({ ...result, size, files, ...leftOut, repeatedIds, skippedCells, skipped: skipped.counts() });
  else
    console.log(
      [
        `Added ${added}, replaced ${replaced}, removed ${removed}.${unchanged} The index holds ${total} documents.`,
        skipped.summary() ?? [],
      ]
        .flat()
        .join('\n'),
    );
}
