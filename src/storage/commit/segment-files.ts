import type { Engine } from '../../engine/engine.js';
import type { WordModel } from '../../engine/word-model.js';
import { indexClosed } from '../../errors.js';
import type { Directory } from '../../platform/folder/directory.js';
import { LogFile } from '../../platform/folder/log-file.js';
import { DATA_NAME } from '../../platform/folder/names.js';
import { SerialQueue } from '../../scheduling/serial-queue.js';
import type { Filterable } from '../../schema/settings.js';
import type { Segment, SegmentFile } from '../segment.js';
import type { Snapshot } from '../snapshot.js';
import { savedLists } from '../words/listing-policy.js';
import type { WordList, WordListFile } from '../words/word-list.js';
import { manifestOf } from './folder-manifest.js';
import {
  encodeManifest,
  type FileEntry,
  filesIn,
  type Manifest,
  type SegmentEntry,
  type WordListEntry,
} from './manifest.js';
import {
  openSegmentFile,
  openWordListFile,
  writeModelFile,
  writeSegmentFile,
  writeWordListFile,
} from './segment-io.js';

/** A segment of this size leaves memory at once. A smaller one waits for a commit or a merge. */
const SPILL_CHARACTERS = 4 * 2 ** 20;
const SPILL_COUNT = 16384;

/** Which files of a folder may be deleted. */
interface Ledger {
  committed: Set<string>;
  readonly unused: Set<string>;
  readonly sweeps: SerialQueue;
  /** The files of the models that have been written. */
  readonly models: WeakMap<WordModel, FileEntry>;
  closed: boolean;
}

/** A manifest whose files have been written. They are kept until `release`. */
export interface PreparedCommit {
  readonly manifest: Manifest;
  release(): void;
}

const namesIn = (manifest: Manifest): string[] =>
  [...filesIn(manifest), ...(manifest.log ? [manifest.log] : [])].map(({ name }) => name);

/** A writer's files of segments, word lists and logs. One is deleted when nothing uses it and no manifest that could be on disk names it. */
export class SegmentFiles {
  private readonly saving = new WeakMap<Segment, Promise<SegmentEntry>>();

  private constructor(
    readonly directory: Directory,
    /** Opens the files. An engine reads the segments of one analyser only. */
    public engine: Engine,
    private readonly ledger: Ledger,
  ) {}

  static after(manifest: Manifest, directory: Directory, engine: Engine): SegmentFiles {
    return new SegmentFiles(directory, engine, {
      committed: new Set(namesIn(manifest)),
      unused: new Set([manifest.log?.name ?? [], manifest.model?.name ?? []].flat()),
      models: new WeakMap(engine.model && manifest.model ? [[engine.model, manifest.model]] : []),
      sweeps: new SerialQueue(),
      closed: false,
    });
  }

  /** The same folder, for the segments of another engine. */
  withEngine(engine: Engine): SegmentFiles {
    return engine === this.engine ? this : new SegmentFiles(this.directory, engine, this.ledger);
  }

  /** `filterable` is for one that was there already. */
  open(entry: SegmentEntry, filterable?: Filterable): SegmentFile {
    return this.deletable(entry, () => openSegmentFile(this.directory, this.engine, entry, filterable));
  }

  openWordList(entry: FileEntry): WordListFile {
    return this.deletable(entry, () => openWordListFile(this.directory, this.engine, entry));
  }

  /** Deletes what an earlier writer left uncommitted. */
  async recover({ log }: Manifest): Promise<void> {
    // That writer may have died before its last commit was durable, and the one before needs its files until then.
    await this.directory.sync();
    const logFile = log && (await LogFile.open(this.directory, log.name, log.byteLength));
    await logFile?.sync().finally(() => logFile.close());
    for (const name of await this.directory.list()) {
      if (DATA_NAME.test(name) && !this.ledger.committed.has(name)) this.ledger.unused.add(name);
    }
    await this.sweep();
  }

  isToSpill({ entry, characters, storedBytes, count }: Segment): boolean {
    return !entry && (characters + storedBytes >= SPILL_CHARACTERS || count >= SPILL_COUNT);
  }

  async spill(segment: Segment): Promise<void> {
    if (this.isToSpill(segment)) await this.save(segment);
  }

  /** Nothing reads the file, so it is deleted as soon as a manifest is written that does not name it. */
  async writeLog(name: string, bytes: Uint8Array): Promise<void> {
    if (this.ledger.closed) throw indexClosed();
    this.ledger.committed.add(name);
    this.ledger.unused.add(name);
    await this.directory.write(name, [bytes]);
  }

  /** Gives a segment its file, unless it has one, and reads it from there from now on. */
  async save(segment: Segment): Promise<SegmentEntry> {
    if (segment.entry) return segment.entry;
    const saved = this.saving.get(segment) ?? this.moveToFile(segment).finally(() => this.saving.delete(segment));
    this.saving.set(segment, saved);
    return saved;
  }

  /** Whether a commit would name other word lists than the last one did. A search may have replaced some. */
  lagsBehindLists(segments: readonly Segment[]): boolean {
    const committed = [...this.ledger.committed].filter((name) => name.endsWith('.words'));
    const wanted = Array.from(savedLists(segments).keys(), ({ entry }) => entry?.name ?? '');
    return wanted.length !== committed.length || wanted.some((name) => !committed.includes(name));
  }

  /** Writes whatever the snapshot has only in memory. Call for one commit at a time. */
  async prepare(snapshot: Snapshot, metadata: unknown): Promise<PreparedCommit> {
    const { views, segments } = snapshot;
    const entries: SegmentEntry[] = [];
    for (const segment of segments) entries.push(await this.save(segment));
    const lists = savedLists(segments);
    const release = (): void => {
      for (const [list] of lists) list.release();
    };
    for (const [list] of lists) list.hold();
    try {
      const wordLists: WordListEntry[] = [];
      for (const [list, positions] of lists) {
        const { name, byteLength, checksum } = await this.saveWordList(list);
        wordLists.push({ name, byteLength, checksum, segments: positions });
      }
      const written = views.map(({ segment, live }, at) => ({ entry: entries[at], live, writes: segment.writes }));
      const model = snapshot.engine.model && (await this.saveModel(snapshot.engine.model));
      return { manifest: { ...manifestOf(snapshot, written, wordLists, metadata), model }, release };
    } catch (error) {
      release();
      throw error;
    }
  }

  commit(manifest: Manifest): Promise<void> {
    return this.replaceManifest(encodeManifest(manifest), namesIn(manifest));
  }

  /** A commit can fail after its manifest is in place. This one then puts the last manifest back, if the disk allows. */
  async commitOrRestore(manifest: Manifest): Promise<void> {
    const last = await this.directory.readManifest();
    const lastNames = [...this.ledger.committed];
    try {
      await this.commit(manifest);
    } catch (error) {
      if (last) await this.replaceManifest(last, lastNames).catch(() => undefined);
      throw error;
    }
  }

  /** Afterwards it deletes nothing, since the folder may have another writer. */
  async close(): Promise<void> {
    await this.sweep();
    this.ledger.closed = true;
  }

  /** If this fails, either manifest may be the one that lasts, so the files of both are kept. */
  private async replaceManifest(manifest: Uint8Array, names: readonly string[]): Promise<void> {
    if (this.ledger.closed) throw indexClosed();
    for (const name of names) this.ledger.committed.add(name);
    await this.directory.replaceManifest(manifest);
    this.ledger.committed = new Set(names);
    await this.sweep();
  }

  private async moveToFile(segment: Segment): Promise<SegmentEntry> {
    await segment.building;
    const entry = await writeSegmentFile(this.directory, this.engine, segment);
    segment.moveTo(this.open(entry));
    return entry;
  }

  private async saveWordList(list: WordList): Promise<FileEntry> {
    if (!list.entry) list.moveTo(this.openWordList(await writeWordListFile(this.directory, this.engine, list)));
    return list.entry as FileEntry;
  }

  /** Nothing keeps the file open, so it is deleted as soon as a manifest is written that does not name it. */
  private async saveModel(model: WordModel): Promise<FileEntry> {
    const { models, committed, unused } = this.ledger;
    const known = models.get(model);
    if (known && committed.has(known.name)) return known;
    const entry = await writeModelFile(this.directory, this.engine, model);
    models.set(model, entry);
    this.ledger.committed.add(entry.name);
    unused.add(entry.name);
    return entry;
  }

  /** The file may be deleted once it is closed, or if it cannot be opened. */
  private deletable<File extends { close(): void }>({ name }: FileEntry, open: () => File): File {
    this.ledger.unused.add(name);
    const file = open();
    this.ledger.unused.delete(name);
    const close = (): void => {
      file.close();
      this.ledger.unused.add(name);
      if (!this.ledger.committed.has(name)) void this.sweep();
    };
    return { ...file, close };
  }

  private sweep(): Promise<void> {
    return this.ledger.sweeps.run(async () => {
      for (const name of this.ledger.unused) {
        if (!this.ledger.closed && !this.ledger.committed.has(name) && (await this.directory.remove(name)))
          this.ledger.unused.delete(name);
      }
    });
  }
}
