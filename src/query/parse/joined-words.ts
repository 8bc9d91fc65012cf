import { MAX_WORD_LENGTH } from '../../analysis/constants.js';
import type { Word } from '../../analysis/text-words.js';
import { Role } from '../../analysis/text-words.js';
import { lengthOf } from '../../analysis/unicode.js';

/** `tool box` also looks for `toolbox`. Two numbers are left apart. */
export function joinNeighbours(plain: readonly Word[], extra: Word[], query: string): void {
  const known = new Set(extra.map(({ start, text }) => `${start} ${text}`));
  for (let i = 1; i < plain.length; i++) {
    const first = plain[i - 1];
    const second = plain[i];
    if (first.role !== Role.word || second.role !== Role.word) continue;
    const text = first.text + second.text;
    if (isDigit(text, first.text.length - 1) && isDigit(text, first.text.length)) continue;
    if (text.length > MAX_WORD_LENGTH && lengthOf(text) > MAX_WORD_LENGTH) continue;
    if (second.start - first.end > 1 && query.slice(first.end, second.start).trim() !== '') continue;
    if (known.size > 0 && known.has(`${first.start} ${text}`)) continue;
    extra.push({ text, role: Role.joined, start: first.start, end: second.end });
  }
}

function isDigit(text: string, at: number): boolean {
  return text.charCodeAt(at) >= 48 && text.charCodeAt(at) <= 57;
}
