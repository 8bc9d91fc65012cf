// Finds the files that some paths stand for.
import { readdir, realpath, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { ioError } from '../errors.js';
import { endingOf } from './file-names.js';
import type { GitIgnores } from './git-ignores.js';
import { badInput } from './text.js';

export interface ListOptions {
  readonly endings: readonly string[];
  /** Whether to leave out the files in folders that git ignores. */
  readonly ignore?: boolean | undefined;
  /** Whether a folder may give no file, since it holds none with those endings, or since git ignores them all. */
  readonly allowsNone?: boolean;
  readonly allowsAllIgnored?: boolean;
}

export interface FileList {
  readonly files: string[];
  /** Those that would be among `files`, but that git ignores them. */
  readonly ignored: string[];
}

/** As it is shown, and with its folders' links resolved. */
interface Place {
  readonly path: string;
  readonly real: string;
}

async function* filesIn(
  folder: Place,
  endings: readonly string[],
  git: GitIgnores | undefined,
): AsyncGenerator<{ path: string; isIgnored: boolean }> {
  const entries = await readdir(folder.path, { withFileTypes: true }).catch(async (error) =>
    (await git?.ignoresFolder(folder.real)) ? [] : Promise.reject(error),
  );
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
    const [path, real] = [join(folder.path, entry.name), join(folder.real, entry.name)];
    if (entry.isDirectory()) yield* filesIn({ path, real }, endings, git);
    else if (endings.includes(endingOf(entry.name))) {
      // What is read through a link is its target.
      const isIgnored =
        git && ((await git.ignores(real)) || (entry.isSymbolicLink() && (await git.ignores(await realpath(real)))));
      yield { path, isIgnored: isIgnored ?? false };
    }
  }
}

async function folderAt(path: string): Promise<Place | undefined> {
  try {
    return path !== '-' && (await stat(path)).isDirectory() ? { path, real: await realpath(path) } : undefined;
  } catch (error) {
    throw ioError(`read ${path}`, error);
  }
}

async function listFolder(folder: Place, options: ListOptions, git: GitIgnores | undefined): Promise<FileList> {
  const list: FileList = { files: [], ignored: [] };
  try {
    for await (const { path, isIgnored } of filesIn(folder, options.endings, git))
      list[isIgnored ? 'ignored' : 'files'].push(path);
  } catch (error) {
    throw ioError(`read ${folder.path}`, error);
  }
  return list;
}

/** The files named, and those with the endings in the folders named, but for hidden ones and `node_modules`. */
export async function listFiles(paths: readonly string[], options: ListOptions): Promise<FileList> {
  const folders: (Place | undefined)[] = [];
  for (const path of paths) folders.push(await folderAt(path));
  const named = new Set(folders.flatMap((folder) => folder?.real ?? []));
  const git = options.ignore && named.size > 0 ? new (await import('./git-ignores.js')).GitIgnores(named) : undefined;
  // By absolute path, since one file may be reached in two ways.
  const [files, ignored] = [new Map<string, string>(), new Map<string, string>()];
  for (const [at, path] of paths.entries()) {
    const folder = folders[at];
    const list = folder ? await listFolder(folder, options, git) : { files: [path], ignored: [] };
    if (list.files.length === 0 && !(list.ignored.length > 0 ? options.allowsAllIgnored : options.allowsNone)) {
      const none = `it holds no file that ends in ${options.endings.join(', ')}`;
      const cure = list.ignored.length > 0 ? ', but for those that git ignores. To read them, set --no-ignore' : '';
      throw badInput(path, undefined, none + cure);
    }
    for (const file of list.files) files.set(resolve(file), file);
    for (const file of list.ignored) ignored.set(resolve(file), file);
  }
  for (const file of files.keys()) ignored.delete(file);
  return { files: [...files.values()], ignored: [...ignored.values()] };
}
