import { NumenError } from '../errors.js';
import { listFiles } from '../input/file-list.js';
import { type ReadOptions, ROW_ENDINGS, readRows } from '../input/files.js';
import { CORPUS_VERSION, SeededCorpus } from './seeded-corpus.js';

const QUERY_COUNT = 1000;

export interface Workload {
  name: string;
  documents: { id: number; text: string }[];
  queries: string[];
}

export function builtInWorkload(count: number): Workload {
  const [corpus, queries] = [new SeededCorpus(1), new SeededCorpus(2)];
  return {
    name: `built-in corpus, version ${CORPUS_VERSION}`,
    documents: Array.from({ length: count }, (_, id) => ({ id, text: corpus.text() })),
    queries: Array.from({ length: QUERY_COUNT }, () => queries.query()),
  };
}

/** A document is the strings of a row. A query is a few words in a row, from documents spread over the files. */
export async function fileWorkload(paths: string[], options: ReadOptions): Promise<Workload> {
  const documents: Workload['documents'] = [];
  for (const path of (await listFiles(paths, { endings: ROW_ENDINGS })).files) {
    for await (const { value } of (await readRows(path, options)).rows) {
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
