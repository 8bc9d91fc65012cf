// How much of a name a query accounts for. Both are compared as their letters, so that spacing need not agree.
// native/analysis/name_match.cc is the twin of this file.

/** A query as a name, and what a name earns by the way that it matches. 0 rules that way out. */
export interface NameKey {
  /** Its words, with a space between them. */
  readonly text: string;
  /** Whether one letter may be wrong, missing, added or swapped. Spacing then makes no difference. */
  readonly allowsEdit: boolean;
  readonly whole: number;
  /** The whole name, but split into other words. */
  readonly respacedWhole: number;
  /** The name's first words. */
  readonly start: number;
  /** Its start, up to the middle of a word. */
  readonly unfinished: number;
  /** Multiplies those two where the spacing differs. */
  readonly respacedShare: number;
  /** A match earns up to this share more, by the part of the name that it covers. */
  readonly coverageShare: number;
  /** Of the searched fields, the numbers of those in which it counts, or null for all. */
  readonly fields: readonly number[] | null;
}

/** A shorter start of a name says too little once it has been edited. */
export const LEAST_EDITED = 4;

const isDigit = (unit: number): boolean => unit >= 0x30 && unit <= 0x39;

/** A letter of an alphabet. Other digits make another number, and another Han character another word. */
export const isEditable = (unit: number): boolean => unit > 0x40 && unit < 0x2000 && unit !== 0x7e;

/** Words run together. Two numbers keep a space between them, so that `2 5` is not `25`. */
export class Letters {
  text = '';
  /** The length of the text at the end of each word. */
  readonly ends: number[] = [];

  constructor(words: readonly string[] = []) {
    for (const word of words) this.append(word);
  }

  append(word: string): void {
    const { text } = this;
    const separatesNumbers = text !== '' && isDigit(text.charCodeAt(text.length - 1)) && isDigit(word.charCodeAt(0));
    this.text += separatesNumbers ? ` ${word}` : word;
    this.ends.push(this.text.length);
  }
}

/** How many letters agree from these two places on. */
function sameLetters(typed: string, typedFrom: number, name: string, nameFrom: number): number {
  const most = Math.min(typed.length - typedFrom, name.length - nameFrom);
  let same = 0;
  while (same < most && typed.charCodeAt(typedFrom + same) === name.charCodeAt(nameFrom + same)) same++;
  return same;
}

/** False only if no name with these first words can match. */
export function mayStartMatch(key: NameKey, { text: typed }: Letters, { text: start }: Letters): boolean {
  const agree = (typedFrom: number, startFrom: number): boolean =>
    sameLetters(typed, typedFrom, start, startFrom) >= Math.min(typed.length - typedFrom, start.length - startFrom);
  const same = sameLetters(typed, 0, start, 0);
  if (agree(same, same)) return true;
  return key.allowsEdit && (agree(same + 1, same) || agree(same, same + 1) || agree(same + 2, same + 2));
}

/** What it is worth that the key accounts for the first `length` letters of the name. */
function worthOf(key: NameKey, name: Letters, length: number, isRespaced: boolean): number {
  const part = name.ends.includes(length) ? key.start : key.unfinished;
  const level =
    length === name.text.length
      ? isRespaced
        ? key.respacedWhole
        : key.whole
      : part * (isRespaced ? key.respacedShare : 1);
  return level * (1 + (key.coverageShare * length) / name.text.length);
}

function isRespaced(typed: Letters, name: Letters): boolean {
  const last = typed.ends.length - 1;
  return typed.ends.some((end, word) => (word < last ? name.ends[word] !== end : name.ends[word] < end));
}

function worthWithEdit(key: NameKey, { text: typed }: Letters, name: Letters, same: number): number {
  const { text } = name;
  const [typedIsLetter, nameIsLetter] = [isEditable(typed.charCodeAt(same)), isEditable(text.charCodeAt(same))];
  let best = 0;
  const resume = (typedFrom: number, nameFrom: number): void => {
    const length = nameFrom + typed.length - typedFrom;
    if (length < Math.min(LEAST_EDITED, text.length) || !text.startsWith(typed.slice(typedFrom), nameFrom)) return;
    best = Math.max(best, worthOf(key, name, length, false));
  };
  if (typedIsLetter) resume(same + 1, same);
  if (nameIsLetter) resume(same, same + 1);
  if (typedIsLetter && nameIsLetter) {
    resume(same + 1, same + 1);
    if (typed[same] === text[same + 1] && typed[same + 1] === text[same]) resume(same + 2, same + 2);
  }
  return best;
}

/** `typed` holds the letters of the key. 0 if the name does not match. */
export function nameWorth(key: NameKey, typed: Letters, name: Letters): number {
  const same = sameLetters(typed.text, 0, name.text, 0);
  const asTyped = same === typed.text.length ? worthOf(key, name, same, isRespaced(typed, name)) : 0;
  return asTyped === 0 && key.allowsEdit ? worthWithEdit(key, typed, name, same) : asTyped;
}
