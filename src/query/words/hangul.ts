// A Korean keyboard builds each syllable from an initial, a vowel and perhaps a final, and shows every step.
// On the way to 가방 it shows ㄱ, 가, 갑 and 가바. Unicode numbers the syllables by those three parts, in that order.

import { Reach } from '../../analysis/constants.js';
import type { Variant } from './variant.js';

const [FIRST_INITIAL, FIRST_SYLLABLE] = [0x1100, 0xac00];
const INITIALS = 'ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ';
/** The keys that type each vowel and each final. */
const VOWELS = 'ㅏ ㅐ ㅑ ㅒ ㅓ ㅔ ㅕ ㅖ ㅗ ㅗㅏ ㅗㅐ ㅗㅣ ㅛ ㅜ ㅜㅓ ㅜㅔ ㅜㅣ ㅠ ㅡ ㅡㅣ ㅣ'.split(' ');
const FINALS =
  ' ㄱ ㄲ ㄱㅅ ㄴ ㄴㅈ ㄴㅎ ㄷ ㄹ ㄹㄱ ㄹㅁ ㄹㅂ ㄹㅅ ㄹㅌ ㄹㅍ ㄹㅎ ㅁ ㅂ ㅂㅅ ㅅ ㅆ ㅇ ㅈ ㅊ ㅋ ㅌ ㅍ ㅎ'.split(' ');
const PER_INITIAL = VOWELS.length * FINALS.length;

/** The syllables with these code points, both included. */
type Syllables = readonly [first: number, last: number];

interface NextSteps {
  /** What the character itself may become. */
  readonly grown?: Syllables;
  /** What remains of it if its last consonant starts the next syllable, and what that syllable may be. */
  readonly split?: { readonly remainder: string; readonly next: Syllables };
}

function syllablesWith(initial: number): Syllables {
  const first = FIRST_SYLLABLE + initial * PER_INITIAL;
  return [first, first + PER_INITIAL - 1];
}

/** How many compounds a vowel or a final begins. They directly follow it. */
const countCompounds = (parts: string[], at: number): number =>
  parts.filter((keys) => keys.startsWith(parts[at])).length - 1;

function nextSteps(point: number): NextSteps {
  if (point >= FIRST_INITIAL && point < FIRST_INITIAL + INITIALS.length) {
    return { grown: syllablesWith(point - FIRST_INITIAL) };
  }
  const number = point - FIRST_SYLLABLE;
  if (number < 0 || number >= INITIALS.length * PER_INITIAL) return {};
  const final = number % FINALS.length;
  if (final === 0) {
    const vowels = 1 + countCompounds(VOWELS, (number % PER_INITIAL) / FINALS.length);
    return { grown: [point + 1, point + vowels * FINALS.length - 1] };
  }
  const keys = FINALS[final];
  const remainder = String.fromCharCode(point - final + FINALS.indexOf(keys.slice(0, -1)));
  const split = { remainder, next: syllablesWith(INITIALS.indexOf(keys.slice(-1))) };
  // ㄲ lies between ㄱ and its one compound, and has a key of its own.
  if (keys === 'ㄱ') return { grown: [point + 2, point + 2], split };
  const compounds = countCompounds(FINALS, final);
  return compounds > 0 ? { grown: [point + 1, point + compounds], split } : { split };
}

function pairsOf(start: string, [first, last]: Syllables): Variant {
  const accepts = (word: string): boolean => {
    const second = word.charCodeAt(start.length);
    return second >= first && second <= last;
  };
  return { word: start, reach: Reach.completions, accepts };
}

/** The characters and pairs that a half-typed character may become. */
export function continueCharacter(character: string): Variant[] {
  const { grown, split } = nextSteps(character.charCodeAt(0));
  const variants: Variant[] = split ? [pairsOf(split.remainder, split.next)] : [];
  if (!grown) return variants;
  for (let point = grown[0]; point <= grown[1]; point++) {
    variants.push({ word: String.fromCharCode(point), reach: Reach.exact });
  }
  return variants;
}

/** The pairs that a pair may become, when its second character is half-typed. */
export function continuePair(pair: string): Variant[] {
  const start = pair.slice(0, -1);
  const { grown, split } = nextSteps(pair.charCodeAt(start.length));
  const variants: Variant[] = grown ? [pairsOf(start, grown)] : [];
  if (split) variants.push({ word: start + split.remainder, reach: Reach.exact });
  return variants;
}
