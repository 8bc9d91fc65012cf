import { Cache } from '../../scheduling/cache.js';

/** What a decoded id or document takes besides its characters. */
const ITEM_BYTES = 32;

/** For the items that a text was decoded into. One character outside Latin-1 makes every character take two bytes. */
export function memoryOf(text: string, items: number): number {
  return (/[\u0100-\uffff]/.test(text) ? 2 : 1) * text.length + ITEM_BYTES * items;
}

/** What the ids of a file may take for each of its documents. It holds a long URL. */
const BYTES_PER_ID = 256;

/**
 * The decoded id blocks of one file. Every write, `get` and hit reads ids, all over the index, so they have room of their
 * own that grows with it. Only the blocks that do not fit there compete with documents.
 */
export class IdBlockCache extends Cache<number> {
  private readonly kept = new Map<number, unknown>();
  private room: number;

  constructor(documents: number) {
    super();
    this.room = documents * BYTES_PER_ID;
  }

  override get(block: number): unknown {
    return this.kept.get(block) ?? super.get(block);
  }

  override keep<Content>(block: number, content: Content, bytes: number): Content {
    if (bytes > this.room) return super.keep(block, content, bytes);
    this.kept.set(block, content);
    this.room -= bytes;
    return content;
  }

  override close(): void {
    this.kept.clear();
    super.close();
  }
}
