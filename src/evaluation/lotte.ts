// LoTTE's layout: a passage or a question is a line of its id, a tab and its text, with no header and no quoting.
import { readJsonLines } from '../input/json.js';
import { badInput, type Located, readLines, readText } from '../input/text.js';
import { describe } from '../schema/values.js';
import { cell } from './cell.js';
import type { Judgements } from './metrics.js';

export async function* readTabbed(
  path: string,
  encoding: string | undefined,
): AsyncGenerator<Located<{ id: string; text: string }>> {
  for await (const { value, line } of readLines(readText(path, encoding))) {
    const tab = value.indexOf('\t');
    if (tab < 1) throw badInput(path, line, 'this line needs an id, a tab and a text');
    yield { value: { id: value.slice(0, tab).trim(), text: value.slice(tab + 1).trim() }, line };
  }
}

export async function readAnswers(path: string, encoding: string | undefined): Promise<Judgements> {
  const judgements: Judgements = new Map();
  for await (const row of readJsonLines(readText(path, encoding), path)) {
    const { answer_pids: answers } = row.value;
    if (!Array.isArray(answers))
      throw badInput(path, row.line, `this row needs a list in "answer_pids", not ${describe(answers)}`);
    judgements.set(cell(row, path, 'qid'), new Map(answers.map((id) => [String(id), 1])));
  }
  return judgements;
}
