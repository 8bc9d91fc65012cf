import type { Id } from '../../schema/settings.js';

/** FNV-1a over UTF-16 units, then mixed. Segment files hold these hashes, so this must never change. */
export function hashId(id: Id): number {
  let hash = 0x811c9dc5 | 0;
  if (typeof id === 'number') hash = (id | 0) ^ Math.imul(Math.floor(id / 2 ** 32), 0x01000193);
  else for (let at = 0; at < id.length; at++) hash = Math.imul(hash ^ id.charCodeAt(at), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

export interface IdSource {
  id(document: number): Id;
  idHashes(): Int32Array;
}

export function idSourceOf(ids: readonly Id[]): IdSource {
  const hashes = Int32Array.from(ids, hashId);
  return { id: (at) => ids[at], idHashes: () => hashes };
}

/** The high half of a hash, never zero. */
const tagOf = (hash: number): number => hash >>> 16 || 1;

/** Finds a document of one segment by its id, and reads an id only when its whole hash matches. */
export class IdTable {
  /** The documents that a later one of the segment has replaced. */
  readonly superseded: number[] = [];
  /** Each holds a tag and a document number. */
  private readonly slots: Int32Array;
  private readonly hashes: Int32Array;

  constructor(private readonly source: IdSource) {
    this.hashes = source.idHashes();
    this.slots = new Int32Array(2 ** Math.ceil(Math.log2(this.hashes.length * 2 + 2)));
    for (let document = 0; document < this.hashes.length; document++) {
      const slot = this.slotOf(this.hashes[document], source, document);
      if (this.slots[slot] !== 0) this.superseded.push(this.slots[slot] & 0xffff);
      this.slots[slot] = (tagOf(this.hashes[document]) << 16) | document;
    }
  }

  /** The last document here that has the id of a document elsewhere, or -1. */
  find(hash: number, other: Pick<IdSource, 'id'>, document: number): number {
    const entry = this.slots[this.slotOf(hash, other, document)];
    return entry === 0 ? -1 : entry & 0xffff;
  }

  private slotOf(hash: number, other: Pick<IdSource, 'id'>, document: number): number {
    const { slots } = this;
    const tag = tagOf(hash);
    for (let slot = hash & (slots.length - 1); ; slot = (slot + 1) & (slots.length - 1)) {
      const entry = slots[slot];
      if (entry === 0) return slot;
      if (entry >>> 16 !== tag || this.hashes[entry & 0xffff] !== hash) continue;
      if (this.source.id(entry & 0xffff) === other.id(document)) return slot;
    }
  }
}
