import { type Row, readJsonLines } from '../input/json.js';
import { readTable } from '../input/table.js';
import { badInput, type Located, peek, readLines, readText } from '../input/text.js';
import { cell } from './cell.js';
import type { Judgements } from './metrics.js';

/** TREC's qrels have no header. A line is a query, an iteration that nothing uses, a document and a grade. */
async function* readTrecQrels(chunks: AsyncIterable<string>, path: string): AsyncGenerator<Located<Row>> {
  for await (const { value, line } of readLines(chunks)) {
    const fields = value.trim().split(/\s+/);
    if (fields[0] === '#') continue;
    if (fields.length !== 4)
      throw badInput(
        path,
        line,
        'judgements need the header "query-id corpus-id score", or else the four fields of TREC qrels on each line: query, iteration, document and grade',
      );
    yield { value: { 'query-id': fields[0], 'corpus-id': fields[2], score: fields[3] }, line };
  }
}

/** The content tells the format, since files of qrels have all kinds of names. */
async function rowsOf(path: string, encoding: string | undefined): Promise<AsyncIterable<Located<Row>>> {
  const [head, text] = await peek(readText(path, encoding), 4096);
  if (/\.jsonl(\.gz)?$/.test(path) || head.trimStart().startsWith('{')) return readJsonLines(text, path);
  return /corpus[-_ ]id\b/i.test(head) ? (await readTable(text, path, 'tsv', {})).rows : readTrecQrels(text, path);
}

/** Reads BEIR's table, MTEB's JSON lines, or TREC qrels. */
export async function readJudgements(path: string, encoding: string | undefined): Promise<Judgements> {
  const judgements: Judgements = new Map();
  for await (const row of await rowsOf(path, encoding)) {
    const query = cell(row, path, 'query-id');
    const grade = Number(cell(row, path, 'score').replace(',', '.'));
    if (!Number.isFinite(grade)) throw badInput(path, row.line, 'the score is not a number');
    judgements.set(query, (judgements.get(query) ?? new Map()).set(cell(row, path, 'corpus-id'), grade));
  }
  if (judgements.size === 0) throw badInput(path, undefined, 'it holds no judgements');
  return judgements;
}
