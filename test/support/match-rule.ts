// The rule of docs/architecture.md, written plainly, for words of single UTF-16 units.

export const holdsInside = (query, word) => query === word || (query.length >= 4 && word.includes(query));

export function startsAlike(query, word) {
  if (query === word) return true;
  if (query.length === 3) return word.startsWith(query) && word.length <= 7;
  let shared = 0;
  while (shared < query.length && query[shared] === word[shared]) shared++;
  const least = query.length === 4 ? 3 : 4;
  return shared >= least && shared * 2 >= query.length && shared * 10 >= 7 * Math.min(query.length, word.length);
}

/** These need no rule of a language: they share five letters, or all of a query word of four. */
export const isSureForm = (query, word) =>
  query === word || (query.length >= 4 && word.startsWith(query.slice(0, 5)) && startsAlike(query, word));

/** The most that a word reaches by its letters. Where two words share little, the rules of languages narrow it. */
export const matchesWord = (query, word) => holdsInside(query, word) || startsAlike(query, word);

/** By insertions, deletions, substitutions and swaps of neighbours. */
export function isNear(a, b, edits) {
  if (Math.abs(a.length - b.length) > edits) return false;
  const table = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= a.length; i++) {
    table[i] = [i];
    for (let j = 1; j <= b.length; j++) {
      const isSwap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const kept = table[i - 1][j - 1] + Number(a[i - 1] !== b[j - 1]);
      table[i][j] = Math.min(table[i - 1][j] + 1, table[i][j - 1] + 1, kept, isSwap ? table[i - 2][j - 2] + 1 : kept);
    }
  }
  return table[a.length][b.length] <= edits;
}
