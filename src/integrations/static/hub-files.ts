// A model's files, from a folder or from the Hugging Face hub. What the hub gives is kept, so later loads need no network.
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { systemCode } from '../../errors.js';
import { randomName } from '../../platform/folder/directory.js';

const HUB = 'https://huggingface.co';
const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;

/** Undefined if the model certainly has no such file. */
export type FileReader = (file: string, isRequired?: boolean) => Promise<Buffer | undefined>;

const readIfThere = (path: string): Promise<Buffer | undefined> =>
  readFile(path).catch((error) => (systemCode(error) === 'ENOENT' ? undefined : Promise.reject(error)));

async function download(model: string, file: string): Promise<Buffer | undefined> {
  const { HF_ENDPOINT: hub = HUB, HF_TOKEN: token } = process.env;
  const url = `${hub.replace(/\/$/, '')}/${model}/resolve/main/${file}`;
  const response = await fetch(url, { headers: token ? { authorization: `Bearer ${token}` } : {} });
  const bytes = Buffer.from(await response.arrayBuffer());
  if (response.ok) return bytes;
  if (response.status === 404) return undefined;
  throw new Error(`the hub answers ${response.status} for ${file}`);
}

export function filesOf(model: string, cacheDir = join(homedir(), '.cache', 'numen-search')): FileReader {
  if (existsSync(model)) return (file) => readIfThere(join(model, file));
  if (!HUB_NAME.test(model)) throw new Error('there is no such folder, and it is no name on the hub');
  return async (file, isRequired) => {
    const path = join(cacheDir, model, file);
    // An empty file stands for an optional one that the model lacks.
    let bytes = await readIfThere(path);
    if (!bytes || (isRequired && bytes.length === 0)) {
      bytes = (await download(model, file)) ?? Buffer.alloc(0);
      // Another process may be reading it.
      const unfinished = `${path}.${randomName()}`;
      await mkdir(dirname(path), { recursive: true });
      await writeFile(unfinished, bytes);
      await rename(unfinished, path);
    }
    return bytes.length > 0 ? bytes : undefined;
  };
}
