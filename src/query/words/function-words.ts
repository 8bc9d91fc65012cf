import { TEXT_ANALYSER_1 } from '../../analysis/analyser.js';

/**
 * For each language, a few words that give it away, a bar, and more of its function words. IDF alone misjudges these:
 * `what` and `how` fill questions and are rare in documents. Those in the Latin script are written as they are searched,
 * with no accents.
 */
const IN_LATIN_SCRIPT = [
  `the of and with that this for | a an or but nor if then than so as at by from in into on onto to about between
   is are was were be been being am do does did done has have had having can could may might must shall should will would
   i me my we our you your he him his she her it its they them their these those there here any some such each other
   what which who whom whose when where why how not also very much many please`,
  `und der nicht ist von mit eine | die das den dem des ein einen einem einer eines oder aber als dass im in an am auf
   aus bei fur nach zu zum zur uber um vom sind war waren wird wurde wurden werden hat hatte haben kann ich er sie es wir
   sich sein seine ihre man was wer wen wem wie wo wann warum welche welcher welches welchen welchem viele`,
  `les est une dans pour qui aux | le la un des du de et ou mais que au en par sur avec sont etait ont il elle ils je
   nous vous ce cette ces se son sa ses ne pas quel quelle quels quelles quoi quand comment pourquoi combien`,
  `el los las del por una | la un de y o pero que al en con para es son fue era ha han se su sus lo este esta
   cual cuales quien quienes cuando donde como cuanto cuantos cuantas`,
  `il della che di gli sono | lo la le i un una del dei delle e o ma a da in con su per al alla nel nella ha era si
   quale quali chi cosa quando dove come perche quanto quanti`,
  `nao uma dos em os ao | o a as um de do da das e ou mas que no na nos nas por para com sao foi se seu sua
   qual quais quem quando onde como quanto quantos`,
  `het een van niet zijn voor | de en of maar dat die dit in op aan met te bij uit is was wordt werd heeft ik hij ze
   wat wie waar wanneer waarom hoe welke hoeveel`,
  'och og att ikke inte til | det som av af pa har hva hvad vad hvordan hur',
  've bir ile icin bu | veya ama gibi daha nasil nedir hangi',
  'ja etta ovat myos kanssa | tai mutta mika miten kuinka',
  'az egy hogy nem vagy | mint hogyan melyik',
];
const IN_OTHER_SCRIPTS = [
  `и в не на что с | а но или как к о об от по из за у для до при был была было были это он она они его её их я мы
   кто где когда почему зачем сколько какой какая какое какие каком какого каких какую каким чем чего ли`,
  `في من على إلى أن التي | عن مع و أو الذي هذا هذه ذلك هو هي كان كانت تم قد لا ما ماذا متى أين كيف لماذا كم هل أي`,
  `के है में की और से | का को पर ने एक यह वह हैं था थी थे लिए किया गया क्या कौन किस कब कहाँ कैसे क्यों कितने कितनी कितना किसने`,
];

/** Some languages, with a bit for each. */
export type LanguageSet = number;

/** In the order of the lists. A rule of `any` holds whatever an index is written in. */
export const Language = {
  english: 1,
  german: 2,
  french: 4,
  spanish: 8,
  italian: 16,
  portuguese: 32,
  dutch: 64,
  nordic: 128,
  turkish: 256,
  finnish: 512,
  hungarian: 1024,
  any: 2 ** 29,
} as const;

export const EVERY_LANGUAGE: LanguageSet = 2 ** (IN_LATIN_SCRIPT.length + IN_OTHER_SCRIPTS.length) - 1;

const TELLING_LETTERS: readonly (readonly [RegExp, LanguageSet])[] = [
  [/[äöüß]/, Language.german],
  [/[åæøäö]/, Language.nordic],
  [/[äö]/, Language.finnish],
  [/[ığşçöü]/, Language.turkish],
  [/[áéíóúöüőű]/, Language.hungarian],
  [/[àáâãçèéêìíñòóôõùúœ]/, Language.french | Language.spanish | Language.italian | Language.portuguese],
];

/** Those that the letters of a word suggest, as it was typed. */
export const languagesSpelling = (typed: string): LanguageSet =>
  TELLING_LETTERS.reduce((set, [letters, languages]) => (letters.test(typed) ? set | languages : set), 0);

/** By language: the few words that give it away. */
const telltales: (readonly string[])[] = [];
let ofLatinWords: Map<string, LanguageSet> | undefined;
let ofOtherWords: Map<string, LanguageSet> | undefined;

function listByWord(
  lists: readonly string[],
  first: number,
  split: (list: string) => string[],
): Map<string, LanguageSet> {
  const byWord = new Map<string, LanguageSet>();
  for (const [at, list] of lists.entries()) {
    const [telling, others] = list.split('|').map(split);
    telltales[first + at] = telling;
    for (const word of [...telling, ...others]) byWord.set(word, (byWord.get(word) ?? 0) | (1 << (first + at)));
  }
  return byWord;
}

function latinWords(): Map<string, LanguageSet> {
  ofLatinWords ??= listByWord(IN_LATIN_SCRIPT, 0, (list) => list.trim().split(/\s+/));
  return ofLatinWords;
}

function otherWords(): Map<string, LanguageSet> {
  ofOtherWords ??= listByWord(IN_OTHER_SCRIPTS, IN_LATIN_SCRIPT.length, (list) =>
    TEXT_ANALYSER_1.wordsOf(list).map(({ text }) => text),
  );
  return ofOtherWords;
}

/** Those that have this function word. The other scripts need the Unicode tables, which ASCII should not wait for. */
export const languagesOf = (word: string): LanguageSet =>
  (word.charCodeAt(0) < 0x80 ? latinWords() : otherWords()).get(word) ?? 0;

/** `language` is the number of its bit. */
export function telltalesOf(language: number): readonly string[] {
  if (language < IN_LATIN_SCRIPT.length) latinWords();
  else otherWords();
  return telltales[language];
}

export const allTelltales = (): string[] =>
  Array.from({ length: Math.log2(EVERY_LANGUAGE + 1) }, (_, language) => telltalesOf(language)).flat();

/** Whether a word is a function word of any of the languages. */
export const isListedFunctionWord = (word: string): boolean => languagesOf(word) !== 0;
