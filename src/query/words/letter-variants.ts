// Letters that a script writes in more than one way.
import { Reach } from '../../analysis/constants.js';
import { isForm } from './forms.js';
import type { SoughtWord } from './sought-word.js';
import type { Variant } from './variant.js';

/** A global pattern, and what may stand in the place of each match. */
export type Change = readonly [pattern: RegExp, replacement: string];

/** With more changes than this, they are tried one at a time, and all together. */
const MOST_COMBINED = 3;
const MOST_CHANGES = 8;

/** The text with each choice of the changes that apply to it. */
export function spellingsWith(text: string, changes: readonly Change[]): string[] {
  const places = changes
    .flatMap(([pattern, put]) =>
      Array.from(text.matchAll(pattern), ({ index, 0: found }) => ({ start: index, end: index + found.length, put })),
    )
    .sort((a, b) => b.start - a.start)
    .slice(-MOST_CHANGES);
  const all = 2 ** places.length - 1;
  const choices =
    places.length > MOST_COMBINED
      ? [all, ...places.map((_, at) => 1 << at)]
      : Array.from({ length: all }, (_, at) => at + 1);
  const spellings = choices.map((choice) => {
    let [spelling, limit] = [text, text.length];
    for (const [at, { start, end, put }] of places.entries()) {
      if (!((choice >> at) & 1) || end > limit) continue;
      spelling = spelling.slice(0, start) + put + spelling.slice(end);
      limit = start;
    }
    return spelling;
  });
  return [...new Set(spellings)];
}

/** Before a stop, Hindi writes a nasal as a dot, or as the half letter of that stop's class. */
const NASALS = Object.entries({ ङ: 'क-घ', ञ: 'च-झ', ण: 'ट-ढ', न: 'चजटडत-धस', म: 'प-भ' }).flatMap(
  ([nasal, stops]): Change[] => [
    [new RegExp(`ं(?=[${stops}])`, 'g'), `${nasal}्`],
    [new RegExp(`${nasal}्(?=[${stops}])`, 'g'), 'ं'],
  ],
);

/** Older Malayalam text writes each of these as a consonant, a virama and a joiner, which folding drops. */
const CHILLUS = Object.entries({ ൺ: 'ണ', ൻ: 'ന', ർ: 'ര', ൽ: 'ല', ൾ: 'ള', ൿ: 'ക' });

function chilluSpellings({ word, accented = word }: SoughtWord): string[] {
  let [old, atomic] = [word, accented];
  for (const [chillu, consonant] of CHILLUS) {
    old = old.replaceAll(chillu, `${consonant}്`);
    atomic = atomic.replaceAll(`${consonant}്\u200d`, chillu);
  }
  return [old, atomic.replace(/\p{Cf}/gu, '')];
}

/** Ukrainian is often written with г for ґ. */
const ukrainianSpellings = ({ word }: SoughtWord): string[] => [
  word.replaceAll('ґ', 'г'),
  word.replaceAll('г', 'ґ'),
  word.replace('г', 'ґ'),
  word.replace(/г(?=[^г]*$)/, 'ґ'),
];

/** By the first and last UTF-16 unit of a script. */
const SCRIPTS: readonly (readonly [number, number, (sought: SoughtWord) => string[]])[] = [
  [0x400, 0x52f, ukrainianSpellings],
  [0x900, 0x97f, ({ word }) => spellingsWith(word, NASALS)],
  [0xd00, 0xd7f, chilluSpellings],
];

/** Undefined for a word of another script. */
export function letterVariants(sought: SoughtWord): Variant[] | undefined {
  const { word, reach } = sought;
  const unit = word.charCodeAt(0);
  const script = unit < SCRIPTS[0][0] ? undefined : SCRIPTS.find(([first, last]) => unit >= first && unit <= last);
  if (!script) return undefined;
  const spellings = new Set(script[2](sought));
  spellings.delete(word);
  return Array.from(spellings, (spelling): Variant => {
    if (reach & Reach.completions) return { word: spelling, reach: Reach.completions };
    // A form that parts from it before the changed letter is one of the typed word, and is weighed as that.
    const start = spelling.slice(0, spelling.split('').findIndex((letter, at) => letter !== word[at]) + 1);
    const accepts = (found: string): boolean => found.startsWith(start) && isForm(spelling, found);
    return { word: spelling, reach: reach & Reach.forms, accepts };
  });
}
