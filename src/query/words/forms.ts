// Tells `toys` from `team`, among the words that start like `toy` and `tea`. No language is known, so an ending of
// any large language counts.

import { SHORTEST_STEM } from '../../analysis/constants.js';
import { LATIN_ENDINGS } from '../../analysis/endings.js';

/** Words that share more letters than this are seldom alike by chance. */
const LONGEST_DOUBTFUL_STEM = 4;

/** Matches where an ending starts, and so can look behind at the stem. */
const endings = (...patterns: string[]): RegExp => new RegExp(`(?:${patterns.join('|')})$`, 'y');

const LATIN = endings(...LATIN_ENDINGS.map(([before, listed]) => `${before}(?:${listed.replaceAll(' ', '|')})`));
const CYRILLIC = endings(
  '[аеиоуыэюяіїєйь]{1,2}|[аеиоуыяі](?:[вмх]|м[иу])|[ео]го|[ое]ві|ь[еяю][вмх]?и?',
  '[аеиуюяєъ]т(?:ь|ся|ься|[аео])?|[еиє]шь?|[аеиыяі]л[аио]?',
  '(?<=[аеиоуыюяіїє])(?:[вмх]|м[иу]|го|л[аио]?|т[еиь]?|ться|шь|с[ья])',
);
const GREEK = endings(
  '[αεηιουω]{1,2}[νσ]?|(?<=[αεηιουω])[νσ]',
  'ουμε|[αε][μτ]ε|[αεο]ι?ται|ονται|ατ(?:α|οσ|ων)|(?<=α)τ(?:α|οσ|ων)',
);
const VOWELS = 'aeiouyаеиоуыэюяіїєαεηιουω';
const FIRST_VOWEL = new RegExp(`(?<![${VOWELS}])[${VOWELS}]`, 'y');

function matchesAt(pattern: RegExp, word: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(word);
}

function endingsOfScript(word: string): RegExp | undefined {
  const unit = word.charCodeAt(0);
  if (unit < 0x2b0) return LATIN;
  if (unit >= 0x370 && unit < 0x400) return GREEK;
  return unit >= 0x400 && unit < 0x530 ? CYRILLIC : undefined;
}

function hasEnding(word: string, stem: number, known: RegExp): boolean {
  if (stem === word.length) return true;
  // After a longer stem, a vowel is evidence enough: `cells` and `cellular`.
  return (stem === LONGEST_DOUBTFUL_STEM && matchesAt(FIRST_VOWEL, word, stem)) || matchesAt(known, word, stem);
}

/**
 * Endings that the rule misjudges. `hats` and `hate` each add one to `hat`, but only a noun has the first. A lone t is an
 * ending only beside a German infinitive: `liegt` and `liegen`, but not `cart` and `care`.
 */
const ENDING_PAIRS = new Map(Object.entries({ 's e': false, 'e s': false, 't en': true, 'en t': true }));
const LONGEST_PAIR = 3;

/** Whether a word that only starts like the typed one is a form of it. */
export function isForm(typed: string, other: string): boolean {
  const known = endingsOfScript(typed);
  const shortest = Math.min(typed.length, other.length);
  let shared = 0;
  while (shared < shortest && typed.charCodeAt(shared) === other.charCodeAt(shared)) shared++;
  if (!known || shared > LONGEST_DOUBTFUL_STEM || (shared === typed.length && shared > SHORTEST_STEM)) return true;
  const mayBeListed = typed.length + other.length - 2 * shared <= LONGEST_PAIR;
  const listed = mayBeListed ? ENDING_PAIRS.get(`${typed.slice(shared)} ${other.slice(shared)}`) : undefined;
  if (listed !== undefined) return listed;
  for (let stem = shared; !hasEnding(typed, stem, known) || !hasEnding(other, stem, known); stem--) {
    // The two endings may start with the same vowel, as in `toman` and `tomar`.
    if (stem < shared || stem <= SHORTEST_STEM || !matchesAt(FIRST_VOWEL, typed, stem - 1)) return false;
  }
  return true;
}

/** Whether a word that starts with all of the typed one only adds an ending to it. */
export function addsEnding(typed: string, longer: string): boolean {
  const known = endingsOfScript(typed);
  return !known || matchesAt(known, longer, typed.length);
}
