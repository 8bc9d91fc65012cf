// The one file of an index that grows.
import fs from 'node:fs/promises';
import { corrupt, ioError, NumenError, systemCode } from '../../errors.js';
import { attempt, type Directory, inodeOf, writeWhole } from './directory.js';

/** The file grows by this many zeros at a time. A sync is quicker when the file's length has not changed. */
const ROOM_BYTES = 2 ** 16;

/** Node complains of a handle that is collected, as that of an index which was never closed would be. */
const openFiles = new Set<fs.FileHandle>();

export class LogFile {
  private constructor(
    private readonly directory: Directory,
    private readonly path: string,
    private readonly file: fs.FileHandle,
    private readonly inode: bigint | undefined,
    private fileLength: number,
  ) {}

  static open(directory: Directory, name: string, fileLength: number): Promise<LogFile> {
    const path = directory.pathOf(name);
    return attempt(`open ${path}`, async () => {
      const inode = inodeOf(path);
      const file = await directory.change(() => fs.open(path, 'r+'));
      openFiles.add(file);
      return new LogFile(directory, path, file, inode, fileLength);
    });
  }

  /** One write and one sync. `start` is where its content ends so far. */
  append(bytes: Uint8Array, start: number): Promise<void> {
    const { directory, path, file } = this;
    const grows = start + bytes.length > this.fileLength;
    const padded = grows ? Buffer.concat([bytes], bytes.length + ROOM_BYTES) : bytes;
    this.fileLength = Math.max(this.fileLength, start + padded.length);
    return attempt(`write ${path}`, async () => {
      directory.checkLock();
      await directory.whileCommitting(() => writeWhole(file, padded, start));
      await Promise.all([file.datasync(), this.checkInPlace()]);
    });
  }

  /** Called while the disk is busy, when it costs no time. */
  private async checkInPlace(): Promise<void> {
    if (inodeOf(this.path) !== this.inode)
      throw new NumenError('IO_ERROR', `${this.path} was deleted, moved or replaced`);
  }

  sync(): Promise<void> {
    return attempt(`sync ${this.path}`, () => this.file.datasync());
  }

  /** What was appended is on disk already, so a failure to close loses nothing. */
  async close(): Promise<void> {
    openFiles.delete(this.file);
    await this.file.close().catch(() => undefined);
  }
}

/** The bytes of a log from `start` on. */
export async function readLogFile(path: string, start: number): Promise<Uint8Array> {
  try {
    const file = await fs.open(path, 'r');
    try {
      const bytes = Buffer.alloc(Math.max(0, (await file.stat()).size - start));
      for (let done = 0, read = 1; done < bytes.length && read > 0; done += read)
        read = (await file.read(bytes, done, bytes.length - done, start + done)).bytesRead;
      return bytes;
    } finally {
      await file.close();
    }
  } catch (error) {
    throw systemCode(error) === 'ENOENT' ? corrupt(path, 'it is missing') : ioError(`read ${path}`, error);
  }
}
