import { writeSync } from 'node:fs';

const uncommitted = new Set<string>();

/** Written directly, since nothing asynchronous runs at exit. */
function warn(): void {
  const folders = [...uncommitted].join(', ');
  writeSync(
    2,
    `NumenWarning: writes to ${folders} were never committed, and are lost. Await commit() or close() before exiting.\n`,
  );
}

/** Keeps track of the folders that have uncommitted writes, to say so once if the process exits. */
export function setUncommitted(folder: string, isUncommitted: boolean): void {
  if (uncommitted.has(folder) === isUncommitted) return;
  process.off('exit', warn);
  if (isUncommitted) uncommitted.add(folder);
  else uncommitted.delete(folder);
  if (uncommitted.size > 0) process.on('exit', warn);
}
