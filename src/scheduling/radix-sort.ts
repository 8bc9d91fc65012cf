import type { Steps } from './pacing.js';
import { countingUp, inSteps, LIGHT_STEP, sortedOrder } from './steps.js';

const DIGIT_BITS = 11;
const DIGITS = 2 ** DIGIT_BITS;
/** Fewer keys than this are compared, which is quicker than counting digits. */
const FEW_KEYS = 128;

function countDigits(words: Uint32Array, shift: number, counts: Uint32Array, from: number, to: number): void {
  for (let at = from; at < to; at++) counts[(words[at] >>> shift) & (DIGITS - 1)]++;
}

function isLess(parts: readonly Uint32Array[], a: number, b: number): boolean {
  let part = parts.length - 1;
  while (part > 0 && parts[part][a] === parts[part][b]) part--;
  return parts[part][a] < parts[part][b];
}

/** The positions of some keys in ascending order, with ties as they came. `parts` hold 32 bits of each, lowest first. */
export function* ascendingOrder(parts: readonly Uint32Array[]): Steps<Uint32Array> {
  const { length } = parts[0];
  if (length < FEW_KEYS) return yield* sortedOrder(length, (a, b) => isLess(parts, a, b));
  let source = yield* countingUp(length);
  let target: Uint32Array = new Uint32Array(length);
  const places = new Uint32Array(DIGITS);
  for (const words of parts) {
    for (let shift = 0; shift < 32; shift += DIGIT_BITS) {
      places.fill(0);
      yield* inSteps(0, length, LIGHT_STEP, (from, to) => countDigits(words, shift, places, from, to));
      // A digit that all keys share changes nothing.
      if (places.includes(length)) continue;
      for (let digit = 0, place = 0; digit < DIGITS; digit++) {
        const count = places[digit];
        places[digit] = place;
        place += count;
      }
      yield* inSteps(0, length, LIGHT_STEP, (from, to) => {
        distribute(source.subarray(from, to), words, shift, places, target);
      });
      [source, target] = [target, source];
    }
  }
  return source;
}

function distribute(
  keys: Uint32Array,
  words: Uint32Array,
  shift: number,
  places: Uint32Array,
  target: Uint32Array,
): void {
  for (let at = 0; at < keys.length; at++) target[places[(words[keys[at]] >>> shift) & (DIGITS - 1)]++] = keys[at];
}

/** The same for numbers. The bits of a float sort as its value does, once those of a negative one are flipped. */
export function* orderOfNumbers(numbers: Float64Array): Steps<Uint32Array> {
  const bits = new Int32Array(numbers.buffer, numbers.byteOffset, 2 * numbers.length);
  const [low, high] = [new Uint32Array(numbers.length), new Uint32Array(numbers.length)];
  let isAscending = true;
  yield* inSteps(0, numbers.length, LIGHT_STEP, (from, to) => {
    for (let at = from; at < to; at++) {
      const flip = bits[2 * at + 1] >> 31;
      low[at] = bits[2 * at] ^ flip;
      high[at] = bits[2 * at + 1] ^ (flip | (1 << 31));
      if (at > 0 && numbers[at] < numbers[at - 1]) isAscending = false;
    }
  });
  return yield* isAscending ? countingUp(numbers.length) : ascendingOrder([low, high]);
}
