// An ordinal means something in one segment alone. These numbers stand for the same value in every segment.
import type { Engine } from '../../../engine/engine.js';
import type { Steps } from '../../../scheduling/pacing.js';
import { HEAVY_STEP, inSteps, SharedSteps } from '../../../scheduling/steps.js';
import type { Value } from '../../../schema/values.js';
import type { Segment } from '../../../storage/segment.js';
import type { Snapshot } from '../../../storage/snapshot.js';
import type { DocValues } from '../../../storage/values/doc-values.js';
import { fingerprintOf } from '../../../storage/values/keyword-dictionary.js';

/** The number of no value at all. */
export const NO_VALUE = 0;
/** One large Map would hold the event loop each time that it grew. */
const SHARDS = 61;
/** Numbers are never taken back, so the numbering starts afresh once this many more than half may be of no use. */
const SPARE_NUMBERS = 4096;

/** An engine serves one index. By path. */
const numberings = new WeakMap<Engine, Map<string, ValueNumbers>>();

function shardOf(value: Value): number {
  const hash = typeof value === 'string' ? fingerprintOf(value) : Math.abs(Math.round(value * 100));
  return hash % SHARDS || 0;
}

/** Numbers the values of one field, for as long as its index is open. Each segment is read once. */
export class ValueNumbers {
  /** One more than the greatest number so far. */
  size = 1;
  private readonly shards = Array.from({ length: SHARDS }, () => new Map<Value, number>());
  private readonly ofOrdinals = new WeakMap<Segment, SharedSteps<Uint32Array>>();
  private readonly ofDocuments = new WeakMap<Segment, Uint32Array>();

  static *of(snapshot: Snapshot, field: number): Steps<ValueNumbers> {
    const { engine, settings, views } = snapshot.whole ?? snapshot;
    let mostValues = 0;
    for (const { segment } of views) mostValues += (yield* segment.records.values(field)).missing;
    const [path] = settings.filterable[field];
    const byPath = numberings.get(engine) ?? new Map<string, ValueNumbers>();
    let numbers = byPath.get(path);
    if (!numbers || numbers.size > 2 * mostValues + SPARE_NUMBERS) {
      numbers = new ValueNumbers();
      numberings.set(engine, byPath.set(path, numbers));
    }
    return numbers;
  }

  /** The ordinal `missing` has `NO_VALUE`. */
  *byOrdinal(segment: Segment, field: number): Steps<Uint32Array> {
    const values = yield* segment.records.values(field);
    const numbering = this.ofOrdinals.get(segment) ?? new SharedSteps(() => this.number(values));
    this.ofOrdinals.set(segment, numbering);
    return yield* numbering.result();
  }

  /** That of each document's least value. */
  *byDocument(segment: Segment, field: number): Steps<Uint32Array> {
    const known = this.ofDocuments.get(segment);
    if (known) return known;
    const byOrdinal = yield* this.byOrdinal(segment, field);
    const numbers = new Uint32Array(yield* (yield* segment.records.values(field)).leastOrdinals());
    for (let document = 0; document < numbers.length; document++) numbers[document] = byOrdinal[numbers[document]];
    this.ofDocuments.set(segment, numbers);
    yield;
    return numbers;
  }

  private *number({ dictionary }: DocValues): Steps<Uint32Array> {
    const numbers = new Uint32Array(dictionary.size + 1);
    yield* inSteps(0, dictionary.size, HEAVY_STEP, (from, to) => {
      for (let ordinal = from; ordinal < to; ordinal++) {
        const value = dictionary.at(ordinal);
        const shard = this.shards[shardOf(value)];
        numbers[ordinal] = shard.get(value) ?? this.size;
        if (numbers[ordinal] === this.size) shard.set(value, this.size++);
      }
    });
    return numbers;
  }
}
