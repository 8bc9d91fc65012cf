import { availableParallelism, cpus } from 'node:os';
import { type Command, Option } from 'commander';
import { NumenError } from '../errors.js';
import { createIndex, engineInfo, type IndexOptions } from '../index.js';
import { listFiles, type ReadOptions, readRows } from '../input/files.js';
import { encodingOption, formatOption, integerFrom, listOf, profileOption } from './arguments.js';
import { formatCount, printJson, printTable, withProgress } from './output.js';
import { CORPUS_VERSION, SeededCorpus } from './seeded-corpus.js';

const QUERY_COUNT = 1000;
/** Milliseconds after which a round of queries ends early. */
const QUERY_TIME = 1000;

interface Flags extends ReadOptions, Pick<IndexOptions, 'profile' | 'threads'> {
  engine?: 'native' | 'fallback';
  kernel?: string[];
  runs: number;
  documents: number;
  json?: boolean;
}

interface Workload {
  name: string;
  documents: { id: number; text: string }[];
  queries: string[];
}

interface Contender {
  engine: 'native' | 'fallback';
  kernel: string;
}

function builtInWorkload(count: number): Workload {
  const [corpus, queries] = [new SeededCorpus(1), new SeededCorpus(2)];
  return {
    name: `built-in corpus, version ${CORPUS_VERSION}`,
    documents: Array.from({ length: count }, (_, id) => ({ id, text: corpus.text() })),
    queries: Array.from({ length: QUERY_COUNT }, () => queries.query()),
  };
}

/** A document is the strings of a row. A query is a few words in a row, from documents spread over the files. */
async function fileWorkload(paths: string[], flags: Flags): Promise<Workload> {
  const documents: Workload['documents'] = [];
  for (const path of await listFiles(paths)) {
    for await (const { value } of (await readRows(path, flags)).rows) {
      const texts = Object.entries(value).flatMap(([key, item]) =>
        typeof item === 'string' && !/^_?id$/i.test(key) ? [item] : [],
      );
      documents.push({ id: documents.length, text: texts.join(' ') });
    }
  }
  if (!documents.some(({ text }) => text.trim() !== ''))
    throw new NumenError('INVALID_DOCUMENT', `There is no text in ${paths.join(', ')}`);
  const queries = Array.from({ length: QUERY_COUNT }, (_, at) => {
    const words = documents[Math.floor((at * documents.length) / QUERY_COUNT)].text.slice(0, 2000).trim().split(/\s+/);
    const first = (at * 7) % words.length;
    return words
      .slice(first, first + 2 + (at % 4))
      .join(' ')
      .slice(0, 60);
  });
  return { name: paths.join(', '), documents, queries };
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

/** Each round has a new index, so no query finds what an earlier round looked up. */
async function measure(
  { engine, kernel }: Contender,
  { documents, queries }: Workload,
  { profile, threads }: Flags,
): Promise<[number, number]> {
  process.env.NUMEN_KERNEL = kernel;
  const start = performance.now();
  await using index = createIndex({ engine, profile, threads, fields: ['text'], store: false });
  await index.add(documents);
  index.searchSync('', { limit: 0 });
  const indexed = performance.now();
  let answered = 0;
  while (answered < queries.length && performance.now() - indexed < QUERY_TIME) index.searchSync(queries[answered++]);
  return [(documents.length * 1000) / (indexed - start), (answered * 1000) / (performance.now() - indexed)];
}

function summary(samples: number[]): { median: number; min: number; max: number } {
  const sorted = samples.toSorted((a, b) => a - b);
  const median = (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
  return { median, min: sorted[0], max: sorted[sorted.length - 1] };
}

async function run(paths: string[], flags: Flags, command: Command): Promise<void> {
  const contenders = contendersFor(flags, command);
  const workload = paths.length > 0 ? await fileWorkload(paths, flags) : builtInWorkload(flags.documents);
  const bytes = workload.documents.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0);
  const samples = contenders.map((): [number, number][] => []);
  await withProgress((flags.runs + 1) * contenders.length, async (report) => {
    // Round 0 warms up. Contenders take turns, so that a slow spell of the machine falls on all of them.
    for (let round = 0; round <= flags.runs; round++) {
      for (const [at, contender] of contenders.entries()) {
        report(round * contenders.length + at, `${contender.engine} ${contender.kernel}`);
        const sample = await measure(contender, workload, flags);
        if (round > 0) samples[at].push(sample);
      }
    }
  });
  const results = contenders.map((contender, at) => ({
    ...contender,
    documentsPerSecond: summary(samples[at].map(([rate]) => rate)),
    megabytesPerSecond: summary(samples[at].map(([rate]) => (rate * bytes) / workload.documents.length / 1e6)),
    queriesPerSecond: summary(samples[at].map(([, rate]) => rate)),
  }));
  const machine = {
    cpu: cpus()[0]?.model ?? 'unknown',
    cores: availableParallelism(),
    node: process.version,
    version: command.parent?.version(),
  };
  const settings = { profile: flags.profile ?? 'text', threads: flags.threads ?? 'all', runs: flags.runs };
  const corpus = { name: workload.name, documents: workload.documents.length, bytes };
  if (flags.json) return printJson({ ...machine, ...settings, corpus, results });
  printTable(
    [
      ['Machine', `${machine.cpu}, ${machine.cores} cores, Node ${machine.node}, numen-search ${machine.version}`],
      ['Corpus', `${corpus.name}: ${formatCount(corpus.documents)} documents, ${(bytes / 1e6).toFixed(1)} MB`],
      [
        'Method',
        `profile ${settings.profile}, threads ${settings.threads}, median of ${flags.runs} runs ± half their range\n`,
      ],
    ],
    true,
  );
  const figure = ({ median, min, max }: ReturnType<typeof summary>): string =>
    `${formatCount(median)} ±${formatCount((50 * (max - min)) / median)}%`;
  printTable([
    ['', 'docs/s', 'MB/s', 'queries/s'],
    ...results.map((result) => [
      result.engine === 'native' ? `native ${result.kernel}` : result.engine,
      figure(result.documentsPerSecond),
      result.megabytesPerSecond.median.toFixed(1),
      figure(result.queriesPerSecond),
    ]),
  ]);
}

export function defineBench(program: Command): Command {
  return program
    .command('bench')
    .description('measure indexing and search in memory on this CPU, for each engine and kernel')
    .argument('[files...]', 'your own documents, in place of the built-in corpus')
    .addOption(new Option('--engine <name>', 'only this engine').choices(['native', 'fallback']))
    .option('--kernel <list>', 'only these native kernels, such as avx2,scalar', listOf(String))
    .option('--threads <number>', 'native threads (default: all cores)', integerFrom(1))
    .addOption(profileOption())
    .option('--runs <number>', 'runs after the warm-up', integerFrom(1), 5)
    .option('--documents <number>', 'the size of the built-in corpus', integerFrom(1), 50000)
    .addOption(formatOption())
    .addOption(encodingOption())
    .action(run);
}
