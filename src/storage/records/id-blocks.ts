// Ids are kept in blocks, each a JSON array.
import { IDS_PER_BLOCK } from '../../engine/store-format.js';
import { bytesOf, utf8Bytes, utf8Length, utf8Text } from '../../platform/bytes.js';
import { mustPause, pause } from '../../scheduling/pacing.js';
import type { Id } from '../../schema/settings.js';
import { IdBlockCache, memoryOf } from './block-cache.js';
import type { Section } from './sections.js';

/** In UTF-16 units. */
const CHUNK_LENGTH = 2 ** 16;

/** The `ids` section: the blocks, and then where each starts and the last one ends. */
export async function* writeIds(ids: readonly Id[]): AsyncGenerator<Uint8Array> {
  const offsets = [0];
  let chunk = '';
  for (let first = 0; first < ids.length; first += IDS_PER_BLOCK) {
    const block = JSON.stringify(ids.slice(first, first + IDS_PER_BLOCK));
    offsets.push(offsets[offsets.length - 1] + utf8Length(block));
    chunk += block;
    if (chunk.length < CHUNK_LENGTH) continue;
    yield utf8Bytes(chunk);
    chunk = '';
    if (mustPause()) await pause();
  }
  yield utf8Bytes(chunk);
  yield bytesOf(new Uint32Array(offsets));
}

export function readIds(section: Section, documents: number): IdBlocks {
  const offsets = section.readIntegers(section.byteLength - 4 * (Math.ceil(documents / IDS_PER_BLOCK) + 1));
  return new IdBlocks(section, offsets, IDS_PER_BLOCK);
}

export class IdBlocks {
  private readonly cache: IdBlockCache;

  constructor(
    readonly section: Section,
    private readonly offsets: ArrayLike<number>,
    private readonly idsPerBlock: number,
  ) {
    this.cache = new IdBlockCache((offsets.length - 1) * idsPerBlock);
  }

  id(document: number): Id {
    const block = Math.floor(document / this.idsPerBlock);
    const id = ((this.cache.get(block) as Id[] | undefined) ?? this.decode(block))[document % this.idsPerBlock];
    if (id === undefined) throw this.section.unreadable();
    return id;
  }

  release(): void {
    this.cache.close();
  }

  private decode(block: number): Id[] {
    const { section, offsets } = this;
    return section.decode(() => {
      const text = utf8Text(section.read(offsets[block], offsets[block + 1] - offsets[block]));
      const ids: Id[] = JSON.parse(text);
      this.cache.keep(block, ids, memoryOf(text, ids.length));
      return ids;
    });
  }
}
