import { checksum } from '../../../analysis/crc.js';
import { corrupt, ioError, systemCode } from '../../../errors.js';
import { OpenFile } from '../../../platform/folder/open-file.js';
import type { FileExtent } from '../../engine.js';
import { PAGE_BYTES } from '../../format.js';

/** A bundler makes every constant a variable, and dividing by one of those is slow. */
const PAGE_BITS = Math.log2(PAGE_BYTES);

/** The bytes of a segment. A file's pages are read and verified when they are first needed. */
export class Pages {
  private missing: number;
  private readonly loaded: Uint8Array;

  private constructor(
    readonly name: string,
    /** The system commits memory only to the pages that are filled. */
    readonly bytes: Uint8Array,
    private readonly checksums: Uint32Array,
    private file: OpenFile | undefined,
  ) {
    this.missing = checksums.length;
    this.loaded = new Uint8Array(checksums.length);
  }

  static inMemory(bytes: Uint8Array): Pages {
    return new Pages('A segment in memory', bytes, new Uint32Array(), undefined);
  }

  static open({ path, byteLength, checksum: expected }: FileExtent): Pages {
    let file: OpenFile | undefined;
    try {
      file = new OpenFile(path);
      const checksums = new Uint32Array(Math.ceil(byteLength / PAGE_BYTES));
      if (file.size !== byteLength + checksums.byteLength) throw corrupt(path, 'its size is wrong');
      file.read(new Uint8Array(checksums.buffer), byteLength);
      if (checksum(new Uint8Array(checksums.buffer)) !== expected) throw corrupt(path, 'its checksums are wrong');
      return new Pages(path, new Uint8Array(byteLength), checksums, file);
    } catch (error) {
      file?.close();
      throw systemCode(error) === 'ENOENT' ? corrupt(path, 'it is missing', error) : ioError(`open ${path}`, error);
    }
  }

  /** Makes a range of `bytes` safe to read. */
  need(offset: number, length: number): void {
    if (!(length >= 0 && offset + length <= this.bytes.length)) throw corrupt(this.name, 'an offset is out of range');
    if (this.missing === 0) return;
    if (
      (this.loaded[offset >>> PAGE_BITS] & this.loaded[(offset + length - 1) >>> PAGE_BITS]) === 0 ||
      length > PAGE_BYTES
    )
      this.loadAll(offset, length);
  }

  private loadAll(offset: number, length: number): void {
    for (let page = Math.floor(offset / PAGE_BYTES); page * PAGE_BYTES < offset + length; page++) {
      if (this.loaded[page] !== 0) continue;
      this.load(page, this.bytes.subarray(page * PAGE_BYTES, (page + 1) * PAGE_BYTES));
      this.loaded[page] = 1;
      this.missing--;
    }
  }

  /** Reads a range without keeping its pages, so that stored documents stay on disk. */
  read(offset: number, length: number): Uint8Array {
    if (this.missing === 0 || offset + length > this.bytes.length) {
      this.need(offset, length);
      return this.bytes.subarray(offset, offset + length);
    }
    const start = offset - (offset % PAGE_BYTES);
    const end = Math.min(Math.ceil((offset + length) / PAGE_BYTES) * PAGE_BYTES, this.bytes.length);
    const copy = new Uint8Array(end - start);
    for (let at = 0; at < copy.length; at += PAGE_BYTES)
      this.load((start + at) / PAGE_BYTES, copy.subarray(at, at + PAGE_BYTES));
    return copy.subarray(offset - start, offset - start + length);
  }

  release(): void {
    this.file?.close();
    this.file = undefined;
  }

  private load(page: number, target: Uint8Array): void {
    try {
      (this.file as OpenFile).read(target, page * PAGE_BYTES);
    } catch (error) {
      throw ioError(`read ${this.name}`, error);
    }
    if (checksum(target) !== this.checksums[page]) throw corrupt(this.name, `the checksum of page ${page} is wrong`);
  }
}
