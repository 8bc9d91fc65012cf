// A static model is a table with a row for each token, and a text's vector is the mean of its rows.
import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { checkInteger, checkOptions, wrongOption } from '../../api/options/checks.js';
import { messageOf, NumenError } from '../../errors.js';
import { mustPause, pause, runPaced } from '../../scheduling/pacing.js';
import { COPY_STEP, inSteps } from '../../scheduling/steps.js';
import type { ModelEmbedder } from '../neural.js';
import { type FileReader, filesOf } from './hub-files.js';
import { readTensor } from './safetensors.js';

const MAX_TOKENS = 512;
/** No more of a text is tokenised than this many UTF-16 units for each token that is kept. */
const UNITS_PER_TOKEN = 32;

/** Options of `loadStaticEmbedder`. */
export interface StaticEmbedderOptions {
  /** A name on the Hugging Face hub, or a folder with `model.safetensors` and `tokenizer.json`. */
  model: string;
  /** Where a text is cut, 512 by default. */
  maxTokens?: number;
  /** Where downloads are kept. By default, `.cache/numen-search` in the home folder. */
  cacheDir?: string;
}

/** sentence-transformers may keep the table in a folder of its own. */
async function folderOf(read: FileReader): Promise<string> {
  const modules: { type: string; path: string }[] = JSON.parse(String((await read('modules.json')) ?? '[]'));
  const other = modules.find(({ type }) => !/(?:StaticEmbedding|Normalize)$/.test(type));
  if (other) throw new Error(`it is no static model, since it has a layer ${other.type}. Use loadEmbedder`);
  return posix.join('/', modules[0]?.path ?? '', '/').slice(1);
}

async function load({ model, maxTokens = MAX_TOKENS, cacheDir }: StaticEmbedderOptions): Promise<ModelEmbedder> {
  const read = filesOf(model, cacheDir);
  const folder = await folderOf(read);
  const required = async (file: string): Promise<Buffer> =>
    (await read(folder + file, true)) ?? Promise.reject(new Error(`it has no ${folder}${file}`));
  const [tensors, tokens] = [await required('model.safetensors'), await required('tokenizer.json')];
  const description = JSON.parse(String(tokens));
  const ofModel2vec = await readTensor(tensors, 'embeddings');
  const table = ofModel2vec ?? (await readTensor(tensors, 'embedding.weight'));
  if (table?.shape.length !== 2) throw new Error('it is no static model, since it has no table of embeddings');
  // model2vec may give tokens weights, and let several share a row.
  const [weights, mapping] = [await readTensor(tensors, 'weights'), await readTensor(tensors, 'mapping')];
  const { Tokenizer } = await import('@huggingface/tokenizers');
  const tokenizer = new Tokenizer(description, {});
  // sentence-transformers counts the unknown token, and model2vec does not.
  const unknown = ofModel2vec && (description.model.unk_id ?? tokenizer.token_to_id(description.model.unk_token));
  const [{ values }, [rows, dimension]] = [table, table.shape];
  const { vocab } = description.model;
  if ((mapping?.values.length ?? rows) < Object.keys(vocab).length)
    throw new Error('its tokenizer has more tokens than its table has rows');
  const idsOf = (text: string): number[] => tokenizer.encode(text, { add_special_tokens: false }).ids;

  function vectorOf(text: string): Float32Array {
    const kept = idsOf(text.slice(0, maxTokens * UNITS_PER_TOKEN))
      .filter((id) => id !== unknown)
      .slice(0, maxTokens);
    const mean = new Float32Array(dimension);
    for (const token of kept) {
      const [start, weight] = [
        (mapping?.values[token] ?? token) * dimension,
        (weights?.values[token] ?? 1) / kept.length,
      ];
      for (let at = 0; at < dimension; at++) mean[at] += weight * values[start + at];
    }
    return mean;
  }

  const hash = createHash('sha256').update(tokens);
  await runPaced(inSteps(0, tensors.length, COPY_STEP, (from, to) => hash.update(tensors.subarray(from, to))));
  return {
    id: `static|${maxTokens}|${hash.digest('hex').slice(0, 12)}`,
    dimension,
    maxTokens,
    countTokens: async (text) => idsOf(text).length,
    async embed(texts, options) {
      const vectors: Float32Array[] = [];
      for (const text of texts) {
        if (mustPause()) await pause();
        options?.signal?.throwIfAborted();
        vectors.push(vectorOf(text));
      }
      return vectors;
    },
  };
}

/** Loads a static model of model2vec or sentence-transformers, for the option `embedder`. It needs no model runtime. */
export async function loadStaticEmbedder(options: StaticEmbedderOptions): Promise<ModelEmbedder> {
  const { model, maxTokens, cacheDir } = checkOptions(
    options,
    ['model', 'maxTokens', 'cacheDir'],
    'loadStaticEmbedder',
  );
  if (typeof model !== 'string' || model === '') throw wrongOption('model', 'a name on the hub, or a folder', model);
  if (maxTokens !== undefined) checkInteger(maxTokens, 'maxTokens', 1);
  if (cacheDir !== undefined && typeof cacheDir !== 'string') throw wrongOption('cacheDir', 'a path', cacheDir);
  return load(options).catch((cause) => {
    throw new NumenError('BACKEND_ERROR', `Could not load the model ${model}: ${messageOf(cause)}`, { cause });
  });
}
