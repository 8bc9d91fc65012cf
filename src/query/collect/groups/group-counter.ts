import type { Steps } from '../../../scheduling/pacing.js';
import { HEAVY_STEP, inSteps } from '../../../scheduling/steps.js';
import type { Snapshot } from '../../../storage/snapshot.js';
import { NO_VALUE, ValueNumbers } from '../value-numbers.js';
import { Groups } from './groups.js';

/** Which values each group has been counted for. */
class CountedPairs {
  /** Most groups have one value of a facet, such as a brand, and need no more than this. */
  private readonly firstValues: Uint32Array;
  /** Any others: a group and a value in each two items, with open addressing. */
  private slots: Uint32Array | undefined;

  constructor(
    groupCount: number,
    private readonly mostPairs: number,
  ) {
    this.firstValues = new Uint32Array(groupCount);
  }

  /** Tells whether the pair is new. */
  add(group: number, value: number): boolean {
    const first = this.firstValues[group];
    if (first !== NO_VALUE) return first !== value && this.addOther(group, value);
    this.firstValues[group] = value;
    return true;
  }

  private addOther(group: number, value: number): boolean {
    this.slots ??= new Uint32Array(2 ** (34 - Math.clz32(this.mostPairs)));
    const { slots } = this;
    const mask = slots.length - 2;
    const mixed = Math.imul(group ^ Math.imul(value, 0x85ebca6b), 0x9e3779b1);
    let slot = (mixed ^ (mixed >>> 15)) & mask;
    for (; slots[slot] !== NO_VALUE; slot = (slot + 2) & mask)
      if (slots[slot] === group && slots[slot + 1] === value) return false;
    slots[slot] = group;
    slots[slot + 1] = value;
    return true;
  }
}

/** Counts a facet by groups. A group counts for a value in the first segment where one of its matches has that. */
export class GroupCounter {
  private constructor(
    private readonly snapshot: Snapshot,
    private readonly field: number,
    private readonly groups: Groups,
    private readonly numbers: ValueNumbers,
    private readonly counted: CountedPairs,
  ) {}

  /** `sizes` has the number of matches in each segment. */
  static *of(snapshot: Snapshot, field: number, distinct: number, sizes: readonly number[]): Steps<GroupCounter> {
    const groups = yield* Groups.of(snapshot, distinct);
    let mostPairs = 0;
    for (const [position, { segment }] of snapshot.views.entries())
      mostPairs += sizes[position] + (yield* segment.records.values(field)).order.length - segment.count;
    const numbers = yield* ValueNumbers.of(snapshot, field);
    return new GroupCounter(snapshot, field, groups, numbers, new CountedPairs(groups.size, mostPairs));
  }

  /** By ordinal, the groups that these documents of a segment add. */
  *count(position: number, documents: Uint16Array): Steps<Uint32Array> {
    const { segment } = this.snapshot.views[position];
    const values = yield* segment.records.values(this.field);
    const numbers = yield* this.numbers.byOrdinal(segment);
    const groups = this.groups.bySegment[position];
    const counts = new Uint32Array(values.missing);
    const countOne = (group: number, ordinal: number): void => {
      if (ordinal < counts.length && (group === NO_VALUE || this.counted.add(group, numbers[ordinal])))
        counts[ordinal]++;
    };
    yield* inSteps(0, documents.length, HEAVY_STEP, (from, to) => {
      for (let at = from; at < to; at++) {
        const document = documents[at];
        if (values.isSingleValued) countOne(groups[document], values.extremeOf(document, false));
        else for (const ordinal of values.ordinalsOf(document)) countOne(groups[document], ordinal);
      }
    });
    return counts;
  }
}
