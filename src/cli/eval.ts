import { writeFile } from 'node:fs/promises';
import { type Command, Option } from 'commander';
import { ioError } from '../errors.js';
import { BASELINES, type Baseline } from '../evaluation/baselines.js';
import {
  type Dataset,
  type EvaluateOptions,
  type Evaluation,
  evaluate,
  formatRun,
  loadDataset,
} from '../evaluation/index.js';
import { loadWordVectors, WEIGHTINGS, type Weighting } from '../integrations/word-vectors.js';
import { encodingOption, integerFrom, listOf, oneOf, profileOption } from './arguments.js';
import { defineModelFlags, loadModels, type ModelFlags, type Variant } from './eval-models.js';
import { printJson, printMessage, printTable, withProgress } from './output.js';

interface Flags extends Pick<EvaluateOptions, 'profile' | 'hash' | 'seed' | 'ignoreIdenticalIds'>, ModelFlags {
  dimension?: number[];
  baseline?: Baseline[] | true;
  wordVectors?: string;
  queries?: string;
  qrels?: string;
  split?: string;
  encoding?: string;
  run?: string;
  json?: boolean;
}

type System = EvaluateOptions & Variant & { method?: string; weighting?: Weighting };

async function wordVectorsFor(path: string, weighting: Weighting, { documents }: Dataset): Promise<EvaluateOptions> {
  const texts = weighting === 'tfidf' ? documents.map(({ text }) => text) : undefined;
  return { mode: 'semantic', embedder: await loadWordVectors(path, { weighting, documents: texts }) };
}

/** Ids alone prove nothing: many collections number both their queries and their documents from 1. */
function hintAtIdenticalIds({ documents, queries }: Dataset): void {
  const asked = new Map(queries.map(({ id, text }) => [id, text.trim()]));
  // A document's text may have its title in front.
  const copies = documents.filter(({ id, text }) => asked.get(id) && ` ${text.trim()}`.endsWith(` ${asked.get(id)}`));
  if (copies.length > 0)
    printMessage(
      `Queries that are also documents, with the same id and text: ${copies.length} of ${queries.length}. BEIR drops such hits. To do the same, set --ignore-identical-ids`,
    );
}

async function run(folder: string, flags: Flags, command: Command): Promise<void> {
  const { profile = 'text', hash, seed, ignoreIdenticalIds, queries, qrels, split, encoding } = flags;
  if (flags.dimension && profile !== 'paper') command.error('--dimension needs --profile paper');

  const dataset = await loadDataset(folder, { queries, qrels, split, encoding });
  if (!ignoreIdenticalIds) hintAtIdenticalIds(dataset);
  const { variants, optionsFor } = await loadModels(flags, command);
  const systems: System[] = [
    ...(flags.dimension ?? [undefined]).flatMap((dimension) =>
      variants.map((variant) => ({ profile, dimension, hash, ...variant })),
    ),
    ...(flags.baseline === true ? (['bm25'] as const) : (flags.baseline ?? [])).map((baseline) => ({ baseline })),
    ...(flags.wordVectors ? WEIGHTINGS : []).map((weighting) => ({ method: 'word vectors', weighting })),
  ];
  if (flags.run && (flags.dimension?.length ?? 1) * variants.length > 1)
    command.error('--run takes one system, not a sweep');
  const names = systems.map((system) => Object.values(system).filter(Boolean).join(' '));
  const evaluations: Evaluation[] = [];
  await withProgress(systems.length, async (report) => {
    for (const [at, system] of systems.entries()) {
      report?.(at, names[at]);
      const onProgress: EvaluateOptions['onProgress'] = ({ documents }) =>
        report?.(at + documents / dataset.documents.length / 2, names[at]);
      const { reranker: _named, method: _method, weighting, ...options } = system;
      const models = weighting
        ? await wordVectorsFor(flags.wordVectors as string, weighting, dataset)
        : optionsFor(system);
      evaluations.push(await evaluate(dataset, { ...options, ...models, seed, ignoreIdenticalIds, onProgress }));
    }
  });
  if (flags.run)
    await writeFile(flags.run, formatRun(evaluations[0].run)).catch((error) =>
      Promise.reject(ioError(`write ${flags.run}`, error)),
    );
  const results = evaluations.map(({ metrics, millisecondsPerQuery }, at) => ({
    system: names[at],
    ...systems[at],
    ...metrics,
    millisecondsPerQuery,
  }));
  if (flags.json) return printJson({ documents: dataset.documents.length, queries: dataset.queries.length, results });
  console.log(`${dataset.documents.length} documents, ${dataset.queries.length} queries; figures × 100`);
  printTable([
    ['', 'R@2', 'R@10', 'R@100', 'MRR', 'nDCG@10', 'MAP', ...(dataset.layout ? ['Success@5'] : []), 'ms/query'],
    ...results.map(({ system, recall, mrr, ndcg10, map, success5 = [], millisecondsPerQuery }) => [
      system,
      ...[...Object.values(recall), mrr, ndcg10, map, success5].flat().map((figure) => (figure * 100).toFixed(2)),
      millisecondsPerQuery.toFixed(2),
    ]),
  ]);
}

export function defineEval(program: Command): Command {
  return defineModelFlags(program.command('eval'))
    .description('measure ranking on a test collection in the layout of BEIR or LoTTE')
    .argument(
      '<folder>',
      'holds corpus.jsonl, queries.jsonl, and qrels/test.tsv, qrels.jsonl or qrels.txt; or collection.tsv and its questions',
    )
    .addOption(profileOption())
    .option('--dimension <list>', 'dimensions to sweep, such as 512,1024', listOf(integerFrom(1)))
    .addOption(new Option('--hash <name>', "the hash, if not the profile's").choices(['crc32', 'crc32c']))
    .option('--baseline [list]', 'also run bm25 (the default), tfidf, or both', listOf(oneOf(BASELINES)))
    .option('--word-vectors <file>', 'also run the mean and the TF-IDF mean of these GloVe or fastText vectors')
    .option('--queries <file>', 'another file of queries')
    .option('--qrels <file>', 'another file of judgements, which may be TREC qrels')
    .option(
      '--split <name>',
      'the judgements to use from the folder qrels, such as dev (default: test); for LoTTE, search or forum',
    )
    .option('--ignore-identical-ids', "drop a hit whose id is the query's own, as BEIR does")
    .option('--run <file>', "write NUMEN's hits as a TREC run file")
    .option('--seed <number>', 'of the order in which documents are indexed, and of learning', integerFrom(0))
    .addOption(encodingOption())
    .action(run);
}
