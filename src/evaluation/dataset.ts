import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { checkOptions, wrongOption } from '../api/checks.js';
import { NumenError } from '../errors.js';
import { type Row, readJsonLines } from '../input/json.js';
import { readTable } from '../input/table.js';
import { badInput, type Located, readText } from '../input/text.js';
import { describe } from '../query/values.js';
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

function findFile(folder: string, names: readonly string[]): string {
  const found = names.flatMap((name) => [name, `${name}.gz`]).find((name) => existsSync(join(folder, name)));
  if (!found)
    throw new NumenError('IO_ERROR', `${folder} is not a dataset in the BEIR layout: it has no ${names.join(' or ')}`);
  return join(folder, found);
}

/** The text under one of some keys, whatever their case. */
function cell({ value, line }: Located<Row>, path: string, ...keys: string[]): string {
  const found =
    value[keys[0]] ??
    Object.entries(value).find(([key]) =>
      keys.includes(
        key
          .trim()
          .toLowerCase()
          .replace(/[ _](?=id$)(?<!^_)/, '-'),
      ),
    )?.[1];
  if (typeof found === 'string' || typeof found === 'number') return String(found);
  throw badInput(path, line, `this row needs a string or a number in "${keys[0]}", not ${describe(found)}`);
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

async function readJudgements(path: string, encoding: string | undefined): Promise<Judgements> {
  const text = readText(path, encoding);
  const judgements: Judgements = new Map();
  for await (const row of /\.jsonl(\.gz)?$/.test(path)
    ? readJsonLines(text, path)
    : (await readTable(text, path, {})).rows) {
    const query = cell(row, path, 'query-id');
    const grade = Number(cell(row, path, 'score').replace(',', '.'));
    if (!Number.isFinite(grade)) throw badInput(path, row.line, 'the score is not a number');
    judgements.set(query, (judgements.get(query) ?? new Map()).set(cell(row, path, 'corpus-id'), grade));
  }
  if (judgements.size === 0) throw badInput(path, undefined, 'it holds no judgements');
  return judgements;
}

/**
 * Reads a folder in the BEIR layout: `corpus.jsonl`, `queries.jsonl`, and `qrels/test.tsv` or MTEB's `qrels.jsonl`.
 * `queries` names another file of queries, by its path or by its name in the folder.
 */
export async function loadDataset(folder: string, options?: { queries?: string; encoding?: string }): Promise<Dataset> {
  const { queries: other, encoding }: typeof options = checkOptions(options, ['queries', 'encoding'], 'loadDataset');
  if (typeof folder !== 'string') throw wrongOption('The folder of a dataset', 'a string', folder);
  const corpusPath = findFile(folder, ['corpus.jsonl']);
  const judgements = await readJudgements(findFile(folder, ['qrels/test.tsv', 'qrels.jsonl']), encoding);
  const queriesPath = other && existsSync(other) ? other : findFile(folder, [other ?? 'queries.jsonl']);
  const queries = (await readPassages(queriesPath, encoding)).filter(({ id }) => judgements.has(id));
  if (queries.length === 0) throw badInput(queriesPath, undefined, 'none of its queries is judged');
  // A file of other queries may hold only some of them.
  const asked: Judgements = new Map(queries.map(({ id }) => [id, judgements.get(id) as Map<string, number>]));
  return { documents: await readPassages(corpusPath, encoding), queries, judgements: asked };
}
