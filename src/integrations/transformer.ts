import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { checkInteger, wrongOption } from '../api/checks.js';
import { messageOf, NumenError } from '../errors.js';
import { Queue } from '../storage/queue.js';
import { requireOptional } from './optional.js';

/** What every model takes. */
export interface ModelOptions {
  /** A name on the Hugging Face hub, or a folder with `config.json`, the tokenizer and `onnx/model.onnx`. */
  model: string;
  /** Text past this many tokens is cut. By default, 512 or the model's own limit. */
  maxTokens?: number;
  /** Which ONNX file to run, such as `'q8'`. `'fp32'` by default. */
  dtype?: string;
  /** Where downloaded models are kept. */
  cacheDir?: string;
}

export const MODEL_OPTIONS = ['model', 'maxTokens', 'dtype', 'cacheDir'];

export interface Tensor {
  readonly data: Float32Array;
  readonly dims: readonly number[];
}

// The little that is used of @huggingface/transformers, which is too large to install for its types.
type Tokenizer = ((text: string, options: object) => object) & { model_max_length: number };
type Network = (inputs: object) => Promise<Record<string, Tensor | undefined>>;
type Loader<Loaded> = { from_pretrained(name: string, options: object): Promise<Loaded> };
type Head = 'AutoModel' | 'AutoModelForSequenceClassification';
type Runtime = { AutoTokenizer: Loader<Tokenizer> } & Record<Head, Loader<Network>>;

/** Runs the model on one text, or on a pair, and gives one of its outputs. */
export type Transformer = (
  output: string,
  text: string,
  pair: string | undefined,
  signal: AbortSignal | undefined,
) => Promise<Tensor>;

/** No token is longer than this, so the tokenizer need not read the rest of a huge text. */
const CHARACTERS_PER_TOKEN = 32;

/** Texts run one at a time. On a CPU a batch is no faster, and its padding would make a vector depend on its neighbours. */
export async function loadTransformer(
  head: Head,
  { model, maxTokens = 512, dtype = 'fp32', cacheDir }: ModelOptions,
): Promise<Transformer> {
  if (typeof model !== 'string' || model === '') throw wrongOption('model', 'a name on the hub or a folder', model);
  checkInteger(maxTokens, 'maxTokens', 8);
  const runtime = requireOptional<Runtime>('@huggingface/transformers');
  const isFolder = existsSync(model);
  const [name, options] = [
    isFolder ? resolve(model) : model,
    { dtype, cache_dir: cacheDir, local_files_only: isFolder },
  ];
  const fail = (action: string) => (cause: unknown) =>
    Promise.reject(
      new NumenError('BACKEND_ERROR', `Could not ${action} the model ${model}: ${messageOf(cause)}`, { cause }),
    );
  const tokenizer = await runtime.AutoTokenizer.from_pretrained(name, options).catch(fail('load'));
  const network = await runtime[head].from_pretrained(name, options).catch(fail('load'));
  const limit = Math.min(maxTokens, tokenizer.model_max_length);
  const turns = new Queue();
  return (output, text, pair, signal) =>
    turns.run(async () => {
      signal?.throwIfAborted();
      const [first, second] = [text, pair].map((part) => part?.slice(0, limit * CHARACTERS_PER_TOKEN));
      const outputs = await network(
        tokenizer(first as string, { text_pair: second, truncation: true, max_length: limit }),
      ).catch(fail('run'));
      return outputs[output] ?? fail('use')(`it has no output ${output}`);
    });
}
