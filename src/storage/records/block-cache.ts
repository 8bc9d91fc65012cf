/** For the whole process, so that neither many segments nor many indexes can add up to more. */
const MOST_BYTES = 32 * 2 ** 20;

/** What a decoded id or document takes besides its characters. */
const ITEM_BYTES = 32;

/** For the items that a text was decoded into. One character outside Latin-1 makes every character take two bytes. */
export function memoryOf(text: string, items: number): number {
  return (/[\u0100-\uffff]/.test(text) ? 2 : 1) * text.length + ITEM_BYTES * items;
}

interface Entry {
  readonly owner: Map<number, Entry>;
  readonly block: number;
  readonly content: unknown;
  readonly bytes: number;
}

/** Oldest first. */
const entries = new Set<Entry>();
let totalBytes = 0;

function drop(entry: Entry): void {
  entry.owner.delete(entry.block);
  entries.delete(entry);
  totalBytes -= entry.bytes;
}

/** The decoded blocks of one file, for as long as there is room for them. */
export class BlockCache {
  private readonly own = new Map<number, Entry>();
  private isClosed = false;

  get(block: number): unknown {
    return this.own.get(block)?.content;
  }

  /** `bytes` is about how much memory the content takes. */
  keep(block: number, content: unknown, bytes: number): void {
    if (this.isClosed || bytes > MOST_BYTES || this.own.has(block)) return;
    const entry = { owner: this.own, block, content, bytes };
    this.own.set(block, entry);
    entries.add(entry);
    totalBytes += bytes;
    if (totalBytes <= MOST_BYTES) return;
    // Some room to spare, since a Set walks over all its deleted entries to find the first.
    for (const oldest of entries) {
      if (oldest === entry || totalBytes <= MOST_BYTES * 0.9) break;
      drop(oldest);
    }
  }

  /** It keeps nothing afterwards, such as what a read that was under way gives. */
  close(): void {
    this.isClosed = true;
    for (const entry of this.own.values()) drop(entry);
  }
}

/** What the ids of a file may take for each of its documents. It holds a long URL. */
const BYTES_PER_ID = 256;

/**
 * The decoded id blocks of one file. Every write, `get` and hit reads ids, all over the index, so they have room of their
 * own that grows with it. Only the blocks that do not fit there compete with documents.
 */
export class IdBlockCache extends BlockCache {
  private readonly kept = new Map<number, unknown>();
  private room: number;

  constructor(documents: number) {
    super();
    this.room = documents * BYTES_PER_ID;
  }

  override get(block: number): unknown {
    return this.kept.get(block) ?? super.get(block);
  }

  override keep(block: number, content: unknown, bytes: number): void {
    if (bytes > this.room) super.keep(block, content, bytes);
    else {
      this.kept.set(block, content);
      this.room -= bytes;
    }
  }

  override close(): void {
    this.kept.clear();
    super.close();
  }
}
