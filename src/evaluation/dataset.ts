import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { checkOptions, wrongOption } from '../api/options/checks.js';
import { invalidOption, NumenError } from '../errors.js';
import { readJsonLines } from '../input/json.js';
import { badInput, readText } from '../input/text.js';
import { describe } from '../schema/values.js';
import { cell } from './cell.js';
import { readJudgements } from './judgements.js';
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
}

function isFile(path: string): boolean {
  return existsSync(path) && !statSync(path).isDirectory();
}

function findFile(folder: string, names: readonly string[]): string {
  const found = names.flatMap((name) => [name, `${name}.gz`]).find((name) => isFile(join(folder, name)));
  if (!found)
    throw new NumenError('IO_ERROR', `${folder} is not a dataset in the BEIR layout: it has no ${names.join(' or ')}`);
  return join(folder, found);
}

async function readPassages(path: string, encoding: string | undefined): Promise<DatasetItem[]> {
  const passages = new Map<string, DatasetItem>();
  for await (const row of readJsonLines(readText(path, encoding), path)) {
    const id = cell(row, path, '_id', 'id');
    const text = row.value.text === null ? '' : cell(row, path, 'text');
    if (passages.has(id)) throw badInput(path, row.line, `the id ${describe(id)} comes twice`);
    passages.set(id, { id, text: row.value.title ? `${cell(row, path, 'title')} ${text}` : text });
  }
  if (passages.size === 0) throw badInput(path, undefined, 'it holds no rows');
  return [...passages.values()];
}

/** Judgements that name no split count as the test split. */
function qrelsNames(split: string): string[] {
  const ofSplit = ['tsv', 'jsonl', 'txt'].map((ending) => `qrels/${split}.${ending}`);
  return split === 'test' ? [ofSplit[0], 'qrels.jsonl', ...ofSplit.slice(1), 'qrels.txt'] : ofSplit;
}

/**
 * Reads a folder in the BEIR layout: `corpus.jsonl`, `queries.jsonl`, and `qrels/test.tsv`, MTEB's `qrels.jsonl` or
 * TREC's `qrels.txt`. `split` takes the place of `test`. `queries` and `qrels` name other files, by their paths or by
 * their names in the folder.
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
  const locate = (chosen: string | undefined, usual: string[]): string =>
    chosen && isFile(chosen) ? chosen : findFile(folder, chosen ? [chosen] : usual);
  const corpusPath = findFile(folder, ['corpus.jsonl']);
  const judgements = await readJudgements(locate(qrels, qrelsNames(split ?? 'test')), encoding);
  const queriesPath = locate(given.queries, ['queries.jsonl']);
  const queries = (await readPassages(queriesPath, encoding)).filter(({ id }) => judgements.has(id));
  if (queries.length === 0) throw badInput(queriesPath, undefined, 'none of its queries is judged');
  // A file of other queries may hold only some of them.
  const asked: Judgements = new Map(queries.map(({ id }) => [id, judgements.get(id) as Map<string, number>]));
  return { documents: await readPassages(corpusPath, encoding), queries, judgements: asked };
}
