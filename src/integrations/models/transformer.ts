import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { checkInteger, wrongOption } from '../../api/options/checks.js';
import { messageOf, NumenError } from '../../errors.js';
import { SerialQueue } from '../../scheduling/serial-queue.js';
import { loadOptional, resolveOptional } from '../optional.js';
import { type Inference, inferenceOn, type Output, type OutputShapes } from './inference.js';
import { ModelFiles } from './model-files.js';
import { ModelThread } from './model-thread.js';
import { type Head, RUNTIME_PACKAGE, type Runtime, type Tensor } from './runtime.js';
import { CHARACTERS_PER_TOKEN } from './truncation.js';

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

export interface Transformer {
  readonly dtype: string;
  /** The option, or the model's own limit if that is lower. */
  readonly maxTokens: number;
  readonly files: ModelFiles;
  outputShapes(): Promise<OutputShapes>;
  /** With the special ones, and before any cut. */
  countTokens(text: string): Promise<number>;
  /** Runs the model on one text, or on a pair, and gives one of its outputs. */
  run(output: Output, text: string, pair: string | undefined, signal: AbortSignal | undefined): Promise<Tensor>;
}

/** Frees a model once the program has let go of it. */
const loaded = new FinalizationRegistry<{ inference: Inference; handle: number }>(({ inference, handle }) => {
  // If the thread is gone, so is the model.
  inference.unload(handle).catch(() => undefined);
});

function inferenceFor(runtime: Runtime): Inference {
  // The ONNX Runtime of version 3 can crash a process in which two threads have loaded it.
  if (runtime.env.version.startsWith('3.')) return inferenceOn(runtime);
  return ModelThread.shared(resolveOptional(RUNTIME_PACKAGE), runtime.env);
}

/** A run cannot be interrupted, so an abort leaves it to end unheard. */
async function untilAborted<Result>(signal: AbortSignal | undefined, start: () => Promise<Result>): Promise<Result> {
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason);
    signal?.addEventListener('abort', abort, { once: true });
    start()
      .finally(() => signal?.removeEventListener('abort', abort))
      .then(resolve, reject);
  });
}

/** Texts run one at a time. On a CPU a batch is no faster, and its padding would make a vector depend on its neighbours. */
export async function loadTransformer(
  head: Head,
  { model, maxTokens = 512, dtype = 'fp32', cacheDir }: ModelOptions,
): Promise<Transformer> {
  if (typeof model !== 'string' || model === '') throw wrongOption('model', 'a name on the hub or a folder', model);
  checkInteger(maxTokens, 'maxTokens', 8);
  const runtime = await loadOptional<Runtime>(RUNTIME_PACKAGE);
  const inference = inferenceFor(runtime);
  const isFolder = existsSync(model);
  const files = new ModelFiles(model, { ...runtime.env, cacheDir: cacheDir ?? runtime.env.cacheDir });
  const fail = (action: string) => (cause: unknown) =>
    Promise.reject(
      new NumenError('BACKEND_ERROR', `Could not ${action} the model ${model}: ${messageOf(cause)}`, { cause }),
    );
  const { handle, limit } = await inference
    .load({
      head,
      name: isFolder ? resolve(model) : model,
      options: { dtype, cache_dir: cacheDir, local_files_only: isFolder },
      maxTokens,
    })
    .catch(fail('load'));
  const turns = new SerialQueue();
  // Every call and every waiting run holds the queue.
  loaded.register(turns, { inference, handle });
  const shorten = (text: string): string => text.slice(0, limit * CHARACTERS_PER_TOKEN);
  return {
    dtype,
    maxTokens: limit,
    files,
    outputShapes: () => turns.run(() => inference.outputShapes(handle).catch(fail('run'))),
    countTokens: (text) => turns.run(() => inference.countTokens(handle, text).catch(fail('run'))),
    run: (output, text, pair, signal) =>
      untilAborted(signal, () =>
        turns.run(async () => {
          signal?.throwIfAborted();
          const tensor = await inference.run(handle, output, shorten(text), pair && shorten(pair)).catch(fail('run'));
          return (
            tensor ??
            fail('use')(`it has no output ${typeof output === 'string' ? output : 'logits with a row for each token'}`)
          );
        }),
      ),
  };
}
