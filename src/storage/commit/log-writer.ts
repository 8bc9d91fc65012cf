import { joinBytes } from '../../platform/bytes.js';
import { randomName } from '../../platform/folder/directory.js';
import { LogFile } from '../../platform/folder/log-file.js';
import { type Changes, MOST_LOG_BYTES } from '../changes.js';
import { type CommitFacts, LineChecker, lineOf } from './log-format.js';
import type { Manifest } from './manifest.js';
import type { SegmentFiles } from './segment-files.js';

const sizeOf = (changes: readonly Changes[]): number => changes.reduce((sum, { size }) => sum + size, 0);

/** The small commits that follow one manifest. Call for one commit at a time. */
export class LogWriter {
  /** Kept, so that a file which has failed is never written to again. */
  private readonly lines: Uint8Array[] = [];
  /** A line counts for at least the size of its changes, which bounds their documents. */
  private size = 0;
  /** Whether the disk may hold a line that is not among those. */
  private hasFailed = false;
  private fields: readonly string[];
  private open: { readonly file: LogFile; readonly checker: LineChecker } | undefined;

  constructor(
    private readonly files: SegmentFiles,
    private manifest: Manifest,
    /** Give it for the log of an earlier writer, which can only be sealed. */
    private byteLength = 0,
  ) {
    this.fields = manifest.fields;
  }

  hasRoomFor(changes: readonly Changes[]): boolean {
    return this.size + sizeOf(changes) <= MOST_LOG_BYTES;
  }

  /** `metadata` is undefined unless it has changed. */
  async append(changes: readonly Changes[], fields: readonly string[], metadata: unknown): Promise<void> {
    const hasSameFields = fields.length === this.fields.length && fields.every((path, at) => path === this.fields[at]);
    const facts: CommitFacts = { fields: hasSameFields ? undefined : fields, metadata };
    const line = lineOf(changes, facts);
    const { open, byteLength } = this;
    try {
      open?.checker.sign(line, byteLength);
      await (open ? open.file.append(line, byteLength) : this.startFile([...this.lines, line]));
    } catch (error) {
      this.hasFailed = true;
      await this.close();
      throw error;
    }
    this.hasFailed = false;
    this.size += Math.max(line.length, sizeOf(changes));
    this.lines.push(line);
    this.byteLength += line.length;
    this.fields = fields;
  }

  /** Has the manifest vouch for every line, so that none can be taken for a torn tail. */
  async seal(): Promise<void> {
    const { manifest, byteLength } = this;
    if (this.hasFailed) await (manifest.log ? this.startFile(this.lines) : this.files.commit(manifest));
    else if (manifest.log && manifest.log.byteLength !== byteLength)
      await this.files.commit({ ...manifest, log: { ...manifest.log, byteLength } });
  }

  /** A later commit starts another file. */
  async close(): Promise<void> {
    const { open } = this;
    this.open = undefined;
    await open?.file.close();
  }

  /** The manifest names a log only once that is on disk, so a missing one is damage. */
  private async startFile(lines: readonly Uint8Array[]): Promise<void> {
    const { files } = this;
    const name = `${randomName()}.log`;
    const checker = new LineChecker(files.engine, name);
    let byteLength = 0;
    for (const line of lines) {
      checker.sign(line, byteLength);
      byteLength += line.length;
    }
    await files.writeLog(name, joinBytes(lines));
    this.open = { file: await LogFile.open(files.directory, name, byteLength), checker };
    const manifest = { ...this.manifest, commit: randomName(), log: { name, byteLength } };
    await files.commit(manifest);
    this.manifest = manifest;
  }
}
