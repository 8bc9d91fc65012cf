// An ordinal means something in one segment alone. These numbers stand for the same value in every segment.
import type { Engine } from '../../engine/engine.js';
import type { Steps } from '../../scheduling/pacing.js';
import { HEAVY_STEP, inSteps, LIGHT_STEP, SharedSteps } from '../../scheduling/steps.js';
import type { Value } from '../../schema/values.js';
import type { Segment } from '../../storage/segment.js';
import type { Snapshot } from '../../storage/snapshot.js';
import type { Dictionary } from '../../storage/values/dictionary.js';
import type { DocValues } from '../../storage/values/doc-values.js';
import { LongList } from '../../storage/values/long-list.js';

/** The number of no value at all. */
export const NO_VALUE = 0;
/** The source of a value that several segments have had. */
const SHARED = 0;
/** The tables never grow, since that would hold the event loop. They have this much room, and are then made afresh. */
const [ROOM_FACTOR, SPARE_NUMBERS] = [1.5, 4096];

/** An engine serves one index. By path. */
const numberings = new WeakMap<Engine, Map<string, ValueNumbers>>();

/**
 * Numbers the values of one field, for as long as its index is open. Each segment is read once. A value is found by its
 * fingerprint, and is decoded only to be compared with another that has the same.
 */
export class ValueNumbers {
  /** One more than the greatest number so far. */
  size = 1;
  /** How many more numbers the segments that are being read may take. */
  private reserved = 0;
  /** Numbers, by fingerprint, with open addressing. */
  private readonly slots: Uint32Array;
  /** By number: its fingerprint, and where its value is, as a key of `dictionaries` and an ordinal there. */
  private readonly fingerprints: Int32Array;
  private readonly sources: Uint32Array;
  private readonly ordinals: Uint32Array;
  /** Of the segments that have not been released. */
  private readonly dictionaries = new Map<number, Dictionary>();
  private lastSource = SHARED;
  private readonly shared = new LongList<Value>();
  private readonly ofOrdinals = new WeakMap<Segment, SharedSteps<Uint32Array>>();
  private readonly ofDocuments = new WeakMap<Segment, Uint32Array>();

  private constructor(room: number) {
    this.slots = new Uint32Array(2 ** Math.ceil(Math.log2(room * 1.25)));
    this.fingerprints = new Int32Array(room);
    [this.sources, this.ordinals] = [new Uint32Array(room), new Uint32Array(room)];
  }

  /** It has room for every segment of the snapshot. */
  static *of(snapshot: Snapshot, field: number): Steps<ValueNumbers> {
    const { engine, settings, segments } = snapshot.whole ?? snapshot;
    const columns: DocValues[] = [];
    for (const segment of segments) columns.push(yield* segment.records.values(field));
    const [path] = settings.filterable[field];
    const byPath = numberings.get(engine) ?? new Map<string, ValueNumbers>();
    const known = byPath.get(path);
    if (known?.admit(segments, columns)) return known;
    const values = columns.reduce((sum, { missing }) => sum + missing, 0);
    const numbers = new ValueNumbers(Math.ceil(values * ROOM_FACTOR) + SPARE_NUMBERS);
    numbers.admit(segments, columns);
    numberings.set(engine, byPath.set(path, numbers));
    return numbers;
  }

  /** The ordinal `missing` has `NO_VALUE`. */
  byOrdinal(segment: Segment): Steps<Uint32Array> {
    return (this.ofOrdinals.get(segment) as SharedSteps<Uint32Array>).result();
  }

  /** That of each document's least value. */
  *byDocument(segment: Segment, field: number): Steps<Uint32Array> {
    const known = this.ofDocuments.get(segment);
    if (known) return known;
    const byOrdinal = yield* this.byOrdinal(segment);
    const numbers = new Uint32Array(yield* (yield* segment.records.values(field)).leastOrdinals());
    for (let document = 0; document < numbers.length; document++) numbers[document] = byOrdinal[numbers[document]];
    this.ofDocuments.set(segment, numbers);
    yield;
    return numbers;
  }

  /** Undefined if every segment that had it is gone. */
  valueNumbered(number: number): Value | undefined {
    const [source, ordinal] = [this.sources[number], this.ordinals[number]];
    return source === SHARED ? this.shared.at(ordinal) : this.dictionaries.get(source)?.at(ordinal);
  }

  /** Tells whether there is room for the segments that are new. */
  private admit(segments: readonly Segment[], columns: readonly DocValues[]): boolean {
    const isNew = (at: number): boolean => !this.ofOrdinals.has(segments[at]);
    const needed = columns.reduce((sum, { missing }, at) => (isNew(at) ? sum + missing : sum), 0);
    if (this.size + this.reserved + needed > this.sources.length) return false;
    this.reserved += needed;
    for (let at = 0; at < segments.length; at++) {
      if (!isNew(at)) continue;
      const source = ++this.lastSource;
      this.dictionaries.set(source, columns[at].dictionary);
      segments[at].onRelease(forgetting(this.dictionaries, source));
      this.ofOrdinals.set(segments[at], new SharedSteps(() => this.numberAll(source)));
    }
    return true;
  }

  private *numberAll(source: number): Steps<Uint32Array> {
    const dictionary = this.dictionaries.get(source) as Dictionary;
    // Fingerprints at first. In the order of the ordinals, each block of a dictionary is decoded once.
    const numbers = new Uint32Array(dictionary.size + 1);
    yield* inSteps(0, dictionary.size, LIGHT_STEP / 2, (from, to) => dictionary.readFingerprints(from, to, numbers));
    yield* inSteps(0, dictionary.size, HEAVY_STEP, (from, to) => {
      for (let ordinal = from; ordinal < to; ordinal++)
        numbers[ordinal] = this.numberOf(numbers[ordinal] | 0, dictionary, source, ordinal);
    });
    this.reserved -= dictionary.size;
    return numbers;
  }

  private numberOf(fingerprint: number, dictionary: Dictionary, source: number, ordinal: number): number {
    const { slots } = this;
    let number = NO_VALUE;
    let slot = Math.imul(fingerprint, 0x9e3779b1) >>> (Math.clz32(slots.length) + 1);
    for (; slots[slot] !== NO_VALUE; slot = (slot + 1) & (slots.length - 1)) {
      const other = slots[slot];
      if (this.fingerprints[other] !== fingerprint) continue;
      const value = this.valueNumbered(other);
      if (value === undefined) number = other;
      else if (value === dictionary.at(ordinal)) return this.share(other, value);
    }
    if (number === NO_VALUE) number = slots[slot] = this.size++;
    this.fingerprints[number] = fingerprint;
    this.sources[number] = source;
    this.ordinals[number] = ordinal;
    return number;
  }

  /** Its value is kept from now on, since the segment that first had it may go before the others. */
  private share(number: number, value: Value): number {
    if (this.sources[number] !== SHARED) this.ordinals[number] = this.shared.add(value);
    this.sources[number] = SHARED;
    return number;
  }
}

/** Apart from the class, so that a segment does not keep alive the tables of a numbering that has been given up. */
const forgetting = (dictionaries: Map<number, Dictionary>, source: number) => (): boolean =>
  dictionaries.delete(source);
