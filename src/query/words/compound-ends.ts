// Nouns that end many compounds, and are too short to be looked for inside words. Any two or three letters end a great many
// words by chance, so only these are tried.
import { Reach } from '../../analysis/constants.js';
import { foldedWordOf, hasAccentAt, SPELLING_MARK } from '../../analysis/spelling-words.js';
import { NONE } from '../../platform/none.js';
import { isCommonWord } from './common-words.js';
import { Language, type LanguageSet } from './function-words.js';
import type { SoughtWord } from './sought-word.js';
import type { Variant } from './variant.js';

const SHORTEST_HEAD = 3;

/** Each noun may be followed by the ends of the heads with which it makes no compound: `Preis` is no ice. */
const NOUNS: readonly (readonly [LanguageSet, string])[] = [
  [
    Language.german,
    'öl tür tee:[^l]it|mi|oa eis:[^e]r|w|gl uhr:f rad:g|kon|kame hut:sc bad see:ores|ver|nes weg amt:s bau zug:be|an ' +
      'gas:ve axt heu:sc kuh',
  ],
  [Language.dutch, 'tas jas ijs:pr|w|gr|ar kom dop'],
  [Language.nordic, 'øl öl bil:mo|sta hus båt dør lås'],
];

interface Noun {
  readonly language: LanguageSet;
  readonly otherHeads: RegExp | undefined;
}

let nouns: Map<string, Noun> | undefined;

function readNouns(): Map<string, Noun> {
  const read = new Map<string, Noun>();
  for (const [language, list] of NOUNS) {
    for (const [noun, heads] of list.split(' ').map((entry) => entry.split(':'))) {
      const otherHeads = heads ? new RegExp(`(?:${heads})$`) : undefined;
      read.set(noun, { language: language | (read.get(noun)?.language ?? 0), otherHeads });
    }
  }
  return read;
}

/** `Olivenöl` for `öl`. Only a spelling word tells that from `Alkohol`. */
export function compoundsEndingWith({ word, reach, accented }: SoughtWord, languages: LanguageSet): readonly Variant[] {
  if (word.length > 3 || !(reach & Reach.inside)) return NONE;
  nouns ??= readNouns();
  const typed = accented?.normalize('NFC') ?? word;
  const noun = nouns.get(typed);
  if (!noun || !(noun.language & languages)) return NONE;
  const accent = [...typed].findIndex((letter, at) => letter !== word[at]);
  const accepts = (found: string): boolean => {
    const compound = foldedWordOf(found);
    const head = compound.slice(0, -word.length);
    if (
      !compound.endsWith(word) ||
      head.length < SHORTEST_HEAD ||
      noun.otherHeads?.test(head) ||
      isCommonWord(compound)
    )
      return false;
    return accent < 0 ? compound === found : hasAccentAt(found, head.length + accent);
  };
  return [{ word: accent < 0 ? word : word + SPELLING_MARK, reach: Reach.anywhere, accepts }];
}
