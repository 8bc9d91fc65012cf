import type { Command } from 'commander';
import { openExisting } from './existing-index.js';
import { interruptibly } from './interruption.js';
import { formatCount, printJson, printMessage, withProgress } from './output.js';

async function run(flags: { index: string; json?: boolean }, signal: AbortSignal): Promise<void> {
  await using index = await openExisting(flags.index);
  const before = index.info();
  const result = await withProgress(index.size, (report) =>
    index.upgrade({
      signal,
      onProgress: ({ documents }) => report?.(documents, `${formatCount(documents)} documents`),
    }),
  );
  const { format, analyser, size, segments } = index.info();
  if (flags.json) return printJson({ format, ...result, size });
  const isChanged =
    JSON.stringify([format, analyser, segments]) !== JSON.stringify([before.format, before.analyser, before.segments]);
  const versions = `format ${format}, analyser ${analyser}`;
  console.log(
    isChanged ? `Upgraded ${formatCount(size)} documents to ${versions}.` : `The index stays at ${versions}.`,
  );
  if (result.reason) printMessage(result.reason);
}

export function defineUpgrade(program: Command): Command {
  return program
    .command('upgrade')
    .description('rewrite an index in the newest format, and with the newest word rules if it stores its text')
    .requiredOption('--index <folder>', 'the index')
    .action((flags) => interruptibly((signal) => run(flags, signal)));
}
