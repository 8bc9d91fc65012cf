import type { Word } from '../../analysis/text-words.js';
import { Role } from '../../analysis/text-words.js';

/**
 * One kana is only a sound, and nearly every Japanese text has it. Beside other characters it counts through its pairs
 * alone, and a pair within one kana script, which is likely within one word, becomes a plain word.
 */
export function withKanaInPairs(words: Word[], query: string, quoted: ReadonlySet<Word>): Word[] {
  if (!/[\u3041-\u30ff\uff66-\uff9f]/.test(query)) return words;
  const isKana = ({ text }: Word): boolean => /^[\u30a1-\u30ff]+$/.test(text);
  const isHiragana = (at: number): boolean => /[\u3041-\u3096]/.test(query[at]);
  const spans = words.filter(({ role }) => role === Role.span);
  const [starts, ends] = [new Set(spans.map(({ start }) => start)), new Set(spans.map(({ end }) => end))];
  return words.flatMap((word) => {
    if (!isKana(word) || quoted.has(word)) return [word];
    if (word.role === Role.character) return starts.has(word.start) || ends.has(word.end) ? [] : [word];
    return [isHiragana(word.start) === isHiragana(word.end - 1) ? { ...word, role: Role.clusters } : word];
  });
}
