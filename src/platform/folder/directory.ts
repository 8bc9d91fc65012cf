import { statSync } from 'node:fs';
import fs from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ioError, NumenError, systemCode } from '../../errors.js';
import { readGivingWay, retryWhileBusy } from './busy-files.js';
import { DATA_NAME } from './names.js';

export const MANIFEST = 'manifest.numen';
export const NEXT_MANIFEST = 'manifest.numen.next';
export const LOCK_NAME = /^writer(-[0-9a-f]{16})?\.lock$/;
/** What systems and version control leave in a folder that their user takes for empty. */
const LITTER = ['lost+found', '.DS_Store', 'Thumbs.db', 'desktop.ini', '.gitkeep', '.gitignore'];

/** A writer's hold on a folder. */
export interface Lock {
  /** While this is set, the lock must last as long as the process does. */
  isCommitting: boolean;
  /** Whether the folder still has the very file that was locked. */
  isInPlace(): boolean;
  release(): Promise<void>;
}

export function inodeOf(path: string): bigint | undefined {
  return statSync(path, { bigint: true, throwIfNoEntry: false })?.ino;
}

export function randomName(): string {
  return Buffer.from(crypto.getRandomValues(new Uint8Array(8))).toString('hex');
}

export async function attempt<Result>(action: string, call: () => Promise<Result>): Promise<Result> {
  try {
    return await call();
  } catch (error) {
    throw ioError(action, error);
  }
}

async function syncFolder(path: string): Promise<void> {
  // Windows cannot open a folder, and journals its entries itself.
  if (process.platform === 'win32') return;
  const folder = await fs.open(path, 'r');
  await folder.sync().finally(() => folder.close());
}

/** With no `start`, it goes after the last write. */
export async function writeWhole(file: fs.FileHandle, chunk: Uint8Array, start?: number): Promise<void> {
  for (let done = 0; done < chunk.length; ) {
    const position = start === undefined ? null : start + done;
    done += (await file.write(chunk, done, chunk.length - done, position)).bytesWritten;
  }
}

/** Undefined if nothing is there. */
export function identityOf(path: string): string | undefined {
  const found = statSync(path, { bigint: true, throwIfNoEntry: false });
  return found && `${found.dev}:${found.ino}`;
}

/** Some Windows drives cannot resolve a path, and Wine not a long one. The folder's identity still guards those. */
async function withoutLinks(path: string, identity: string | undefined): Promise<string> {
  try {
    const real = await fs.realpath(path);
    return identityOf(real) === identity ? real : path;
  } catch {
    return path;
  }
}

/** The folder of an index. Every file that an index creates, renames or deletes goes through here. */
export class Directory {
  /** The writer's lock, which must still be in place for every change. */
  lock: Lock | undefined;

  constructor(
    readonly path: string,
    private readonly identity?: string,
  ) {}

  /** Creates the folder if need be, and stays with it even if a symlink to it changes. */
  static forWriting(path: string): Promise<Directory> {
    return attempt(`create ${path}`, async () => {
      const firstCreated = await fs.mkdir(path, { recursive: true });
      for (let made = path; firstCreated && made.length >= firstCreated.length; made = dirname(made)) {
        await syncFolder(dirname(made));
      }
      const identity = identityOf(path);
      return new Directory(await withoutLinks(path, identity), identity);
    });
  }

  pathOf(name: string): string {
    return join(this.path, name);
  }

  /** Empty if there is no such folder. */
  list(): Promise<string[]> {
    return this.unlessMissing(`list ${this.path}`, () => fs.readdir(this.path), []);
  }

  /** The names that no index would have put here. */
  async foreignNames(): Promise<string[]> {
    const isOwn = (name: string): boolean =>
      name === MANIFEST || name === NEXT_MANIFEST || DATA_NAME.test(name) || LOCK_NAME.test(name);
    return (await this.list()).filter((name) => !isOwn(name) && !LITTER.includes(name));
  }

  /** Undefined if there is no such file. */
  read(name: string): Promise<Buffer | undefined> {
    return this.unlessMissing(`read ${this.pathOf(name)}`, () => fs.readFile(this.pathOf(name)), undefined);
  }

  readManifest(): Promise<Buffer | undefined> {
    const path = this.pathOf(MANIFEST);
    return this.unlessMissing(`read ${path}`, () => readGivingWay(path, this.pathOf(NEXT_MANIFEST)), undefined);
  }

  /** Writes a file and syncs it. Each chunk is made while the one before is written. A file that fails is deleted. */
  async write(name: string, chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): Promise<void> {
    try {
      const file = await this.change(() => fs.open(this.pathOf(name), 'w'));
      let writing: Promise<void> = Promise.resolve();
      try {
        for await (const chunk of chunks) {
          await writing;
          writing = writeWhole(file, chunk);
          writing.catch(() => undefined);
        }
        await writing;
        await file.sync();
      } finally {
        await writing.catch(() => undefined);
        await file.close();
      }
    } catch (error) {
      await this.remove(name);
      throw ioError(`write ${this.pathOf(name)}`, error);
    }
  }

  /** The commit itself. The first sync makes the names of new segments durable before a manifest names them. */
  async replaceManifest(bytes: Uint8Array): Promise<void> {
    const [next, current] = [this.pathOf(NEXT_MANIFEST), this.pathOf(MANIFEST)];
    await this.whileCommitting(async () => {
      await this.write(NEXT_MANIFEST, [bytes]);
      await this.sync();
      await attempt(`replace ${current}`, () => this.change(() => fs.rename(next, current)));
    });
    await this.sync();
  }

  /** For a change that another writer must not meet halfway. */
  async whileCommitting(commit: () => Promise<void>): Promise<void> {
    if (this.lock) this.lock.isCommitting = true;
    try {
      await commit();
    } finally {
      if (this.lock) this.lock.isCommitting = false;
    }
  }

  sync(): Promise<void> {
    return attempt(`sync ${this.path}`, () => syncFolder(this.path));
  }

  /** Tells whether the file is gone. Windows refuses while another process has it mapped. */
  async remove(name: string): Promise<boolean> {
    try {
      this.checkInPlace();
      await fs.unlink(this.pathOf(name));
      return true;
    } catch (error) {
      return systemCode(error) === 'ENOENT';
    }
  }

  /** Makes a call that changes the folder, unless this writer has lost it. */
  change<Result>(call: () => Promise<Result>): Promise<Result> {
    return retryWhileBusy(() => {
      this.checkInPlace();
      return call();
    });
  }

  checkLock(): void {
    if (!this.lock || this.lock.isInPlace()) return;
    throw new NumenError(
      'IO_ERROR',
      `The lock file of ${this.path} was deleted, so another writer may have changed it`,
    );
  }

  /** A writer whose folder was swapped, or whose lock was deleted, would otherwise overwrite another's commits. */
  private checkInPlace(): void {
    if (identityOf(this.path) !== this.identity) {
      throw new NumenError('IO_ERROR', `${this.path} was moved or replaced while it was open for writing`);
    }
    this.checkLock();
  }

  private async unlessMissing<Result>(action: string, call: () => Promise<Result>, missing: Result): Promise<Result> {
    try {
      return await call();
    } catch (error) {
      if (systemCode(error) === 'ENOENT' || systemCode(error) === 'ENOTDIR') return missing;
      throw ioError(action, error);
    }
  }
}
