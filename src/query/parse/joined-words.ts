// Words that were typed apart may stand in the text as one, and a code that was typed as one may stand apart.
import { MAX_WORD_LENGTH } from '../../analysis/constants.js';
import type { Word } from '../../analysis/text-words.js';
import { Role } from '../../analysis/text-words.js';
import { lengthOf } from '../../analysis/unicode.js';

/** A longer query is a sentence, where three words are seldom one. */
const MOST_WORDS_FOR_TRIPLES = 6;
export const LEAST_PHONE_DIGITS = 7;
/** How many parts a code or a number may be split into. */
export const MOST_GROUPS = 6;
const THOUSANDS = /^\d{1,3}(?:[\s,.'’]\d{3})+$/;
const VERSION_OR_IP = /^\d{1,3}(?:\.\d{1,3}){1,3}(?:[-/]\d+)?$/;
const BETWEEN_DIGIT_GROUPS = /^[\s().,'’/-]{1,3}$/;

const isDigit = (text: string, at: number): boolean => text.charCodeAt(at) >= 48 && text.charCodeAt(at) <= 57;
const isNumber = ({ text, role }: Word): boolean => role === Role.word && isDigit(text, 0) && /^\d+$/.test(text);

/** Two numbers are left apart. */
function canJoin(first: Word, second: Word, query: string): boolean {
  if (first.role !== Role.word || second.role !== Role.word) return false;
  if (isDigit(first.text, first.text.length - 1) && isDigit(second.text, 0)) return false;
  return second.start - first.end <= 1 || query.slice(first.end, second.start).trim() === '';
}

function addJoined(extra: Word[], known: number, text: string, { start }: Word, { end }: Word): void {
  if (text.length > MAX_WORD_LENGTH && lengthOf(text) > MAX_WORD_LENGTH) return;
  for (let at = 0; at < known; at++) if (extra[at].start === start && extra[at].text === text) return;
  extra.push({ text, role: Role.joined, start, end });
}

/** `tool box` also looks for `toolbox`, and `all in one` for `allinone`. */
export function joinNeighbours(placed: readonly Word[], extra: Word[], query: string): void {
  const known = extra.length;
  for (let at = 1, joinedBefore = false; at < placed.length; at++) {
    const joins = canJoin(placed[at - 1], placed[at], query);
    if (joins) addJoined(extra, known, placed[at - 1].text + placed[at].text, placed[at - 1], placed[at]);
    if (joins && joinedBefore && placed.length <= MOST_WORDS_FOR_TRIPLES)
      addJoined(extra, known, placed[at - 2].text + placed[at - 1].text + placed[at].text, placed[at - 2], placed[at]);
    joinedBefore = joins;
  }
}

/** The runs of letters and of digits of `500ml`, or the thousands of `10000`. */
export function splitCode(word: string): string[] | undefined {
  const parts = /^\d+$/.test(word) ? word.split(/(?=(?:\d{3})+$)/) : (word.match(/\d+|\D+/g) as string[]);
  return parts.length > 1 && parts.length <= MOST_GROUPS ? parts : undefined;
}

/** Groups of digits that make one number: `10,000`, or a phone number. */
export function joinDigitGroups(placed: readonly Word[], query: string): { word: Word; isPhone: boolean }[] {
  const numbers: { word: Word; isPhone: boolean }[] = [];
  for (let first = 0, end = 1; first < placed.length; first = end++) {
    if (!isNumber(placed[first])) continue;
    while (
      end < placed.length &&
      isNumber(placed[end]) &&
      BETWEEN_DIGIT_GROUPS.test(query.slice(placed[end - 1].end, placed[end].start))
    )
      end++;
    const text = placed
      .slice(first, end)
      .map((group) => group.text)
      .join('');
    const word = { text, role: Role.joined, start: placed[first].start, end: placed[end - 1].end };
    const typed = query.slice(word.start, word.end);
    const isAmount = THOUSANDS.test(typed);
    if (!isAmount && VERSION_OR_IP.test(typed)) continue;
    if (end - first > 1 && text.length <= MAX_WORD_LENGTH && (isAmount || text.length >= LEAST_PHONE_DIGITS))
      numbers.push({ word, isPhone: !isAmount });
  }
  return numbers;
}
