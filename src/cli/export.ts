import { rename, rm, writeFile } from 'node:fs/promises';
import type { Command } from 'commander';
import { ioError, NumenError } from '../errors.js';
import { importIndex, openIndex, openVectorIndex } from '../index.js';
import { withoutNotes } from './index-notes.js';
import { formatCount, printJson } from './output.js';

interface Flags {
  index: string;
  to: string;
  json?: boolean;
}

async function exportOf(folder: string): Promise<{ bytes: Uint8Array; size: number }> {
  await using index = await openIndex(folder, { readOnly: true }).catch((error) => {
    if (error instanceof NumenError && error.code === 'INDEX_MISMATCH')
      return openVectorIndex(folder, { readOnly: true });
    throw error;
  });
  const [bytes, metadata] = [await index.export(), withoutNotes(index.metadata)];
  if (!metadata) return { bytes, size: index.size };
  await using copy = await importIndex(bytes);
  await copy.commit({ metadata });
  return { bytes: await copy.export(), size: index.size };
}

async function run({ index: folder, to, json }: Flags): Promise<void> {
  const { bytes, size } = await exportOf(folder);
  // A server that is sending the old file never meets half of the new.
  const partial = `${to}.${process.pid}.partial`;
  try {
    await writeFile(partial, bytes);
    await rename(partial, to);
  } catch (error) {
    await rm(partial, { force: true });
    throw ioError(`write ${to}`, error);
  }
  if (json) printJson({ size, bytes: bytes.length });
  else
    console.log(
      `Exported ${formatCount(size)} ${size === 1 ? 'document' : 'documents'} in ${formatCount(bytes.length)} bytes.`,
    );
}

export function defineExport(program: Command): Command {
  return program
    .command('export')
    .description('write an index as one file, for importIndex in a browser or anywhere else')
    .requiredOption('--index <folder>', 'the index')
    .requiredOption('--to <file>', 'the file, which is replaced if it exists')
    .action(run);
}
