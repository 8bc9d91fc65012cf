// Finds the files that some paths stand for.
import { accessSync, constants } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { ioError, NumenError, systemCode } from '../errors.js';
import { endingOf } from './file-names.js';
import type { GitIgnores } from './git-ignores.js';
import { badInput } from './text.js';

/** Globs, which choose among the files in a folder. */
export interface Choice {
  readonly include?: readonly string[] | undefined;
  readonly exclude?: readonly string[] | undefined;
}

export interface ListOptions extends Choice {
  readonly endings: readonly string[];
  /** Whether to leave out the files in folders that git ignores. */
  readonly ignore?: boolean | undefined;
  /** A folder that is not looked into, such as the index. */
  readonly own?: string;
  /** Whether a folder may give no file, since it holds none with those endings, or since all are ignored or excluded. */
  readonly allowsNone?: boolean;
  readonly allowsAllIgnored?: boolean;
  /** Whether a path that is named need not exist. */
  readonly allowsMissing?: boolean;
}

export class FileList {
  files: string[] = [];
  /** Those that would be among `files`, but that git ignores them. */
  ignored: string[] = [];
  /** Those that the globs leave out. */
  excluded: string[] = [];
  readonly otherTypes: string[] = [];
  /** Files and whole folders. */
  readonly hidden: string[] = [];
  /** They are not followed. */
  readonly linkedFolders: string[] = [];
  /** The files that links among `files` lead to. */
  readonly linkTargets: string[] = [];
  readonly unreadable: Error[] = [];
  /** Those that were named, and do not exist. */
  readonly missing: string[] = [];
}

/** As it is shown, and with its folders' links resolved. */
interface Place {
  readonly path: string;
  readonly real: string;
}

export const isPassedOver = (name: string): boolean => name.startsWith('.') || name === 'node_modules';

const isFolder = async (path: string): Promise<boolean> =>
  (await stat(path).catch(() => undefined))?.isDirectory() ?? false;

class Walk {
  constructor(
    private readonly list: FileList,
    private readonly options: ListOptions,
    private readonly git: GitIgnores | undefined,
    private readonly isChosen: (path: string) => boolean,
  ) {}

  async addFolder(folder: Place, isNamed = false): Promise<void> {
    const { list, options, git } = this;
    const entries = await readdir(folder.path, { withFileTypes: true }).catch(async (error) => {
      if (isNamed) throw error;
      if (!(await git?.ignoresFolder(folder.real))) list.unreadable.push(ioError(`read ${folder.path}`, error));
      return [];
    });
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const place = { path: join(folder.path, entry.name), real: join(folder.real, entry.name) };
      if (options.own !== undefined && resolve(place.path) === resolve(options.own)) continue;
      if (isPassedOver(entry.name)) list.hidden.push(place.path);
      else if (entry.isDirectory()) await this.addFolder(place);
      else if (!this.isChosen(place.path)) list.excluded.push(place.path);
      else if (!options.endings.includes(endingOf(entry.name)))
        list[entry.isSymbolicLink() && (await isFolder(place.path)) ? 'linkedFolders' : 'otherTypes'].push(place.path);
      else await this.addFile(place, !entry.isFile());
    }
  }

  private async addFile({ path, real }: Place, isLink: boolean): Promise<void> {
    const { list, git } = this;
    if (await git?.ignores(real)) return void list.ignored.push(path);
    try {
      accessSync(path, constants.R_OK);
      // Reading a pipe would never end.
      if (isLink && !(await stat(path)).isFile()) throw new Error('it is not a file');
    } catch (error) {
      const isDangling = isLink && systemCode(error) === 'ENOENT';
      return void list.unreadable.push(
        isDangling ? new NumenError('IO_ERROR', `${path} is a link to nothing`) : ioError(`read ${path}`, error),
      );
    }
    // What is read through a link is its target.
    const target = isLink && (await realpath(real));
    if (target) list.linkTargets.push(target);
    list[target && (await git?.ignores(target)) ? 'ignored' : 'files'].push(path);
  }
}

/** Undefined for a file, and null for a path that may be missing and is. */
async function folderAt(path: string, { allowsMissing }: ListOptions): Promise<Place | undefined | null> {
  try {
    return path !== '-' && (await stat(path)).isDirectory() ? { path, real: await realpath(path) } : undefined;
  } catch (error) {
    if (allowsMissing && systemCode(error) === 'ENOENT') return null;
    throw ioError(`read ${path}`, error);
  }
}

async function choiceOf({ include = [], exclude = [] }: Choice): Promise<(folder: string, path: string) => boolean> {
  if (include.length + exclude.length === 0) return () => true;
  const { globTest } = await import('./globs.js');
  const [isIncluded, isExcluded] = [include, exclude].map(globTest);
  return (folder, path) => (include.length === 0 || isIncluded(folder, path)) && !isExcluded(folder, path);
}

/** One file may be reached in two ways. */
function eachOnce(paths: readonly string[], taken: readonly string[] = []): string[] {
  const byPlace = new Map(paths.map((path) => [resolve(path), path]));
  for (const path of taken) byPlace.delete(resolve(path));
  return [...byPlace.values()];
}

/** The files named, and those with the endings in the folders named, but for hidden ones and `node_modules`. */
export async function listFiles(paths: readonly string[], options: ListOptions): Promise<FileList> {
  const folders: (Place | undefined | null)[] = [];
  for (const path of paths) folders.push(await folderAt(path, options));
  const named = new Set(folders.flatMap((folder) => folder?.real ?? []));
  const git = options.ignore && named.size > 0 ? new (await import('./git-ignores.js')).GitIgnores(named) : undefined;
  const [list, isChosen] = [new FileList(), await choiceOf(options)];
  const counts = (): number[] => [list.files, list.ignored, list.excluded, list.unreadable].map(({ length }) => length);
  for (const [at, path] of paths.entries()) {
    const [folder, before] = [folders[at], counts()];
    if (!folder) {
      list[folder === null ? 'missing' : isChosen('.', path) || path === '-' ? 'files' : 'excluded'].push(path);
      continue;
    }
    await new Walk(list, options, git, (file) => isChosen(path, file)).addFolder(folder, true).catch((error) => {
      throw ioError(`read ${path}`, error);
    });
    const [files, ignored, excluded, unreadable] = counts().map((count, kind) => count - before[kind]);
    if (files > 0 || (ignored + excluded > 0 ? options.allowsAllIgnored : options.allowsNone)) continue;
    if (unreadable > 0) throw list.unreadable[before[3]];
    const cure =
      ignored > 0
        ? ', but for those that git ignores. To read them, set --no-ignore'
        : excluded > 0
          ? ', but for those that --include or --exclude leaves out'
          : '';
    throw badInput(path, undefined, `it holds no file that ends in ${options.endings.join(', ')}${cure}`);
  }
  list.files = eachOnce(list.files);
  [list.ignored, list.excluded] = [list.ignored, list.excluded].map((some) => eachOnce(some, list.files));
  return list;
}
