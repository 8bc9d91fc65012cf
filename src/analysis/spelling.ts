// How near two spellings are: by edits, and by sound.

/** Whether at most `edits` insertions, deletions, substitutions or swaps of neighbours turn one into the other. */
export function withinEdits(a: ArrayLike<number>, b: ArrayLike<number>, edits: number, i = 0, j = 0): boolean {
  if (Math.abs(a.length - i - (b.length - j)) > edits) return false;
  for (; i < a.length && j < b.length && a[i] === b[j]; j++) i++;
  if (i === a.length || j === b.length) return true;
  if (edits === 0) return false;
  const swapped = i + 1 < a.length && j + 1 < b.length && a[i] === b[j + 1] && a[i + 1] === b[j];
  return (
    withinEdits(a, b, edits - 1, i + 1, j + 1) ||
    withinEdits(a, b, edits - 1, i + 1, j) ||
    withinEdits(a, b, edits - 1, i, j + 1) ||
    (swapped && withinEdits(a, b, edits - 1, i + 2, j + 2))
  );
}

function soundAt(word: string, at: number): string {
  const next = at + 1 < word.length ? word[at + 1] : '';
  switch (word[at]) {
    case 'c':
      return next === 'e' || next === 'i' || next === 'y' ? 's' : 'k';
    case 'g':
      return word.startsWith('ht', at + 1) ? '' : 'g';
    case 'h':
      return at === 0 ? 'h' : '';
    case 'p':
      return next === 'h' ? 'f' : 'p';
    case 'q':
      return 'k';
    case 't':
      return word.startsWith('io', at + 1) ? 's' : 't';
    case 'x':
      return 'ks';
    case 'y':
      return 'i';
    case 'z':
      return 's';
    default:
      return word[at];
  }
}

/** Writes each sound of a word one way, and once. Empty unless the word is all of a to z. */
export function respell(word: string): string {
  if (!/^[a-z]+$/.test(word)) return '';
  let sounds = '';
  let last = '';
  for (let at = 0; at < word.length; at++) {
    for (const sound of soundAt(word, at)) {
      if (sound !== last) sounds += sound;
      last = sound;
    }
  }
  return sounds;
}

/** The consonants of a respelt word. A vowel at its start stays, as `a`. */
export function skeleton(sounds: string): string {
  let consonants = '';
  for (let at = 0; at < sounds.length; at++) {
    const sound = sounds[at];
    const isVowel = sound === 'a' || sound === 'e' || sound === 'i' || sound === 'o' || sound === 'u';
    if (!isVowel) consonants += sound;
    else if (at === 0) consonants += 'a';
  }
  return consonants;
}
