import { TEXT_ANALYSER_1 } from '../../analysis/analyser.js';
import { Reach } from '../../analysis/constants.js';
import { ExpansionAt } from '../../engine/engine.js';
import type { Vocabulary } from './vocabulary.js';
import { positionsOf, WordSource } from './word-source.js';

/**
 * For each language, a few words that give it away, a bar, and more of its function words. IDF alone misjudges these:
 * `what` and `how` fill questions and are rare in documents.
 */
const LANGUAGES = [
  `the of and with that this for | a an or but nor if then than so as at by from in into on onto to about between
   is are was were be been being am do does did done has have had having can could may might must shall should will would
   i me my we our you your he him his she her it its they them their these those there here any some such each other
   what which who whom whose when where why how not also very much many please`,
  `und der nicht ist von mit eine | die das den dem des ein einen einem einer eines oder aber als dass im in an am auf
   aus bei für nach zu zum zur über um vom sind war waren wird wurde wurden werden hat hatte haben kann ich er sie es wir
   sich sein seine ihre man was wer wen wem wie wo wann warum welche welcher welches welchen welchem viele`,
  `les est une dans pour qui aux | le la un des du de et ou mais que au en par sur avec sont était ont il elle ils je
   nous vous ce cette ces se son sa ses ne pas quel quelle quels quelles quoi quand comment pourquoi combien`,
  `el los las del por una | la un de y o pero que al en con para es son fue era ha han se su sus lo este esta
   cuál cuáles quién quiénes cuándo dónde cómo cuánto cuántos cuántas`,
  `il della che di gli sono | lo la le i un una del dei delle e o ma a da in con su per al alla nel nella ha era si
   quale quali chi cosa quando dove come perché quanto quanti`,
  `não uma dos em os ao | o a as um de do da das e ou mas que no na nos nas por para com são foi se seu sua
   qual quais quem quando onde como quanto quantos`,
  `het een van niet zijn voor | de en of maar dat die dit in op aan met te bij uit is was wordt werd heeft ik hij ze
   wat wie waar wanneer waarom hoe welke hoeveel`,
  `и в не на что с | а но или как к о об от по из за у для до при был была было были это он она они его её их я мы
   кто где когда почему зачем сколько какой какая какое какие каком какого каких какую каким чем чего ли`,
  `في من على إلى أن التي | عن مع و أو الذي هذا هذه ذلك هو هي كان كانت تم قد لا ما ماذا متى أين كيف لماذا كم هل أي`,
  `के है में की और से | का को पर ने एक यह वह हैं था थी थे लिए किया गया क्या कौन किस कब कहाँ कैसे क्यों कितने कितनी कितना किसने`,
];

/** A language is present when its telltale words make up this share of all words. In prose they make 5 to 15%. */
const EVIDENCE = 0.01;

let languagesByWord: Map<string, string[][]> | undefined;
const presence = new WeakMap<Vocabulary, Map<string[], boolean>>();

/** Each language of a word, as its telltale words. */
function languagesOf(word: string): string[][] | undefined {
  if (!languagesByWord) {
    languagesByWord = new Map();
    for (const language of LANGUAGES) {
      const [telltales, others] = language
        .split('|')
        .map((list) => TEXT_ANALYSER_1.wordsOf(list).map(({ text }) => text));
      for (const listed of [...telltales, ...others])
        languagesByWord.set(listed, [...(languagesByWord.get(listed) ?? []), telltales]);
    }
  }
  return languagesByWord.get(word);
}

function isPresent(telltales: string[], vocabulary: Vocabulary): boolean {
  const known = presence.get(vocabulary) ?? new Map<string[], boolean>();
  presence.set(vocabulary, known);
  if (!known.has(telltales)) {
    const occurrences = new WordSource(vocabulary, null)
      .expand(telltales.map((word) => ({ word, reach: Reach.exact })))
      .map((expansion) => positionsOf(expansion).reduce((sum, at) => sum + expansion[at + ExpansionAt.occurrences], 0));

    // One word alone may be a name or a word of another language, as `van` and `die` are in English.
    const isVaried = occurrences.filter((count) => count > 0).length > 1;
    known.set(
      telltales,
      isVaried && occurrences.reduce((sum, count) => sum + count) >= EVIDENCE * vocabulary.totalLength,
    );
  }
  return known.get(telltales) as boolean;
}

/** Whether a word is a function word of a language that the index is written in. */
export function isFunctionWord(word: string, vocabulary: Vocabulary): boolean {
  return languagesOf(word)?.some((telltales) => isPresent(telltales, vocabulary)) ?? false;
}

/** Whether a word is a function word of any of the languages. */
export function isListedFunctionWord(word: string): boolean {
  return languagesOf(word) !== undefined;
}
