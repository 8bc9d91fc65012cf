// The filter `anyCase`.

/** For each character of a text, the ways to write it in any case. */
export type LetterCases = readonly (readonly string[])[];

export const LONGEST_ANY_CASE = 128;

/** A letter stays one letter, so `ß` is not `SS`. */
export function letterCasesOf(text: string): LetterCases {
  return Array.from(text, (letter) => {
    const upper = letter.toUpperCase();
    const cases = [letter, upper, letter.toLowerCase(), upper.toLowerCase(), upper === 'Σ' ? 'ς' : letter];
    return [...new Set(cases)].filter((one) => [...one].length === 1);
  });
}

export function isSpeltAs(cases: LetterCases, text: string): boolean {
  const letters = text.length <= 2 * cases.length ? [...text] : undefined;
  return letters?.length === cases.length && letters.every((letter, at) => cases[at].includes(letter));
}
