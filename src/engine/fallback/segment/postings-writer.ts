import { MAX_FIELDS } from '../../../analysis/constants.js';
import { Growing } from '../../../analysis/growing.js';

/** Groups with a count below this are found by table. */
const SMALL_COUNTS = 64;

export function bitmapBytes(documentCount: number): number {
  return ((documentCount + 31) >>> 5) * 4;
}

/** A group is a bitmap when that is smaller than its list. */
export function isBitmap(size: number, documentCount: number): boolean {
  return size * 2 > bitmapBytes(documentCount);
}

interface Group {
  field: number;
  count: number;
  size: number;
  /** Where its documents go in the output. */
  position: number;
  dense: boolean;
}

/**
 * Writes posting lists. A posting list sorts its documents into groups of one field and one count, so a search adds one constant
 * for a whole group, and no count is ever too large to store.
 */
export class PostingsWriter {
  readonly bytes = new Growing(Uint8Array);
  readonly offsets = new Growing(Uint32Array);
  private readonly smallGroups: (Group | undefined)[] = new Array(MAX_FIELDS * SMALL_COUNTS).fill(undefined);
  private readonly largeGroups = new Map<number, Group>();
  private groups: Group[] = [];
  private readonly documents: number[] = [];
  private readonly groupOf: Group[] = [];
  private size = 0;

  constructor(private readonly documentCount: number) {
    this.offsets.push(0);
  }

  add(place: number, count: number): void {
    const field = place >>> 16;
    const known =
      count < SMALL_COUNTS
        ? this.smallGroups[count * MAX_FIELDS + field]
        : this.largeGroups.get(count * MAX_FIELDS + field);
    const group = known ?? this.startGroup(field, count);
    group.size++;
    this.groupOf[this.size] = group;
    this.documents[this.size++] = place & 0xffff;
  }

  writeNumber(value: number): void {
    let rest = value;
    for (; rest >= 128; rest >>>= 7) this.bytes.push(rest | 128);
    this.bytes.push(rest);
  }

  /** Writes what was added since the last posting list. */
  endList(): void {
    if (this.groups.length > 1) this.groups.sort((a, b) => a.field - b.field || a.count - b.count);
    for (const group of this.groups) this.writeHeader(group);
    const bytes = this.bytes.items;
    for (let i = 0; i < this.size; i++) {
      const group = this.groupOf[i];
      const document = this.documents[i];
      if (group.dense) bytes[group.position + (document >>> 3)] |= 1 << (document & 7);
      else {
        bytes[group.position++] = document;
        bytes[group.position++] = document >>> 8;
      }
    }
    this.offsets.push(this.bytes.length);
    this.groups = [];
    this.size = 0;
    if (this.largeGroups.size > 0) this.largeGroups.clear();
  }

  private startGroup(field: number, count: number): Group {
    const group = { field, count, size: 0, position: 0, dense: false };
    if (count < SMALL_COUNTS) this.smallGroups[count * MAX_FIELDS + field] = group;
    else this.largeGroups.set(count * MAX_FIELDS + field, group);
    this.groups.push(group);
    return group;
  }

  private writeHeader(group: Group): void {
    this.bytes.push(group.field);
    this.writeNumber(group.count);
    this.writeNumber(group.size);
    group.dense = isBitmap(group.size, this.documentCount);
    group.position = this.bytes.length;
    const length = group.dense ? bitmapBytes(this.documentCount) : group.size * 2;
    this.bytes.reserve(length);
    this.bytes.length += length;
    if (group.count < SMALL_COUNTS) this.smallGroups[group.count * MAX_FIELDS + group.field] = undefined;
  }
}
