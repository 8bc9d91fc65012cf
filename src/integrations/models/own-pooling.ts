// Finds the pooling that a model was trained with, from the files that sentence-transformers saves beside it.
import { isRecord } from '../../schema/values.js';
import type { JsonReader, ModelFiles } from './model-files.js';
import type { Pooling } from './pooling.js';

/** What the hub has said of a model, kept in the cache. Only this tells a model with no such files from a lost network. */
const NOTE = 'numen-pooling.json';
/** The modules that need no more of us than the pooling does. */
const PLAIN_MODULES = ['Transformer', 'Pooling', 'Normalize', 'Dropout'];
/** By the values of `pooling_mode`, and the ends of the flags `pooling_mode_*` that came before it. */
const MODES = new Map<unknown, Pooling>([
  ['cls', 'cls'],
  ['cls_token', 'cls'],
  ['max', 'max'],
  ['max_tokens', 'max'],
  ['lasttoken', 'last'],
  ['mean', 'mean'],
  ['mean_tokens', 'mean'],
  // It differs from the mean in length alone.
  ['mean_sqrt_len_tokens', 'mean'],
]);

interface Description {
  /** The last names of the modules' classes. */
  readonly modules: readonly string[];
  /** The config.json of the pooling module. */
  readonly pooling?: unknown;
}

/** Undefined if the model has neither file. */
async function descriptionIn(read: JsonReader): Promise<Description | undefined> {
  const listed = await read('modules.json');
  const entries: { type?: unknown; path?: unknown }[] = Array.isArray(listed) ? listed.map(Object) : [];
  const modules = entries.map(({ type }) => String(type).replace(/.*\./, ''));
  const folder = String(entries[modules.indexOf('Pooling')]?.path ?? '1_Pooling');
  if (!/^\w+$/.test(folder))
    throw new Error(`its modules.json puts the pooling in "${folder}", which is no plain name`);
  const pooling = await read(`${folder}/config.json`);
  return listed === undefined && pooling === undefined ? undefined : { modules, pooling };
}

/**
 * A conversion to ONNX seldom has those files, but its config.json names the model that it was made from. That of a
 * fine-tuned model names its base instead, whose pooling may differ, so the last names must be the same.
 */
async function originalOf(files: ModelFiles): Promise<string | undefined> {
  const config = (await files.stored('config.json')) ?? (await files.onHub(files.model)('config.json'));
  const source: unknown = Object(config)._name_or_path;
  if (typeof source !== 'string' || source === files.model || !/^\w[\w.-]*\/\w[\w.-]*$/.test(source)) return undefined;
  const lastName = (name: string): string => name.toLowerCase().replace(/^.*\/|-onnx$/g, '');
  return lastName(source) === lastName(files.model) ? source : undefined;
}

async function descriptionOnHub(files: ModelFiles): Promise<Description | undefined> {
  const own = await descriptionIn(files.onHub(files.model));
  const original = own ? undefined : await originalOf(files);
  return original === undefined ? own : descriptionIn(files.onHub(original));
}

async function describe(files: ModelFiles): Promise<Description> {
  const stored = (await descriptionIn(files.stored)) ?? ((await files.stored(NOTE)) as Description | undefined);
  if (stored || files.isLocal) return stored ?? { modules: [] };
  const found = (await descriptionOnHub(files)) ?? { modules: [] };
  // A cache that cannot be written only means that the next load asks again.
  await files.keep(NOTE, found).catch(() => undefined);
  return found;
}

function modesIn(config: Record<string, unknown>): unknown[] {
  if (config.pooling_mode) return [config.pooling_mode].flat();
  return Object.keys(config).flatMap((key) => (config[key] && /^pooling_mode_(.+)/.exec(key)?.[1]) || []);
}

/** Rejects with the reason if it cannot be read, or cannot be done. */
export async function ownPooling(files: ModelFiles, hasPrefix: boolean): Promise<Pooling> {
  const { modules, pooling: config } = await describe(files);
  const extra = modules.find((name) => !PLAIN_MODULES.includes(name));
  if (extra !== undefined)
    throw new Error(`it has a module ${extra}, and its ONNX file has no output sentence_embedding that includes it`);
  // So does sentence-transformers, for a model that does not say.
  if (config === undefined && !modules.includes('Pooling')) return 'mean';
  if (!isRecord(config)) throw new Error('the config.json of its pooling is missing, or holds no object');
  const modes = modesIn(config);
  const pooling = modes.length === 1 ? MODES.get(modes[0]) : undefined;
  if (!pooling) throw new Error(`it pools by ${modes.join(' and ') || 'an unnamed mode'}, which is not supported`);
  if (hasPrefix && config.include_prompt === false && pooling !== 'last')
    throw new Error("it leaves a prefix's tokens out of the pooling, which is not supported");
  return pooling;
}
