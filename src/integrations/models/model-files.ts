// The runtime has no public call that reads just any file of a model, so this looks where its settings say that it would.
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { messageOf, systemCode } from '../../errors.js';
import { randomName } from '../../platform/folder/directory.js';
import type { Env } from './runtime.js';

/** The hosts that the runtime trusts with the user's token. */
const HUB_HOSTS = ['huggingface.co', 'hf.co'];

/** Gives a JSON file's value, or undefined if there is certainly no such file. Any other failure rejects. */
export type JsonReader = (file: string) => Promise<unknown>;

async function readJson(place: string, read: () => Promise<string | undefined>): Promise<unknown> {
  try {
    const text = await read();
    return text === undefined ? undefined : JSON.parse(text);
  } catch (cause) {
    if (systemCode(cause) === 'ENOENT' || systemCode(cause) === 'ENOTDIR') return undefined;
    throw new Error(`${place} could not be read (${messageOf(cause)})`, { cause });
  }
}

const readPath = (path: string): Promise<unknown> => readJson(path, () => readFile(path, 'utf8'));

/** The small JSON files that describe a model: in a folder, in the runtime's cache, or on the hub. */
export class ModelFiles {
  /** Undefined if the model comes from the hub or from the cache. */
  private readonly folder: string | undefined;

  constructor(
    readonly model: string,
    private readonly env: Env,
  ) {
    const local = join(env.localModelPath, model);
    if (existsSync(model)) this.folder = resolve(model);
    else if (env.allowLocalModels && existsSync(join(local, 'config.json'))) this.folder = local;
  }

  get isLocal(): boolean {
    return this.folder !== undefined;
  }

  /** Reads from the model's folder, or else from the cache. */
  readonly stored: JsonReader = async (file) => {
    const { env, folder } = this;
    if (folder !== undefined) return readPath(join(folder, file));
    if (!env.useCustomCache) return env.useFSCache ? readPath(this.cachePath(file)) : undefined;
    // To the runtime too, a cache that throws has missed.
    const found = await (async () => env.customCache.match(this.urlOf(this.model, file)))().catch(() => undefined);
    return typeof found === 'string' ? readPath(found) : found ? readJson(file, () => found.text()) : undefined;
  };

  /** Reads the files of this model, or of another, from the hub. */
  onHub(model: string): JsonReader {
    const { allowRemoteModels, fetch: download = fetch } = this.env;
    return async (file) => {
      const url = this.urlOf(model, file);
      return readJson(url, async () => {
        if (!allowRemoteModels) throw new Error('it is not in the cache, and env.allowRemoteModels is false');
        const token =
          HUB_HOSTS.includes(new URL(url).hostname) && (process.env.HF_TOKEN ?? process.env.HF_ACCESS_TOKEN);
        const response = await download(url, {
          headers: new Headers(token ? { Authorization: `Bearer ${token}` } : {}),
        });
        const text = await response.text();
        if (response.status === 200) return text;
        if (response.status === 404) return undefined;
        throw new Error(`status ${response.status}`);
      });
    };
  }

  /** Puts a file in the cache, if there is one. */
  async keep(file: string, value: unknown): Promise<void> {
    const { env } = this;
    const text = JSON.stringify(value);
    if (env.useCustomCache) return env.customCache.put(this.urlOf(this.model, file), new Response(text));
    if (!env.useFSCache) return;
    const path = this.cachePath(file);
    // Another process may be reading it.
    const unfinished = `${path}.${randomName()}`;
    await mkdir(dirname(path), { recursive: true });
    await writeFile(unfinished, text);
    await rename(unfinished, path);
  }

  private cachePath(file: string): string {
    return join(this.env.cacheDir ?? '', this.model, file);
  }

  private urlOf(model: string, file: string): string {
    const path = this.env.remotePathTemplate.replaceAll('{model}', model).replaceAll('{revision}', 'main');
    return [this.env.remoteHost.replace(/\/$/, ''), path.replace(/^\/|\/$/g, ''), file].join('/');
  }
}
