// How likely it is that a hand, or a doubt about spelling, made one word of another.
import { sharedStart } from '../../platform/shared-start.js';

/** Of a QWERTY keyboard. Most others differ by a few keys. */
const ROWS = ['qwertyuiop', 'asdfghjkl', 'zxcvbnm'];
/** Letters that stand for like sounds. */
const ALIKE = ['aeiouy', 'cksqz', 'fv', 'dt', 'bp', 'gj', 'mn'];

function areNeighbours(one: string, other: string): boolean {
  const [row, otherRow] = [one, other].map((letter) => ROWS.findIndex((keys) => keys.includes(letter)));
  // Nothing is known of the keyboards of other scripts.
  if (row < 0 || otherRow < 0) return true;
  const across = ROWS[otherRow].indexOf(other) - ROWS[row].indexOf(one) + (otherRow - row) / 2;
  return Math.abs(otherRow - row) <= 1 && Math.abs(across) <= 1;
}

/** Whether the two differ only in a letter that one of them doubles. */
export function differsByDoubling(one: string, other: string): boolean {
  const [longer, shorter] = one.length > other.length ? [one, other] : [other, one];
  const at = sharedStart(shorter, longer);
  return longer[at] === longer[at - 1] && longer.slice(at + 1) === shorter.slice(at);
}

const isLoneVowel = (word: string, at: number): boolean =>
  at > 0 && /^[^aeiouy][aeiou][^aeiouy]/.test(word.slice(at - 1));

/** Whether `meant` starts with `typed`, once two of its letters are swapped, one is doubled, or a vowel is put in. */
export function isFumbled(typed: string, meant: string): boolean {
  const at = sharedStart(typed, meant);
  return (
    (at + 1 < typed.length && meant.startsWith(typed[at + 1] + typed[at] + typed.slice(at + 2), at)) ||
    ((meant[at] === meant[at - 1] || isLoneVowel(meant, at)) && meant.startsWith(typed.slice(at), at + 1))
  );
}

/** For two words that are one edit apart. A letter is easily dropped, but a wrong or added one is seldom just any. */
export function isLikelySlip(typed: string, meant: string): boolean {
  const at = sharedStart(typed, meant);
  if (meant.length > typed.length || (meant.length === typed.length && isFumbled(typed, meant))) return true;
  const wrong = typed[at];
  if (meant.length < typed.length)
    return [typed[at - 1], typed[at + 1]].some((key) => key && areNeighbours(wrong, key));
  return (
    areNeighbours(wrong, meant[at]) || ALIKE.some((letters) => letters.includes(wrong) && letters.includes(meant[at]))
  );
}
