import type { Command } from 'commander';
import { openIndex } from '../index.js';
import { printable, printJson } from './output.js';
import { isPassage, placeOfPassage, readDocument } from './section.js';

async function run(id: string, flags: { index: string; json?: boolean }): Promise<void> {
  await using index = await openIndex(flags.index, { readOnly: true });
  const document = await readDocument(index, id);
  if (flags.json || !isPassage(document)) return printJson(document);
  const path = [document.headings ?? []].flat().join(' > ') || String(document.title);
  const lines = [`${path} (${placeOfPassage(document)})`, '', ...document.text.split('\n')];
  console.log(lines.map((line) => printable(line.replaceAll('\t', '    '))).join('\n'));
}

export function defineGet(program: Command): Command {
  return program
    .command('get')
    .description('print a document, or in an index of passages a whole section or file')
    .argument('<id>', 'such as 42, guide.md#install or guide.md')
    .requiredOption('--index <folder>', 'the index')
    .action(run);
}
