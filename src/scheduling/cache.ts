// What is kept to save time. Each cache has an owner that closes it, and all share one budget.

/** For the whole process, so that neither many segments nor many indexes can add up to more. */
const MOST_BYTES = 64 * 2 ** 20;
/** What an entry takes besides its content. */
const ENTRY_BYTES = 150;

interface Entry {
  readonly owner: Map<unknown, Entry>;
  readonly key: unknown;
  readonly content: unknown;
  readonly bytes: number;
}

/** Oldest first. */
const entries = new Set<Entry>();
let totalBytes = 0;

function drop(entry: Entry): void {
  entry.owner.delete(entry.key);
  entries.delete(entry);
  totalBytes -= entry.bytes;
}

/** Keeps things for as long as there is room for them. */
export class Cache<Key = string> {
  private readonly own = new Map<Key, Entry>();
  private isClosed = false;

  get(key: Key): unknown {
    return this.own.get(key)?.content;
  }

  /** Gives what it had under the key already, or else the content. `bytes` is about how much memory that takes. */
  keep<Content>(key: Key, content: Content, bytes: number): Content {
    const known = this.own.get(key);
    if (known || this.isClosed || bytes > MOST_BYTES) return known ? (known.content as Content) : content;
    const entry = { owner: this.own, key, content, bytes: bytes + ENTRY_BYTES };
    this.own.set(key, entry);
    entries.add(entry);
    totalBytes += entry.bytes;
    if (totalBytes <= MOST_BYTES) return content;
    // Some room to spare, since a Set walks over all its deleted entries to find the first.
    for (const oldest of entries) {
      if (oldest === entry || totalBytes <= MOST_BYTES * 0.9) break;
      drop(oldest);
    }
    return content;
  }

  /** It keeps nothing afterwards, such as what a read that was under way gives. */
  close(): void {
    this.isClosed = true;
    for (const entry of this.own.values()) drop(entry);
  }
}
