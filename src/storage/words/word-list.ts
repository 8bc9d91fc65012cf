import type { SegmentIndex } from '../../engine/engine.js';
import type { FileEntry } from '../commit/manifest.js';

/** A word list's file, open for reading. */
export interface WordListFile {
  readonly entry: FileEntry;
  readonly index: SegmentIndex;
  close(): void;
}

/**
 * The words of some segments, each once, with all that a lookup needs. It is worked out from those, and never changes.
 * It starts in memory, and may move to a file. The segments that it serves hold it, and so do their snapshots.
 */
export class WordList {
  private holders = 1;

  constructor(
    private content: WordListFile | { readonly entry?: undefined; readonly index: SegmentIndex },
    /** How many it was made from. Some may be gone. */
    readonly segmentCount: number,
    /** A small list is made again sooner than a file for it is written. */
    readonly deservesFile = true,
  ) {}

  get index(): SegmentIndex {
    return this.content.index;
  }

  /** Undefined while it has no file. */
  get entry(): FileEntry | undefined {
    return this.content.entry;
  }

  hold(): this {
    this.holders++;
    return this;
  }

  release(): void {
    if (--this.holders === 0) this.freeContent();
  }

  moveTo(file: WordListFile): void {
    this.freeContent();
    this.content = file;
  }

  private freeContent(): void {
    if (this.content.entry) this.content.close();
    else this.content.index.release();
  }
}
