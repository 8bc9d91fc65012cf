// The classic dense baseline: a text is the mean of its words' vectors. It needs no model runtime.
import { createHash } from 'node:crypto';
import { checkChoice, checkOptions, wrongOption } from '../api/options/checks.js';
import { invalidOption } from '../errors.js';
import type { Embedder } from '../index.js';
import { bareName } from '../input/file-names.js';
import { readWordVectors, type WordVectors } from '../input/word-vectors.js';
import { absolutePath } from '../platform/process.js';
import { mustPause, pause } from '../scheduling/pacing.js';

export const WEIGHTINGS = ['mean', 'tfidf'] as const;
/** How the words of a text are weighted. */
export type Weighting = 'mean' | 'tfidf';

/** Options of `loadWordVectors`. */
export interface WordVectorOptions {
  /** `'mean'` (the default) counts every word alike, and `'tfidf'` a rare one for more. */
  weighting?: Weighting;
  /** For `'tfidf'`: the texts that say how rare each word is. */
  documents?: Iterable<string> | AsyncIterable<string>;
}

const WORD = /[\p{L}\p{N}\p{M}]+/gu;
const WORDS_PER_STEP = 256;

/** Calls `visit` with the row of each word that has one, as it is written or else in lower case. */
async function forEachKnown({ rows }: WordVectors, text: string, visit: (row: number) => void): Promise<void> {
  let count = 0;
  for (const [word] of text.matchAll(WORD)) {
    const row = rows.get(word) ?? rows.get(word.toLowerCase());
    if (row !== undefined) visit(row);
    if (count++ % WORDS_PER_STEP === 0 && mustPause()) await pause();
  }
}

/** By row. It is ln((1 + texts) / (1 + texts with the word)) + 1, as for the TF-IDF baseline. */
async function inverseFrequencies(
  vectors: WordVectors,
  documents: NonNullable<WordVectorOptions['documents']>,
): Promise<Float32Array> {
  const holders = new Float32Array(vectors.vectors.length);
  let total = 0;
  for await (const text of documents) {
    if (typeof text !== 'string') throw wrongOption(`documents[${total}]`, 'a string', text);
    const seen = new Set<number>();
    await forEachKnown(vectors, text, (row) => seen.add(row));
    for (const row of seen) holders[row]++;
    total++;
  }
  return holders.map((count) => Math.log((1 + total) / (1 + count)) + 1);
}

/** Loads an embedder from a GloVe or fastText text file. Its id changes with the file's content and with the weights. */
export async function loadWordVectors(path: string | URL, options?: WordVectorOptions): Promise<Embedder> {
  const { weighting = 'mean', documents }: WordVectorOptions = checkOptions(
    options,
    ['weighting', 'documents'],
    'loadWordVectors',
  );
  const isWeighted = checkChoice(weighting, 'weighting', WEIGHTINGS) === 'tfidf';
  const isIterable =
    typeof documents === 'object' &&
    documents !== null &&
    (Symbol.iterator in documents || Symbol.asyncIterator in documents);
  if (isWeighted && !isIterable)
    throw wrongOption("documents, under the weighting 'tfidf',", 'a list of texts', documents);
  if (!isWeighted && documents !== undefined) throw invalidOption("documents is for the weighting 'tfidf'");
  const file = absolutePath(path);
  if (file === undefined) throw wrongOption('The path of word vectors', 'a string or a file URL', path);

  const hash = createHash('sha256');
  const known = await readWordVectors(file, (line) => hash.update(line));
  const { dimension, vectors } = known;
  const weights = documents && (await inverseFrequencies(known, documents));
  if (weights) hash.update(new Uint8Array(weights.buffer));

  async function meanOf(text: string): Promise<Float32Array> {
    const sum = new Float64Array(dimension);
    let total = 0;
    await forEachKnown(known, text, (row) => {
      const [vector, weight] = [vectors[row], weights?.[row] ?? 1];
      for (let at = 0; at < dimension; at++) sum[at] += weight * vector[at];
      total += weight;
    });
    return Float32Array.from(sum, (value) => value / (total || 1));
  }

  return {
    id: `${bareName(file)}|${weighting}|${hash.digest('hex').slice(0, 12)}`,
    dimension,
    async embed(texts, { signal } = { as: 'document' }) {
      const means: Float32Array[] = [];
      for (const text of texts) {
        signal?.throwIfAborted();
        means.push(await meanOf(text));
      }
      return means;
    },
  };
}
