import { TEXT_ANALYSER_1 } from '../../analysis/analyser.js';
import { Reach } from '../../analysis/constants.js';
import { ExpansionAt } from '../../engine/engine.js';
import type { Vocabulary } from './vocabulary.js';
import { isItself, positionsOf, WordSource } from './word-source.js';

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
];
const IN_OTHER_SCRIPTS = [
  `и в не на что с | а но или как к о об от по из за у для до при был была было были это он она они его её их я мы
   кто где когда почему зачем сколько какой какая какое какие каком какого каких какую каким чем чего ли`,
  `في من على إلى أن التي | عن مع و أو الذي هذا هذه ذلك هو هي كان كانت تم قد لا ما ماذا متى أين كيف لماذا كم هل أي`,
  `के है में की और से | का को पर ने एक यह वह हैं था थी थे लिए किया गया क्या कौन किस कब कहाँ कैसे क्यों कितने कितनी कितना किसने`,
];

/** A language is present when its telltale words make up this share of all words. In prose they make 5 to 15%. */
const EVIDENCE = 0.01;

/** Among the live documents, a language's telltale words must be in this share of as many as the commonest language's. */
const LIVE_SHARE = 1 / 8;

/** For each word, its languages, as their telltale words. */
type LanguagesByWord = Map<string, string[][]>;

let ofLatinWords: LanguagesByWord | undefined;
let ofOtherWords: LanguagesByWord | undefined;
const presence = new WeakMap<Vocabulary, Map<string[], boolean>>();
const liveLanguages = new WeakMap<Vocabulary, Set<string[]>>();

function listByWord(languages: readonly string[], split: (list: string) => string[]): LanguagesByWord {
  const byWord: LanguagesByWord = new Map();
  for (const language of languages) {
    const [telltales, others] = language.split('|').map(split);
    for (const listed of [...telltales, ...others]) byWord.set(listed, [...(byWord.get(listed) ?? []), telltales]);
  }
  return byWord;
}

function latinWords(): LanguagesByWord {
  ofLatinWords ??= listByWord(IN_LATIN_SCRIPT, (list) => list.trim().split(/\s+/));
  return ofLatinWords;
}

function otherWords(): LanguagesByWord {
  ofOtherWords ??= listByWord(IN_OTHER_SCRIPTS, (list) => TEXT_ANALYSER_1.wordsOf(list).map(({ text }) => text));
  return ofOtherWords;
}

/** The other scripts need the Unicode tables, which a first query in ASCII should not wait for. */
const languagesOf = (word: string): string[][] | undefined =>
  (word.charCodeAt(0) < 0x80 ? latinWords() : otherWords()).get(word);

/** One word alone may be a name or a word of another language, as `van` and `die` are in English. */
function evidenceIn(counts: readonly number[]): number {
  return counts.filter((count) => count > 0).length > 1 ? counts.reduce((sum, count) => sum + count) : 0;
}

function countsOf(telltales: string[], reach: number, column: number, vocabulary: Vocabulary): number[] {
  return new WordSource(vocabulary, null)
    .expand(telltales.map((word) => ({ word, reach })))
    .map((found) => positionsOf(found, (at) => isItself(found, at)).reduce((sum, at) => sum + found[at + column], 0));
}

function isPresent(telltales: string[], vocabulary: Vocabulary): boolean {
  const known = presence.get(vocabulary) ?? new Map<string[], boolean>();
  presence.set(vocabulary, known);
  if (!known.has(telltales)) {
    // This reach spares the engines counting the live holders of a common word, which is slow.
    const evidence = evidenceIn(countsOf(telltales, Reach.beginnings, ExpansionAt.occurrences, vocabulary));
    known.set(telltales, evidence > 0 && evidence >= EVIDENCE * vocabulary.totalLength);
  }
  return known.get(telltales) as boolean;
}

function findLiveLanguages(vocabulary: Vocabulary): Set<string[]> {
  const languages = [...new Set([...latinWords().values(), ...otherWords().values()].flat())];
  const evidence = languages.map((telltales) =>
    evidenceIn(countsOf(telltales, Reach.exact, ExpansionAt.holders, vocabulary)),
  );
  const least = Math.max(1, LIVE_SHARE * Math.max(...evidence));
  return new Set(languages.filter((_, at) => evidence[at] >= least));
}

/** As `isFunctionWord`, for a rule that decides what matches. It is slower, and no removed document can sway it. */
export function isLiveFunctionWord(word: string, vocabulary: Vocabulary): boolean {
  const candidates = languagesOf(word);
  if (!candidates) return false;
  const live = liveLanguages.get(vocabulary) ?? findLiveLanguages(vocabulary);
  liveLanguages.set(vocabulary, live);
  return candidates.some((telltales) => live.has(telltales));
}

/** Whether a word is a function word of a language that the index is written in. It is for weights. */
export function isFunctionWord(word: string, vocabulary: Vocabulary): boolean {
  return languagesOf(word)?.some((telltales) => isPresent(telltales, vocabulary)) ?? false;
}

/** Whether a word is a function word of any of the languages. */
export function isListedFunctionWord(word: string): boolean {
  return languagesOf(word) !== undefined;
}
