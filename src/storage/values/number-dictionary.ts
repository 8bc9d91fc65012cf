import { firstFailing, firstFailingNear } from '../../platform/bisection.js';
import type { Steps } from '../../scheduling/pacing.js';
import { inSteps, LIGHT_STEP } from '../../scheduling/steps.js';
import type { Value } from '../../schema/values.js';
import { type ColumnParts, type Facts, Kind, type Lists } from './column-layout.js';
import type { Dictionary } from './dictionary.js';
import type { ColumnBytes, StoredList } from './stored-list.js';

/** Prices, ratings and coordinates have few decimals, so they are whole numbers over one of these. */
const DIVISORS = [1, 100, 10_000, 10_000_000];
const STEP = LIGHT_STEP / 4;

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}

/** The values as `(base + step × item) / divisor` with items of 32 bits, if that gives every one back exactly. */
function* asIntegers(values: Float64Array, divisor: number): Steps<ColumnParts | undefined> {
  const scaled = (ordinal: number): number => Math.round(values[ordinal] * divisor);
  const base = scaled(0);
  const span = scaled(values.length - 1) - base;
  let isExact = Number.isSafeInteger(span);
  let step = span || 1;
  yield* inSteps(0, values.length, STEP, (from, to) => {
    for (let at = from; isExact && at < to; at++) {
      isExact = scaled(at) / divisor === values[at];
      if (step > 1) step = greatestCommonDivisor(scaled(at) - base, step);
    }
  });
  if (!isExact || span / step >= 2 ** 32) return undefined;
  const items = new Uint32Array(values.length);
  yield* inSteps(0, values.length, STEP, (from, to) => {
    for (let at = from; at < to; at++) items[at] = (scaled(at) - base) / step;
  });
  return { facts: { base, step, divisor }, lists: { values: items } };
}

/** `values` are distinct and ascending. */
export function* writeNumbers(values: Float64Array): Steps<ColumnParts> {
  const facts = { kind: Kind.numbers, distinct: values.length, least: values[0], greatest: values.at(-1) };
  for (const divisor of values.length > 0 ? DIVISORS : []) {
    const parts = yield* asIntegers(values, divisor);
    if (parts) return { facts: { ...facts, ...parts.facts }, lists: parts.lists };
  }
  return { facts: { ...facts, base: 0, step: 1, divisor: 1 }, lists: { values } };
}

/** Numbers, booleans and dates. Each is its own fingerprint. */
export class NumberDictionary implements Dictionary {
  readonly size: number;
  readonly least: number | undefined;
  readonly greatest: number | undefined;
  private readonly items: StoredList;

  constructor(
    private readonly bytes: ColumnBytes,
    private readonly facts: Facts,
    lists: Lists<StoredList>,
  ) {
    this.items = lists.values;
    this.size = this.items.length;
    if (this.size !== facts.distinct || !(facts.least <= facts.greatest)) throw bytes.unreadable();
    this.least = this.size > 0 ? facts.least : undefined;
    this.greatest = this.size > 0 ? facts.greatest : undefined;
  }

  at(ordinal: number): number {
    return this.valueOfItem(this.items.at(ordinal));
  }

  countBelow(value: Value, including: boolean, atLeast = 0): number {
    const number = value as number;
    if (number < this.facts.least) return atLeast;
    if (number > this.facts.greatest) return this.size;
    const isBelow = (ordinal: number): boolean => (including ? this.at(ordinal) <= number : this.at(ordinal) < number);
    return (atLeast > 0 ? firstFailingNear : firstFailing)(atLeast, this.size, isBelow);
  }

  readFingerprints(from: number, to: number, byOrdinal: Uint32Array): void {
    const items = this.items.range(from, to);
    const value = new Float64Array(1);
    const halves = new Int32Array(value.buffer);
    for (let at = 0; at < items.length; at++) {
      value[0] = this.valueOfItem(items[at]) + 0;
      byOrdinal[from + at] = Math.imul(halves[0] ^ (halves[0] >>> 15), 0x85ebca6b) ^ halves[1];
    }
  }

  private valueOfItem(item: number): number {
    const { base, step, divisor, least, greatest } = this.facts;
    const value = (base + step * item) / divisor;
    if (!(value >= least && value <= greatest)) throw this.bytes.unreadable();
    return value;
  }
}
