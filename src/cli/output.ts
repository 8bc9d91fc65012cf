/** Characters that a terminal would act on, or that reorder what it shows. */
const CONTROL = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Text that is safe to show on one line of a terminal. */
export function printable(text: string): string {
  return text.replace(/[\t\n\r]+/g, ' ').replace(CONTROL, '�');
}

/** An error, a warning or a hint, on one line of stderr. */
export function printMessage(message: string): void {
  console.error(`numen: ${printable(message)}`);
}

export function printJson(value: unknown): void {
  const escaped = (char: string): string =>
    char === '\n' ? char : `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  console.log(JSON.stringify(value, undefined, 2).replace(CONTROL, escaped));
}

/** The first column is aligned left and the others right, unless all are text. */
export function printTable(rows: readonly (readonly string[])[], allText = false): void {
  const cells = rows.map((row) => row.map(printable));
  const widths = cells[0].map((_, column) => Math.max(...cells.map((row) => row[column].length)));
  for (const row of cells) {
    console.log(
      row
        .map((cell, at) => (at === 0 || allText ? cell.padEnd(widths[at]) : cell.padStart(widths[at])))
        .join('  ')
        .trimEnd(),
    );
  }
}

/** Not by `toLocaleString`, whose first call takes longer than a search. */
export function formatCount(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(?:\d{3})+$)/g, ',');
}

/** Runs a task under a progress bar on stderr, which only a terminal shows. The task reports how much is done. */
export async function withProgress<Result>(
  total: number,
  task: (report?: (done: number, label: string) => void) => Promise<Result>,
): Promise<Result> {
  if (!process.stderr.isTTY) return task();
  const { SingleBar } = await import('cli-progress');
  const bar = new SingleBar({
    format: total > 0 ? '{bar} {percentage}%  {label}' : '{label}',
    clearOnComplete: true,
    linewrap: true,
    barsize: 30,
  });
  bar.start(total, 0, { label: '' });
  try {
    return await task((done, label) => bar.update(done, { label: printable(label) }));
  } finally {
    bar.stop();
  }
}
