import { availableParallelism, cpus, tmpdir } from 'node:os';
import { type Command, Option } from 'commander';
import { NumenError } from '../errors.js';
import { engineInfo, type IndexOptions } from '../index.js';
import type { ReadOptions } from '../input/files.js';
import { encodingOption, formatOption, integerFrom, listOf, profileOption } from './arguments.js';
import { runTrial, type Sample } from './bench-trials.js';
import { builtInWorkload, fileWorkload } from './bench-workload.js';
import { formatCount, printJson, printTable, withProgress } from './output.js';

interface Flags extends ReadOptions, Pick<IndexOptions, 'profile' | 'threads'> {
  engine?: 'native' | 'fallback';
  kernel?: string[];
  runs: number;
  documents: number;
  store?: boolean;
  json?: boolean;
}

interface Contender {
  engine: 'native' | 'fallback';
  kernel: string;
}

interface Summary {
  median: number;
  min: number;
  max: number;
}

interface Rates {
  documentsPerSecond: Summary;
  megabytesPerSecond: Summary;
  smallWritesPerSecond: Summary;
  commitsPerSecond: Summary;
  queriesPerSecond: Summary;
}

function contendersFor({ engine, kernel }: Flags, command: Command): Contender[] {
  const info = engineInfo();
  const available = info.engine === 'native' ? info.kernels : [];
  if (kernel && engine === 'fallback') command.error('--kernel is for the native engine');
  if ((kernel || engine === 'native') && available.length === 0)
    throw new NumenError('ENGINE_UNAVAILABLE', `${info.reason}`);
  const unknown = kernel?.find((name) => !available.includes(name));
  if (unknown !== undefined)
    command.error(`--kernel ${unknown} does not run here. This CPU runs ${available.join(', ')}`);
  const native =
    engine === 'fallback' ? [] : (kernel ?? available).map((name): Contender => ({ engine: 'native', kernel: name }));
  return engine === 'native' || kernel ? native : [...native, { engine: 'fallback', kernel: 'scalar' }];
}

function summary(samples: number[]): Summary {
  const sorted = samples.toSorted((a, b) => a - b);
  const median = (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
  return { median, min: sorted[0], max: sorted[sorted.length - 1] };
}

function ratesOf(samples: Sample[], bytesPerDocument: number): Rates {
  return {
    documentsPerSecond: summary(samples.map(({ documents }) => documents)),
    megabytesPerSecond: summary(samples.map(({ documents }) => (documents * bytesPerDocument) / 1e6)),
    smallWritesPerSecond: summary(samples.map(({ smallWrites }) => smallWrites)),
    commitsPerSecond: summary(samples.map(({ commits }) => commits)),
    queriesPerSecond: summary(samples.map(({ queries }) => queries)),
  };
}

function printRates(profile: string, results: (Contender & Rates)[]): void {
  const figure = ({ median, min, max }: Summary): string =>
    formatCount(median) + (max > min ? ` ±${formatCount((50 * (max - min)) / median)}%` : '');
  console.log();
  printTable([
    [`profile ${profile}`, 'docs/s', 'MB/s', 'small writes/s', 'commits/s', 'queries/s'],
    ...results.map((result) => [
      result.engine === 'native' ? `native ${result.kernel}` : result.engine,
      figure(result.documentsPerSecond),
      result.megabytesPerSecond.median.toFixed(1),
      figure(result.smallWritesPerSecond),
      figure(result.commitsPerSecond),
      figure(result.queriesPerSecond),
    ]),
  ]);
}

async function run(paths: string[], flags: Flags, command: Command): Promise<void> {
  const contenders = contendersFor(flags, command);
  const workload = paths.length > 0 ? await fileWorkload(paths, flags) : builtInWorkload(flags.documents);
  const bytes = workload.documents.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0);
  const { profile = 'text', store = true, threads } = flags;
  // The slower profile runs on the first contender alone, which is the one that a program would get.
  const trials = [
    ...contenders.map((contender) => ({ contender, profile })),
    ...(flags.profile ? [] : [{ contender: contenders[0], profile: 'paper' as const }]),
  ];
  const samples = trials.map((): Sample[] => []);
  await withProgress((flags.runs + 1) * trials.length, async (report) => {
    // Round 0 warms up. Trials take turns, so that a slow spell of the machine falls on all of them.
    for (let round = 0; round <= flags.runs; round++) {
      for (const [at, { contender, profile }] of trials.entries()) {
        report?.(round * trials.length + at, `${contender.engine} ${contender.kernel}, ${profile}`);
        process.env.NUMEN_KERNEL = contender.kernel;
        const sample = await runTrial(workload, {
          engine: contender.engine,
          profile,
          threads,
          store,
          fields: ['text'],
        });
        if (round > 0) samples[at].push(sample);
      }
    }
  });
  const rates = trials.map(({ contender }, at) => ({
    ...contender,
    ...ratesOf(samples[at], bytes / workload.documents.length),
  }));
  const results = rates.slice(0, contenders.length);
  const paper = rates.at(contenders.length);
  const machine = {
    cpu: cpus()[0]?.model ?? 'unknown',
    cores: availableParallelism(),
    node: process.version,
    version: command.parent?.version(),
  };
  const settings = { profile, store, threads: threads ?? 'all', runs: flags.runs };
  const corpus = { name: workload.name, documents: workload.documents.length, bytes };
  if (flags.json) return printJson({ ...machine, ...settings, corpus, results, paper });
  const stored = settings.store ? 'documents stored and returned' : 'nothing stored';
  printTable(
    [
      ['Machine', `${machine.cpu}, ${machine.cores} cores, Node ${machine.node}, numen-search ${machine.version}`],
      ['Corpus', `${corpus.name}: ${formatCount(corpus.documents)} documents, ${(bytes / 1e6).toFixed(1)} MB`],
      [
        'Method',
        `${stored}, threads ${settings.threads}, ${flags.runs === 1 ? 'one run' : `median of ${flags.runs} runs ± half their range`}`,
      ],
      ['Writes', `one add of all in memory; one add for each in memory; one add and a commit for each in ${tmpdir()}`],
    ],
    true,
  );
  printRates(profile, results);
  if (paper) printRates('paper', [paper]);
}

export function defineBench(program: Command): Command {
  return program
    .command('bench')
    .description('measure indexing, small writes, commits and search on this machine, for each engine and kernel')
    .argument('[files...]', 'your own documents, in place of the built-in corpus')
    .addOption(new Option('--engine <name>', 'only this engine').choices(['native', 'fallback']))
    .option('--kernel <list>', 'only these native kernels, such as avx2,scalar', listOf(String))
    .option('--threads <number>', 'native threads (default: all cores)', integerFrom(1))
    .addOption(profileOption())
    .option('--store', 'store the documents and return them with the hits, which is the default')
    .option('--no-store', 'keep only the ids')
    .option('--runs <number>', 'runs after the warm-up', integerFrom(1), 5)
    .option('--documents <number>', 'the size of the built-in corpus', integerFrom(1), 50000)
    .addOption(formatOption())
    .addOption(encodingOption())
    .action(run);
}
