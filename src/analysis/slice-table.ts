import { Growing } from './growing.js';

const ENTRY_SIZE = 4;
/** Differs between processes, so that no fixed text can fill one chain of a table. */
export const EMPTY_HASH = (Math.random() * 2 ** 30) | 0;

export const hashWith = (hash: number, unit: number): number => Math.imul(hash ^ unit, 0x01000193);

export function hashOf(text: string): number {
  let hash = EMPTY_HASH;
  for (let at = 0; at < text.length; at++) hash = hashWith(hash, text.charCodeAt(at));
  return hash;
}

/** Maps slices of text to numbers without making a string of each slice, which a Map would need. */
export class SliceTable {
  /** Entries of hash, start in `units`, length and value. A length of 0 is an empty slot. */
  private slots = new Int32Array(256 * ENTRY_SIZE);
  private readonly units = new Growing(Uint16Array);
  private count = 0;

  /** The value of the slice, or -1. */
  get(text: string, start: number, length: number, hash: number): number {
    const { slots } = this;
    const units = this.units.items;
    for (let slot = this.firstSlot(hash); slots[slot + 2] !== 0; slot = (slot + ENTRY_SIZE) & (slots.length - 1)) {
      if (slots[slot] !== hash || slots[slot + 2] !== length) continue;
      const from = slots[slot + 1];
      let same = 0;
      while (same < length && units[from + same] === text.charCodeAt(start + same)) same++;
      if (same === length) return slots[slot + 3];
    }
    return -1;
  }

  add(text: string, start: number, length: number, hash: number, value: number): void {
    if (++this.count * ENTRY_SIZE * 2 > this.slots.length) this.grow();
    this.place(hash, this.units.length, length, value);
    const units = this.units.reserve(length);
    for (let i = 0; i < length; i++) units[this.units.length++] = text.charCodeAt(start + i);
  }

  private firstSlot(hash: number): number {
    return ((hash ^ (hash >>> 15)) << 2) & (this.slots.length - 1);
  }

  private place(hash: number, from: number, length: number, value: number): void {
    const { slots } = this;
    let slot = this.firstSlot(hash);
    while (slots[slot + 2] !== 0) slot = (slot + ENTRY_SIZE) & (slots.length - 1);
    slots[slot] = hash;
    slots[slot + 1] = from;
    slots[slot + 2] = length;
    slots[slot + 3] = value;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(old.length * 2);
    for (let slot = 0; slot < old.length; slot += ENTRY_SIZE) {
      if (old[slot + 2] !== 0) this.place(old[slot], old[slot + 1], old[slot + 2], old[slot + 3]);
    }
  }
}
