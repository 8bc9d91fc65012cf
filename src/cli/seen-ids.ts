/** Where a row is: the number of its file in this run, and its line, from 1. */
export type Place = [file: number, line: number];

/** A slot is the two halves of a hash, a file and a line. Line 0 marks a free one. */
const SLOT = 4;

function hashOf(id: string | number, multiplier: number): number {
  const text = String(id);
  let hash = typeof id === 'number' ? ~multiplier : multiplier;
  for (let at = 0; at < text.length; at++) {
    hash = Math.imul(hash ^ text.charCodeAt(at), multiplier);
    hash ^= hash >>> 15;
  }
  return hash | 0;
}

const [LOW_MULTIPLIER, HIGH_MULTIPLIER] = [0x9e3779b1 | 0, 0x85ebca6b | 0];

/** The latest place of each id. It keeps 64-bit hashes off the heap, since a Map ends at 16 million entries. */
export class SeenIds {
  private slots = new Int32Array(1024 * SLOT);
  private count = 0;

  /** Records the place of an id, and returns the one that it had before, if any. */
  swap(id: string | number, file: number, line: number): Place | undefined {
    const low = hashOf(id, LOW_MULTIPLIER);
    const high = hashOf(id, HIGH_MULTIPLIER);
    const at = this.find(low, high);
    const earlier: Place | undefined = this.slots[at + 3] ? [this.slots[at + 2], this.slots[at + 3]] : undefined;
    this.slots[at] = low;
    this.slots[at + 1] = high;
    this.slots[at + 2] = file;
    this.slots[at + 3] = line;
    if (!earlier && ++this.count * SLOT > this.slots.length * 0.75) this.grow();
    return earlier;
  }

  has(id: string | number): boolean {
    return this.slots[this.find(hashOf(id, LOW_MULTIPLIER), hashOf(id, HIGH_MULTIPLIER)) + 3] !== 0;
  }

  private find(low: number, high: number): number {
    const { slots } = this;
    let at = (low & (slots.length / SLOT - 1)) * SLOT;
    while (slots[at + 3] && (slots[at] !== low || slots[at + 1] !== high)) at = (at + SLOT) % slots.length;
    return at;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(old.length * 2);
    for (let from = 0; from < old.length; from += SLOT) {
      if (!old[from + 3]) continue;
      const to = this.find(old[from], old[from + 1]);
      for (let word = 0; word < SLOT; word++) this.slots[to + word] = old[from + word];
    }
  }
}
