// A file of synonyms: the option as JSON, or a rule on each line, as Solr and OpenSearch write them.
import { messageOf } from '../errors.js';
import type { Synonym } from '../schema/synonyms.js';
import { badInput, readLines, readText } from './text.js';

const SEPARATOR = /(?<!\\)[,;\t]/;

function phrasesOf(list: string): string[] {
  const phrases = list.split(SEPARATOR).map((phrase) => phrase.replace(/\\(.)/g, '$1').trim());
  return phrases.map((phrase) => phrase.replace(/^"(.*)"$/, '$1')).filter((phrase) => phrase !== '');
}

function entriesOf(rule: string, path: string, line: number): Synonym[] {
  const sides = rule.split('=>').map(phrasesOf);
  const [first, to] = sides;
  if (sides.length === 1 && first.length !== 1) return first.length > 0 ? [first] : [];
  if (sides.length === 2 && first.length > 0 && to.length > 0) return first.map((from) => ({ from, to }));
  throw badInput(
    path,
    line,
    'a rule is two or more phrases, as in "tv, television", or one way, as in "k8s => kubernetes"',
  );
}

async function readJson(chunks: AsyncIterable<string>, path: string): Promise<Synonym[]> {
  let text = '';
  for await (const chunk of chunks) text += chunk;
  try {
    return JSON.parse(text);
  } catch (error) {
    throw badInput(path, undefined, `it is not JSON: ${messageOf(error)}`);
  }
}

/** The index checks what this gives. */
export async function readSynonyms(path: string, encoding?: string): Promise<Synonym[]> {
  const chunks = readText(path, encoding);
  if (/\.json(\.gz)?$/i.test(path)) return readJson(chunks, path);
  const synonyms: Synonym[] = [];
  for await (const { value, line } of readLines(chunks))
    if (!value.trimStart().startsWith('#')) synonyms.push(...entriesOf(value, path, line));
  return synonyms;
}
