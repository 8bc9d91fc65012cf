import { MAX_FIELDS } from '../../../analysis/constants.js';
import { Growing } from '../../../analysis/growing.js';
import { MOST_IN_HEAD } from '../../format.js';
import { groupBytes, isBitmap } from './group-form.js';
import { MAX_NUMBER_BYTES, writeNumber } from './numbers.js';

/** Groups with a count below this are found by table. */
const SMALL_COUNTS = 64;

const inHead = (value: number): number => (value <= MOST_IN_HEAD ? value : 0);

interface Group {
  field: number;
  count: number;
  size: number;
  /** Where its documents go in the output. */
  position: number;
  written: number;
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

  constructor(
    private readonly documentCount: number,
    private readonly leastPacked: number,
  ) {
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

  /** What a word's posting list starts with. */
  writeStatistics(documents: number, occurrences: number): void {
    this.pushNumber(documents * 2 + (occurrences > documents ? 1 : 0));
    if (occurrences > documents) this.pushNumber(occurrences - documents);
  }

  /** Writes what was added since the last posting list. */
  endList(): void {
    if (this.groups.length > 1) this.groups.sort((a, b) => a.field - b.field || a.count - b.count);
    let previous: Group | undefined;
    for (const group of this.groups) {
      this.writeHead(previous, group);
      previous = group;
    }
    const bytes = this.bytes.items;
    for (let i = 0; i < this.size; i++) {
      const group = this.groupOf[i];
      const document = this.documents[i];
      if (group.dense) bytes[group.position + (document >>> 3)] |= 1 << (document & 7);
      else if (group.size >= this.leastPacked) {
        const mark = (document >>> 8) + group.written;
        bytes[group.position + group.written++] = document;
        bytes[group.position + group.size + (mark >>> 3)] |= 1 << (mark & 7);
      } else {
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
    const group = { field, count, size: 0, position: 0, written: 0, dense: false };
    if (count < SMALL_COUNTS) this.smallGroups[count * MAX_FIELDS + field] = group;
    else this.largeGroups.set(count * MAX_FIELDS + field, group);
    this.groups.push(group);
    return group;
  }

  private pushNumber(value: number): void {
    this.bytes.length = writeNumber(this.bytes.reserve(MAX_NUMBER_BYTES), this.bytes.length, value);
  }

  /** Leaves room for the group's documents. */
  private writeHead(previous: Group | undefined, group: Group): void {
    const rise = group.field === (previous?.field ?? 0) ? inHead(group.count - (previous?.count ?? 0)) : 0;
    this.bytes.push((rise << 4) | inHead(group.size));
    if (rise === 0) {
      this.bytes.push(group.field);
      this.pushNumber(group.count);
    }
    if (inHead(group.size) === 0) this.pushNumber(group.size);
    group.dense = isBitmap(group.size, this.documentCount);
    group.position = this.bytes.length;
    const length = groupBytes(group.size, this.documentCount, this.leastPacked);
    this.bytes.reserve(length);
    this.bytes.length += length;
    if (group.count < SMALL_COUNTS) this.smallGroups[group.count * MAX_FIELDS + group.field] = undefined;
  }
}
