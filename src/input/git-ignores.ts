// Which files git ignores. The package `ignore` matches the patterns of one file; this finds the files, and ranks them.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, relative, resolve, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { ioError, systemCode } from '../errors.js';

/** The patterns of one file, and the folder that they are relative to. */
interface RuleFile {
  readonly base: string;
  readonly patterns: Ignore;
}

interface Folder {
  /** The last to match a path decides. */
  readonly rules: readonly RuleFile[];
  readonly ignoreCase: boolean;
  readonly isIgnored: boolean;
  /** Whether its `.gitignore` counts. One that is merely somewhere above a project does not. */
  readonly isInProject: boolean;
}

const OUTSIDE: Folder = { rules: [], ignoreCase: false, isIgnored: false, isInProject: false };

async function textIfAny(path: string): Promise<string> {
  return readFile(path, 'utf8').catch((error) => {
    if (['ENOENT', 'ENOTDIR', 'EISDIR'].includes(systemCode(error) ?? '')) return '';
    throw ioError(`read ${path}`, error);
  });
}

/** Empty if it is not set, or there is no git. */
function gitSetting(root: string, name: string, type: string): Promise<string> {
  // Windows looks for a program in the working directory first, so that must not be the project.
  const options = { cwd: dirname(process.execPath) };
  return new Promise((done) =>
    execFile('git', ['-C', root, 'config', `--type=${type}`, '--get', name], options, (_, text) => done(text.trim())),
  );
}

/** In a worktree or a submodule, `.git` is a file that says where the repository is. */
async function repositoryOf(root: string): Promise<string> {
  const own = resolve(root, /^gitdir: (.+)/.exec(await textIfAny(join(root, '.git')))?.[1] ?? '.git');
  return resolve(own, (await textIfAny(join(own, 'commondir'))).trim());
}

async function rulesIn(path: string, base: string, ignoreCase: boolean): Promise<RuleFile[]> {
  const text = await textIfAny(path);
  return text === '' ? [] : [{ base, patterns: ignore({ ignoreCase, allowRelativePaths: true }).add(text) }];
}

/** The rules that hold at the root of a repository before any `.gitignore`: the user's, and then the repository's. */
async function excludesAt(root: string): Promise<Pick<Folder, 'rules' | 'ignoreCase'>> {
  const [named, folds] = await Promise.all([
    gitSetting(root, 'core.excludesFile', 'path'),
    gitSetting(root, 'core.ignoreCase', 'bool'),
  ]);
  const usual = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git/ignore');
  const paths = [resolve(root, named || usual), join(await repositoryOf(root), 'info/exclude')];
  const ignoreCase = folds === 'true';
  return { rules: (await Promise.all(paths.map((path) => rulesIn(path, root, ignoreCase)))).flat(), ignoreCase };
}

const nameUnder = (base: string, path: string): string => relative(base, path).replaceAll(sep, '/');

function matches({ rules }: Folder, path: string, ending: '' | '/'): boolean {
  const verdicts = rules.map(({ base, patterns }) => patterns.test(nameUnder(base, path) + ending));
  return verdicts.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
}

/** Patterns that match a folder match all within it. Where it is let in all the same, they must stop doing so. */
function admitting(rule: RuleFile, folder: string, ignoreCase: boolean): RuleFile {
  const name = nameUnder(rule.base, folder);
  if (!rule.patterns.ignores(`${name}/`)) return rule;
  const exception = `!/${name.replace(/[\\*?[]/g, '\\$&')}/`;
  return { ...rule, patterns: ignore({ ignoreCase, allowRelativePaths: true }).add([rule.patterns, exception]) };
}

/** Every path is absolute, with no link among its folders. */
export class GitIgnores {
  private readonly folders = new Map<string, Promise<Folder>>();

  /** The folders that are `named` are wanted even if git ignores them. The rules still hold for what is in them. */
  constructor(private readonly named: ReadonlySet<string>) {}

  async ignores(file: string): Promise<boolean> {
    const folder = await this.folderAt(dirname(file));
    return folder.isIgnored || matches(folder, file, '');
  }

  async ignoresFolder(path: string): Promise<boolean> {
    return (await this.folderAt(path)).isIgnored;
  }

  private folderAt(path: string): Promise<Folder> {
    const folder = this.folders.get(path) ?? this.read(path);
    this.folders.set(path, folder);
    return folder;
  }

  private async read(path: string): Promise<Folder> {
    const parent = dirname(path) === path ? OUTSIDE : await this.folderAt(dirname(path));
    const isIgnored = !this.named.has(path) && (parent.isIgnored || matches(parent, path, '/'));
    const isRoot = existsSync(join(path, '.git'));
    const isInProject = parent.isInProject || isRoot || this.named.has(path) || path === process.cwd();
    const { rules, ignoreCase } = isRoot
      ? await excludesAt(path)
      : { ...parent, rules: parent.rules.map((rule) => admitting(rule, path, parent.ignoreCase)) };
    const reading = rulesIn(join(path, '.gitignore'), path, ignoreCase);
    // An ignored folder is often another user's, as a database's is.
    const own = await reading.catch((error) => (isIgnored || !isInProject ? [] : Promise.reject(error)));
    return { rules: isInProject ? [...rules, ...own] : [], ignoreCase, isIgnored, isInProject };
  }
}
