// How a query accounts for a name, written plainly and sharing nothing with the source. A name is a list of words.

const lettersOf = (words) => words.join(' ').replace(/(?<!\d) | (?!\d)/g, '');
const wordEnds = (words) => words.map((_, at) => lettersOf(words.slice(0, at + 1)).length);
const LETTER = /^[a-z\u00c0-\u1fff]$/;

/** Whether one letter is missing, added, wrong or swapped with the next. Digits and Han characters are no letters. */
export function isOneEditAway(typed, other) {
  if (typed === other) return false;
  const without = (text, at, count = 1) => text.slice(0, at) + text.slice(at + count);
  const isLetter = (text, at) => LETTER.test(text[at] ?? '');
  return Array.from({ length: typed.length + 1 }, (_, at) => at).some(
    (at) =>
      (isLetter(typed, at) && without(typed, at) === other) ||
      (isLetter(other, at) && without(other, at) === typed) ||
      (isLetter(typed, at) && isLetter(other, at) && without(typed, at) === without(other, at)) ||
      (isLetter(typed, at) &&
        isLetter(typed, at + 1) &&
        typed.slice(0, at) + typed[at + 1] + typed[at] + typed.slice(at + 2) === other),
  );
}

/** 0 if the key does not match the name. */
export function plainNameWorth(key, name) {
  if (name.length === 0 || name.length > 16) return 0;
  const asked = key.text.split(' ');
  const [typed, letters] = [lettersOf(asked), lettersOf(name)];
  const worthUpTo = (length, isRespaced) => {
    const part = (wordEnds(name).includes(length) ? key.start : key.unfinished) * (isRespaced ? key.respacedShare : 1);
    const whole = isRespaced ? key.respacedWhole : key.whole;
    return (length === letters.length ? whole : part) * (1 + (key.coverageShare * length) / letters.length);
  };
  const startsSo = letters.startsWith(typed);
  const asTyped = startsSo ? worthUpTo(typed.length, !name.join(' ').startsWith(key.text)) : 0;
  if (asTyped > 0 || !key.allowsEdit) return asTyped;
  // No letter is dropped from a query that starts the name as it stands.
  const lengths = (startsSo ? [1] : [-1, 0, 1]).map((more) => typed.length + more);
  const edited = lengths.filter(
    (length) =>
      (length === letters.length || (length >= 4 && length < letters.length)) &&
      isOneEditAway(typed, letters.slice(0, length)),
  );
  return Math.max(0, ...edited.map((length) => worthUpTo(length, false)));
}
