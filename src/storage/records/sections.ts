// The records of a segment file are named sections, and then a table that says where each lies.
import type { SegmentIndex } from '../../engine/engine.js';
import { corrupt, NumenError } from '../../errors.js';
import { utf8Bytes, utf8Text } from '../../platform/bytes.js';

/** So that a section can hold 64-bit numbers. */
const SECTION_ALIGNMENT = 8;

export type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/** By name, the offset in the file and the length. */
type SectionTable = Record<string, [number, number]>;

/** A range of a segment file. It is readable for as long as its segment is held. */
export class Section {
  constructor(
    readonly index: SegmentIndex,
    private readonly path: string,
    /** Its offset in the file. */
    readonly start: number,
    readonly byteLength: number,
  ) {}

  /** Any range of the section, once its checksums hold. The bytes may be unaligned, and must not be changed. */
  read(offset = 0, length = this.byteLength - offset, spare?: Uint8Array): Uint8Array {
    this.requireRange(offset, length);
    return this.index.read(this.start + offset, length, spare);
  }

  /** A copy of `count` 32-bit integers. */
  readIntegers(offset = 0, count = (this.byteLength - offset) / 4): Uint32Array {
    return this.decode(() => new Uint32Array(new Uint8Array(this.read(offset, 4 * count)).buffer));
  }

  part(offset: number, length: number): Section {
    this.requireRange(offset, length);
    return new Section(this.index, this.path, this.start + offset, length);
  }

  /** Whatever `parse` throws is reported as damage to the file. */
  decode<Item>(parse: () => Item): Item {
    try {
      return parse();
    } catch (error) {
      throw this.unreadable(error);
    }
  }

  unreadable(cause?: unknown): NumenError {
    return cause instanceof NumenError ? cause : corrupt(this.path, 'its records cannot be read', cause);
  }

  private requireRange(offset: number, length: number): void {
    const isInside = offset >= 0 && length >= 0 && offset + length <= this.byteLength;
    if (!isInside || !Number.isInteger(offset) || !Number.isInteger(length))
      throw corrupt(this.path, 'an offset of its records is out of range');
  }
}

/** Reads the table, and gives a function that finds a section. Sections that nobody asks for are passed over. */
export function readSections(file: Section, tableOffset: number): (name: string) => Section {
  const table: SectionTable = file.decode(() => JSON.parse(utf8Text(file.read(tableOffset))));
  return (name) => file.decode(() => file.part(...table[name]));
}

/** The bytes of some sections, for a file that holds `start` bytes already. The last chunk is the table. */
export async function* writeSections(sections: Iterable<[string, Chunks]>, start: number): AsyncGenerator<Uint8Array> {
  const table: SectionTable = {};
  let end = start;
  for (const [name, chunks] of sections) {
    const offset = Math.ceil(end / SECTION_ALIGNMENT) * SECTION_ALIGNMENT;
    yield new Uint8Array(offset - end);
    end = offset;
    for await (const chunk of chunks) {
      end += chunk.length;
      yield chunk;
    }
    table[name] = [offset, end - offset];
  }
  yield utf8Bytes(JSON.stringify(table));
}
