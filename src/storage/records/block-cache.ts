/** For the whole process, so that neither many segments nor many indexes can add up to more. */
const MOST_BYTES = 32 * 2 ** 20;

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

  get(block: number): unknown {
    return this.own.get(block)?.content;
  }

  /** `bytes` is about how much memory the content takes. */
  keep(block: number, content: unknown, bytes: number): void {
    if (bytes > MOST_BYTES || this.own.has(block)) return;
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

  clear(): void {
    for (const entry of this.own.values()) drop(entry);
  }
}
