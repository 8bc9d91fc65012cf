// German and the Nordic languages write ä, ö, ø, ü and å as two letters where a keyboard lacks them.

import type { Analyser } from '../../analysis/analyser.js';
import { Reach } from '../../analysis/constants.js';
import { SPELLING_MARK } from '../../analysis/spelling-words.js';
import { Role } from '../../analysis/text-words.js';
import { NONE } from '../../platform/none.js';
import type { SoughtWord } from './sought-word.js';
import type { Variant } from './variant.js';

/** The ue of `quer`, `bauer` and `neue` is never ü. */
const DIGRAPH = /(a[ae]|oe|(?<![aeq])ue)/;
const LETTERS: Record<string, string> = { aa: 'å', ae: 'ä', oe: 'ö', ue: 'ü' };
const DIGRAPHS: Record<string, string> = { å: 'aa', ä: 'ae', ö: 'oe', ø: 'oe', ü: 'ue' };
/** With more than this, the only reading tried is that all of them stand for letters. */
const MOST_DIGRAPHS_COMBINED = 3;
/** Where the index does not record accents, a shorter word would too often become another: `poet` and `pot`. */
const SHORTEST_WITHOUT_ACCENTS = 6;

/** The word with each choice of its digraphs read as letters. */
function readingsOf(typed: string): string[] {
  // The digraphs are at the odd places.
  const pieces = typed.split(DIGRAPH);
  const count = pieces.length >> 1;
  if (count === 0) return [];
  let readings = [pieces[0]];
  for (let at = 1; at < pieces.length; at += 2) {
    const read = readings.map((start) => start + LETTERS[pieces[at]] + pieces[at + 1]);
    const kept = readings.map((start) => start + pieces[at] + pieces[at + 1]);
    readings = count > MOST_DIGRAPHS_COMBINED ? read : read.concat(kept);
  }
  readings = readings.filter((reading) => reading !== typed);
  // The languages that have ø have no ö, ä or ü, and their æ folds to ae.
  const nordic = readings.filter((reading) => reading.includes('ö') && !/[äü]/.test(reading));
  return readings.concat(nordic.map((reading) => reading.replaceAll('ö', 'ø')));
}

function wordIn(text: string, role: number, analyser: Analyser): string | undefined {
  return analyser.wordsOf(text).find((word) => word.role === role)?.text;
}

/** The spelling words that start with the same letters, and have the same accents on them. */
export function completionsOfSpelling(spelling: string): Variant {
  const end = spelling.lastIndexOf(SPELLING_MARK);
  const accents = spelling.slice(end);
  const accepts = (word: string): boolean => word.startsWith(accents, word.lastIndexOf(SPELLING_MARK));
  return { word: spelling.slice(0, end), reach: Reach.completions, accepts };
}

/** `müller` for `mueller`, and the reverse. */
export function digraphVariants(sought: SoughtWord, analyser: Analyser): readonly Variant[] {
  if (sought.accented === undefined && !DIGRAPH.test(sought.word)) return NONE;
  const typed = sought.accented?.normalize('NFC') ?? sought.word;
  const reach = sought.reach & Reach.completions;
  const variants: Variant[] = [];
  const addPlain = (text: string): void => {
    const word = wordIn(text, Role.word, analyser);
    if (word !== undefined && !variants.some((known) => known.word === word)) variants.push({ word, reach });
  };

  const writtenOut = typed.replace(/[åäöøü]/g, (letter) => DIGRAPHS[letter]);
  if (writtenOut !== typed) addPlain(writtenOut);
  for (const reading of readingsOf(typed)) {
    if (analyser.version >= 2) {
      const word = wordIn(reading, Role.spelling, analyser);
      if (word !== undefined) variants.push(reach === Reach.exact ? { word, reach } : completionsOfSpelling(word));
    } else if (sought.length >= SHORTEST_WITHOUT_ACCENTS) addPlain(reading);
  }
  return variants;
}
