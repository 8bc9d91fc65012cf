import { setBit } from '../../engine/bitmap.js';
import type { Bitmap } from '../../engine/engine.js';
import { corrupt } from '../../errors.js';
import { firstFailing } from '../../platform/bisection.js';
import type { Steps } from '../../scheduling/pacing.js';
import { HEAVY_STEP, inSteps, LIGHT_STEP } from '../../scheduling/steps.js';
import type { Value, Values } from '../../schema/values.js';
import { Kind, type Lists, readLayout } from './column-layout.js';
import type { Dictionary } from './dictionary.js';
import { KeywordDictionary } from './keyword-dictionary.js';
import { LongList } from './long-list.js';
import { NumberDictionary } from './number-dictionary.js';
import { PointList } from './point-list.js';
import { RangeFinder } from './range-finder.js';
import type { ColumnBytes, Items, StoredList } from './stored-list.js';

/** By ordinal. */
export type Counts = Uint32Array;

const TABLES = { [Kind.numbers]: NumberDictionary, [Kind.keywords]: KeywordDictionary, [Kind.points]: PointList };

function countSingle(documents: Uint16Array, ordinals: Items, counts: Counts): void {
  for (let at = 0; at < documents.length; at++) counts[ordinals[documents[at]]]++;
}

/**
 * One filterable field of one segment, read in place from its value column. It gives a document's ordinals, and the
 * _value order_: the documents of ordinal 0, then those of 1, and so on. A document with no value has the ordinal `missing`.
 */
export class DocValues {
  /** One more than the ordinal of the greatest value. */
  readonly missing: number;
  /** The documents in value order. */
  readonly order: StoredList;
  readonly ranges: RangeFinder;
  readonly isSingleValued: boolean;
  private readonly table: Dictionary | PointList;
  private readonly lists: Lists<StoredList>;
  private readonly mostDocuments: number;

  constructor(
    private readonly bytes: ColumnBytes,
    readonly documentCount: number,
  ) {
    const { facts, lists } = readLayout(bytes);
    const Table = TABLES[facts.kind as keyof typeof TABLES];
    if (!Table) throw bytes.unreadable();
    this.table = new Table(bytes, facts, lists);
    this.missing = this.table.size;
    this.order = lists.documents;
    this.isSingleValued = this.order.length === documentCount;
    this.ranges = new RangeFinder(bytes, this.order, documentCount);
    this.lists = lists;
    this.mostDocuments = facts.mostDocuments;
    const { offsets, ordinals, starts } = lists;
    const hasEveryDocument = offsets.length === documentCount && ordinals.length >= documentCount;
    const hasEveryOrdinal = starts.length === this.missing || starts.length === this.missing + 1;
    if (!hasEveryDocument || !hasEveryOrdinal || ordinals.length !== this.order.length) throw bytes.unreadable();
  }

  static inMemory(column: Uint8Array, documentCount: number): DocValues {
    const bytes: ColumnBytes = {
      byteLength: column.length,
      read: (offset, length) => column.subarray(offset, offset + length),
      unreadable: () => corrupt('A segment in memory', 'a value column cannot be read'),
    };
    return new DocValues(bytes, documentCount);
  }

  /** Of any field but a point field. */
  get dictionary(): Dictionary {
    if (this.table instanceof PointList) throw this.damaged();
    return this.table;
  }

  get points(): PointList {
    if (this.table instanceof PointList) return this.table;
    throw this.damaged();
  }

  /** The error for a caller that finds the column at odds with itself. */
  damaged(): Error {
    return this.bytes.unreadable();
  }

  valueAt(ordinal: number): Value | undefined {
    return ordinal === this.missing ? undefined : this.table.at(ordinal);
  }

  /** The ordinal of a document's least or greatest value. */
  extremeOf(document: number, greatest: boolean): number {
    const { ordinals } = this.lists;
    if (this.isSingleValued) return ordinals.at(document);
    return ordinals.at(greatest ? this.offsetOf(document + 1) - 1 : this.offsetOf(document));
  }

  /** A document's ordinals, ascending. They are valid only until any list is read again. */
  ordinalsOf(document: number): Items {
    return this.lists.ordinals.range(this.offsetOf(document), this.offsetOf(document + 1));
  }

  valuesOf(document: number): Values {
    const values = Array.from(this.ordinalsOf(document)).map((ordinal) => this.valueAt(ordinal));
    return values.length > 1 ? (values as Value[]) : values[0];
  }

  /** The documents that have an ordinal, ascending. They too are valid only until any list is read again. */
  documentsOf(ordinal: number): Items {
    return this.order.range(this.startOf(ordinal), this.startOf(ordinal + 1));
  }

  /** Adds the documents that have any of some ordinals to `bits`. */
  *markHolders(ordinals: readonly number[], bits: Bitmap): Steps<void> {
    for (let at = 0, marked = 0; at < ordinals.length; at++) {
      const [from, to] = [this.startOf(ordinals[at]), this.startOf(ordinals[at] + 1)];
      for (let place = from; place < to; place++) setBit(bits, this.order.at(place));
      marked += to - from;
      if (marked < HEAVY_STEP) continue;
      marked = 0;
      yield;
    }
    this.ranges.checked(bits);
  }

  /** By document, the ordinal of its least value. Likewise valid only until any list is read again. */
  *leastOrdinals(): Steps<Items> {
    if (this.isSingleValued) return this.lists.ordinals.range(0, this.documentCount);
    const ordinals = new Uint32Array(this.documentCount);
    yield* inSteps(0, ordinals.length, HEAVY_STEP, (from, to) => {
      for (let document = from; document < to; document++) ordinals[document] = this.extremeOf(document, false);
    });
    return ordinals;
  }

  /** Where the documents of an ordinal start in the value order. */
  startOf(ordinal: number): number {
    return this.lists.starts.startOf(ordinal, this.order.length);
  }

  /** The ordinal at a place in the value order. It is found at once if it is `likely`. */
  ordinalAt(place: number, likely = 0): number {
    const { starts } = this.lists;
    if (starts.width === 0 && place < starts.length) return place;
    if (likely > 0 && this.startOf(likely) <= place && place < this.startOf(likely + 1)) return likely;
    // Every ordinal has a document, which leaves few to search near either end.
    const least = Math.max(0, starts.length - (this.order.length - place));
    return firstFailing(least + 1, Math.min(place + 1, starts.length), (ordinal) => starts.at(ordinal) <= place) - 1;
  }

  /** By ordinal, how many of these documents have it. They ascend. */
  *count(documents: Uint16Array): Steps<Counts> {
    const counts = new Uint32Array(this.missing + 1);
    if (documents.length === this.documentCount) yield* this.countAll(counts);
    else if (!this.isSingleValued) yield* this.countMultiple(documents, counts);
    else countSingle(documents, this.lists.ordinals.range(0, this.documentCount), counts);
    return counts.subarray(0, this.missing);
  }

  /** For reading most documents. It decodes the whole dictionary, which lasts as long as the function that it gives. */
  *reader(): Steps<(document: number) => Values> {
    const values = new LongList<Value>();
    yield* inSteps(0, this.missing, HEAVY_STEP, (from, to) => {
      for (let ordinal = from; ordinal < to; ordinal++) values.add(this.table.at(ordinal));
    });
    const valueAt = (ordinal: number): Value => {
      if (ordinal >= values.length) throw this.damaged();
      return values.at(ordinal);
    };
    return (document) => {
      const start = this.offsetOf(document);
      const end = this.offsetOf(document + 1);
      if (end - start !== 1) return Array.from(this.lists.ordinals.range(start, end), valueAt);
      const ordinal = this.lists.ordinals.at(start);
      return ordinal === this.missing ? undefined : valueAt(ordinal);
    };
  }

  private offsetOf(document: number): number {
    return this.isSingleValued ? document : this.lists.offsets.startOf(document, this.order.length);
  }

  private *countAll(counts: Counts): Steps<void> {
    yield* inSteps(0, this.missing, LIGHT_STEP, (from, to) => {
      if (this.mostDocuments === 1) return void counts.fill(1, from, to);
      let end = this.startOf(to);
      const starts = this.lists.starts.range(from, to);
      for (let at = starts.length - 1; at >= 0; end = starts[at--]) counts[from + at] = end - starts[at];
    });
  }

  private *countMultiple(documents: Uint16Array, counts: Counts): Steps<void> {
    // A copy, since other lists are read meanwhile.
    const offsets = new Uint32Array(this.documentCount + 1).fill(this.order.length, -1);
    offsets.set(this.lists.offsets.range(0, this.documentCount));
    let first = 0;
    yield* inSteps(0, this.order.length, LIGHT_STEP, (from, to) => {
      let ordinals: Items | undefined;
      for (let place = first; place < documents.length && offsets[documents[place]] < to; first = place++) {
        const document = documents[place];
        if (offsets[document + 1] <= from) continue;
        ordinals ??= this.lists.ordinals.range(from, to);
        const end = Math.min(offsets[document + 1], to) - from;
        for (let at = Math.max(offsets[document] - from, 0); at < end; at++) counts[ordinals[at]]++;
      }
    });
  }
}
