/** A cache of so many entries, which drops the one that was used longest ago. */
export class RecentlyUsed<Value> {
  /** The least recently used come first. */
  private readonly entries = new Map<string, Value>();

  constructor(
    private readonly capacity: number,
    private readonly onDrop?: (value: Value) => void,
  ) {}

  get(key: string): Value | undefined {
    const value = this.entries.get(key);
    if (value !== undefined && this.entries.delete(key)) this.entries.set(key, value);
    return value;
  }

  /** The key must be new. */
  add(key: string, value: Value): Value {
    if (this.entries.size === this.capacity) {
      const [[oldKey, oldest]] = this.entries;
      this.entries.delete(oldKey);
      this.onDrop?.(oldest);
    }
    this.entries.set(key, value);
    return value;
  }

  values(): Iterable<Value> {
    return this.entries.values();
  }
}
