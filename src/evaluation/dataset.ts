import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { checkOptions, wrongOption } from '../api/options/checks.js';
import { invalidOption, NumenError } from '../errors.js';
import { readJsonLines } from '../input/json.js';
import { badInput, type Located, readText } from '../input/text.js';
import { describe } from '../schema/values.js';
import { cell } from './cell.js';
import { readJudgements } from './judgements.js';
import { readAnswers, readTabbed } from './lotte.js';
import type { Judgements } from './metrics.js';

/** A document or a query. */
export interface DatasetItem {
  /** As the judgements name it. */
  id: string;
  /** What is indexed, or asked. */
  text: string;
}

/** A test collection. Only the judged queries are kept. */
export interface Dataset {
  /** What is searched, each with its title and text joined. */
  documents: DatasetItem[];
  /** What is asked. */
  queries: DatasetItem[];
  /** Which documents answer which query. */
  judgements: Judgements;
  /** Only for LoTTE's, whose own measure is Success@5. */
  layout?: 'lotte';
}

function isFile(path: string): boolean {
  return existsSync(path) && !statSync(path).isDirectory();
}

const nameIn = (folder: string, names: readonly string[]): string | undefined =>
  names.flatMap((name) => [name, `${name}.gz`]).find((name) => isFile(join(folder, name)));

function findFile(folder: string, names: readonly string[], layout: string): string {
  const found = nameIn(folder, names);
  if (!found)
    throw new NumenError(
      'IO_ERROR',
      `${folder} is not a dataset in the ${layout} layout: it has no ${names.join(' or ')}`,
    );
  return join(folder, found);
}

async function* readBeirItems(path: string, encoding: string | undefined): AsyncGenerator<Located<DatasetItem>> {
  for await (const row of readJsonLines(readText(path, encoding), path)) {
    const id = cell(row, path, '_id', 'id');
    const text = row.value.text === null ? '' : cell(row, path, 'text');
    yield { value: { id, text: row.value.title ? `${cell(row, path, 'title')} ${text}` : text }, line: row.line };
  }
}

async function readItems(path: string, encoding: string | undefined): Promise<DatasetItem[]> {
  const items = new Map<string, DatasetItem>();
  for await (const { value, line } of (/\.tsv(\.gz)?$/.test(path) ? readTabbed : readBeirItems)(path, encoding)) {
    if (items.has(value.id)) throw badInput(path, line, `the id ${describe(value.id)} comes twice`);
    items.set(value.id, value);
  }
  if (items.size === 0) throw badInput(path, undefined, 'it holds no rows');
  return [...items.values()];
}

/** Judgements that name no split count as the test split. */
function qrelsNames(split: string): string[] {
  const ofSplit = ['tsv', 'jsonl', 'txt'].map((ending) => `qrels/${split}.${ending}`);
  return split === 'test' ? [ofSplit[0], 'qrels.jsonl', ...ofSplit.slice(1), 'qrels.txt'] : ofSplit;
}

/**
 * Reads a folder in the BEIR layout: `corpus.jsonl`, `queries.jsonl`, and `qrels/test.tsv`, MTEB's `qrels.jsonl` or
 * TREC's `qrels.txt`. `split` takes the place of `test`. `queries` and `qrels` name other files, by their paths or by
 * their names in the folder. A folder with `collection.tsv` is in LoTTE's layout, whose splits are `search` and `forum`.
 */
export async function loadDataset(
  folder: string,
  options?: { queries?: string; qrels?: string; split?: string; encoding?: string },
): Promise<Dataset> {
  const given: NonNullable<typeof options> = checkOptions(
    options,
    ['queries', 'qrels', 'split', 'encoding'],
    'loadDataset',
  );
  const { qrels, split, encoding } = given;
  if (typeof folder !== 'string') throw wrongOption('The folder of a dataset', 'a string', folder);
  for (const [name, value] of Object.entries({ qrels, split }))
    if (value !== undefined && typeof value !== 'string') throw wrongOption(name, 'a string', value);
  if (qrels !== undefined && split !== undefined) throw invalidOption('Give qrels or split, not both');
  const isLotte = !nameIn(folder, ['corpus.jsonl']) && nameIn(folder, ['collection.tsv']) !== undefined;
  const locate = (chosen: string | undefined, usual: string[]): string =>
    chosen && isFile(chosen) ? chosen : findFile(folder, chosen ? [chosen] : usual, isLotte ? 'LoTTE' : 'BEIR');
  const part = split ?? (isLotte ? 'search' : 'test');
  const corpusPath = locate(undefined, [isLotte ? 'collection.tsv' : 'corpus.jsonl']);
  const judgements = await (isLotte && qrels === undefined
    ? readAnswers(locate(undefined, [`qas.${part}.jsonl`]), encoding)
    : readJudgements(locate(qrels, qrelsNames(part)), encoding));
  const queriesPath = locate(given.queries, [isLotte ? `questions.${part}.tsv` : 'queries.jsonl']);
  const queries = (await readItems(queriesPath, encoding)).filter(({ id }) => judgements.has(id));
  if (queries.length === 0) throw badInput(queriesPath, undefined, 'none of its queries is judged');
  // A file of other queries may hold only some of them.
  const asked: Judgements = new Map(queries.map(({ id }) => [id, judgements.get(id) as Map<string, number>]));
  const documents = await readItems(corpusPath, encoding);
  const judged = new Set([...asked.values()].flatMap((grades) => [...grades.keys()]));
  if (!documents.some(({ id }) => judged.has(id)))
    throw badInput(
      corpusPath,
      undefined,
      `none of its documents is judged. Its first id is ${describe(documents[0].id)}`,
    );
  return {
    documents,
    queries,
    judgements: asked,
    ...(isLotte && { layout: 'lotte' }),
  };
}
