import { availableParallelism, cpus } from 'node:os';
import type { Command } from 'commander';
import { engineInfo, type IndexInfo, openIndex } from '../index.js';
import { withoutNotes } from './index-notes.js';
import { formatCount, printJson, printTable } from './output.js';

/** What each kernel proves the CPU to have. */
const FEATURES: Record<string, string[]> = {
  avx2: ['avx2', 'fma', 'bmi1'],
  sse42: ['sse4.2', 'popcnt'],
  neon: ['neon', 'crc32'],
};

type Summary = Pick<IndexInfo, 'size' | 'format' | 'analyser' | 'options' | 'model' | 'fields' | 'segments'> & {
  bytes: number;
  metadata: unknown;
};

async function summarise(path: string, verify: boolean): Promise<Summary> {
  await using index = await openIndex(path, { readOnly: true });
  if (verify) await index.check();
  const { size, format, analyser, options, model, fields, segments } = index.info();
  return {
    size,
    format,
    analyser,
    bytes: segments.reduce((sum, { bytes }) => sum + bytes, 0),
    options,
    model,
    fields,
    segments,
    metadata: index.metadata,
  };
}

async function info(flags: { index?: string; json?: boolean }, command: Command): Promise<void> {
  const engine = engineInfo();
  const cpu = {
    model: cpus()[0]?.model ?? 'unknown',
    cores: availableParallelism(),
    features: engine.kernels.flatMap((name) => FEATURES[name] ?? []),
  };
  const index = flags.index === undefined ? undefined : await summarise(flags.index, false);
  const version = command.parent?.version();
  if (flags.json) return printJson({ version, node: process.version, ...engine, cpu, index });
  const rows = [
    ['Version', `numen-search ${version} on Node ${process.version}`],
    [
      'Engine',
      engine.engine === 'native' ? `native, kernel ${engine.kernel} (of ${engine.kernels.join(', ')})` : 'fallback',
    ],
    ['Reason', engine.reason],
    ['CPU', [cpu.model, `${cpu.cores} cores`, ...cpu.features].join(', ')],
    ['Format', index && `${index.format}, analyser ${index.analyser}`],
    ['Documents', index && formatCount(index.size)],
    ['Removed', index && formatCount(index.segments.reduce((sum, { removed }) => sum + removed, 0))],
    ['Segments', index && `${index.segments.length}, ${formatCount(index.bytes)} bytes`],
    ['Fields', index?.fields.join(', ')],
    ['Options', index && JSON.stringify({ ...index.options, synonyms: undefined })],
    ['Synonyms', index?.options.synonyms && formatCount(index.options.synonyms.length)],
    [
      'Learnt',
      index?.model &&
        `${formatCount(index.model.words)} words, ${index.model.dimension} dimensions, ${formatCount(index.model.bytes)} bytes`,
    ],
    ['Metadata', index && JSON.stringify(withoutNotes(index.metadata) ?? index.metadata)],
  ];
  printTable(
    rows.filter((row): row is string[] => row[1] !== undefined),
    true,
  );
}

async function check(flags: { index: string; json?: boolean }): Promise<void> {
  const { size, bytes, segments } = await summarise(flags.index, true);
  if (flags.json) printJson({ ok: true, size, segments: segments.length, bytes });
  else
    console.log(
      `Every checksum holds: ${formatCount(size)} documents, ${segments.length} segments, ${formatCount(bytes)} bytes`,
    );
}

export function defineInfo(program: Command): Command {
  return program
    .command('info')
    .description('show the engine and the CPU, and describe an index')
    .option('--index <folder>', 'the index to describe')
    .action(info);
}

export function defineCheck(program: Command): Command {
  return program
    .command('check')
    .description('verify every checksum of an index')
    .requiredOption('--index <folder>', 'the index')
    .action(check);
}
