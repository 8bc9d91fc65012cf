import type { Command } from 'commander';
import { NumenError } from '../errors.js';
import { cell } from '../evaluation/cell.js';
import type { LearnOptions, Pair, SearchIndex } from '../index.js';
import { type ReadOptions, readRows } from '../input/files.js';
import { badInput, type Located } from '../input/text.js';
import { describe } from '../schema/values.js';
import { encodingOption, formatOption, integerFrom } from './arguments.js';
import { openExisting } from './existing-index.js';
import { twinOf } from './file-ids.js';
import { interruptibly } from './interruption.js';
import { formatCount, printJson, withProgress } from './output.js';

interface Flags extends Pick<LearnOptions, 'dimension' | 'seed' | 'approximate'>, ReadOptions {
  index: string;
  pairs?: string;
  teacher?: string;
  json?: boolean;
}

/** A table cannot tell `7` from `'7'`, so an id is whichever of them the index has. */
async function readPairs(path: string, index: SearchIndex, flags: Flags): Promise<Located<Pair>[]> {
  const pairs: Located<Pair>[] = [];
  const ids = new Map<string, string | number>();
  for await (const row of (await readRows(path, flags)).rows) {
    const [query, id] = [cell(row, path, 'query'), cell(row, path, 'id')];
    if (!ids.has(id)) ids.set(id, (await index.get(id)) ? id : (twinOf(id) ?? id));
    pairs.push({ value: { query, id: ids.get(id) as string | number }, line: row.line });
  }
  if (pairs.length === 0) throw badInput(path, undefined, 'it holds no pairs');
  return pairs;
}

async function run(flags: Flags, signal: AbortSignal): Promise<void> {
  const { dimension, seed, approximate } = flags;
  await using index = await openExisting(flags.index);
  const located = flags.pairs === undefined ? [] : await readPairs(flags.pairs, index, flags);
  const teacher =
    flags.teacher === undefined
      ? undefined
      : await (await import('../integrations/neural.js')).loadCrossEncoder({ model: flags.teacher });
  const options = { pairs: located.map(({ value }) => value), teacher, dimension, seed, approximate, signal };
  const result = await withProgress(1, (report) =>
    index.learn({ ...options, onProgress: ({ stage, done, total }) => report?.(done / total, stage) }),
  ).catch((error) => {
    if (!(error instanceof NumenError) || error.position === undefined) throw error;
    throw badInput(flags.pairs as string, located[error.position].line, `no document has the id ${describe(error.id)}`);
  });
  if (flags.json) return printJson({ ...result, size: index.size });
  const [words, texts, size, bytes] = [result.words, result.texts, index.size, result.bytes].map(formatCount);
  console.log(
    `Learnt ${words} words from ${texts} texts, in ${bytes} bytes. ${size} documents have vectors: search with --mode hybrid.`,
  );
}

export function defineLearn(program: Command): Command {
  return program
    .command('learn')
    .description("train an embedder on an index's own text, for --mode hybrid and semantic")
    .requiredOption('--index <folder>', 'the index')
    .option('--pairs <file>', 'rows of a query and the id of a document that answers it, such as a click log')
    .option('--teacher <model>', 'a cross-encoder to learn from, by hub name or folder')
    .option('--dimension <number>', 'of each vector (default: 256)', integerFrom(2))
    .option('--seed <number>', 'the same seed and documents give the same model', integerFrom(0))
    .option('--approximate', 'search the vectors by short codes, which is far faster on many')
    .addOption(formatOption())
    .addOption(encodingOption())
    .action((flags) => interruptibly((signal) => run(flags, signal)));
}
