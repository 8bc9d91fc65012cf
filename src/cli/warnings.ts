import { formatCount } from './output.js';

const EXAMPLES_SHOWN = 5;

const SUMMARIES = {
  ignoredFiles: 'Files left out because git ignores them: {}. To read them, set --no-ignore',
  drafts: 'Pages left out as drafts or noindex: {}. To take them, set --drafts',
  repeatedIds:
    'Rows that replaced an earlier one with the same id: {}. To keep them all, index into a new folder with --no-id or another --id',
  rowsWithoutId:
    'Rows left out, since they continue an earlier row, and have no id and no filterable value: {}. To keep them, use --no-id',
  skippedCells: 'Cells left out as unreadable: {}',
  roundedCells: 'Cells rounded to the 15 to 17 digits of a number: {}. A keyword column keeps every digit',
  doubtfulFiles: 'Doubts about how files were read: {}',
};

type Kind = keyof typeof SUMMARIES;

/** Counts what an import left out or doubted, and keeps the first few cases of each kind. */
export class Warnings {
  private readonly found = new Map<Kind, { count: number; examples: string[] }>();

  add(kind: Kind, example: string): void {
    const entry = this.found.get(kind) ?? { count: 0, examples: [] };
    this.found.set(kind, entry);
    if (entry.count++ < EXAMPLES_SHOWN) entry.examples.push(example);
  }

  addFiles(kind: Kind, paths: readonly string[], reason: string): void {
    for (const path of paths) this.add(kind, `${path}: ${reason}`);
  }

  count(kind: Kind): number {
    return this.found.get(kind)?.count ?? 0;
  }

  lines(): string[] {
    return [...this.found].flatMap(([kind, { count, examples }]) =>
      kind === 'doubtfulFiles' && count === examples.length
        ? examples
        : [...examples, SUMMARIES[kind].replace('{}', formatCount(count))],
    );
  }
}
