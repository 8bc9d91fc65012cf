// Finds what the index has for every word of a query: in one round of questions, and in one more where a word is corrected.
// The first word that a rule of one language bears on takes two more, to learn the index's languages.
import { analyserOf } from '../../analysis/analyser.js';
import type { Answers, Asker, Questions } from '../../engine/lookup.js';
import { type Code, holds, type ParsedText } from '../parse/parsed-text.js';
import type { SearchRequest } from '../request.js';
import type { LanguageSet } from '../words/function-words.js';
import { type Asked, askAbout, Round, UNASKED, WORDS_PER_ROUND } from '../words/probes.js';
import { isLiteral, keyOf, literalWord, type SoughtWord, wordOfClause, wordOfEdge } from '../words/sought-word.js';
import { nameStartingWith } from './corrections-report.js';
import { LanguageQuestions } from './languages.js';
import { mayBeMisspeltName, nameAsTyped } from './name-keys.js';
import type { Vocabulary } from './vocabulary.js';
import { graphOf, needsLiveLanguages, type WordGraph } from './word-graph.js';
import { askCorrections, readCorrected, readMatch, type WordMatch } from './word-match.js';

/** What a match takes in the cache. A near word stands for its family too, which is added later. */
const [MATCH_BYTES, MATCHED_WORD_BYTES, NEAR_WORD_BYTES] = [400, 24, 400];

/** A word of the query while it is being looked for. */
interface OpenWord {
  readonly sought: SoughtWord;
  readonly key: string;
  match: WordMatch | undefined;
  asked: Asked | undefined;
  /** The first probe of its corrections' families. */
  firstCorrection: number;
}

/** Asking about a word that matches only itself costs less than a cache does. */
const isCached = (sought: SoughtWord): boolean => !isLiteral(sought);

export class QueryWords implements Asker {
  private readonly languages: LanguageQuestions;
  private readonly fieldsKey: string;
  /** Those of the clauses, the edges, the exclusions and the phrases, in order. The repeats of a new word share one. */
  private readonly words: OpenWord[] = [];
  private readonly newWords = new Map<string, OpenWord>();
  /** Those that are still to be asked about, and those of the round under way. */
  private waiting: OpenWord[] = [];
  private asking: OpenWord[] = [];
  /** Those to ask about again, once the index's languages are known. */
  private awaiting: OpenWord[] = [];
  /** By clause. Undefined until every word has been looked for. */
  private isCorrected: boolean[] | undefined = undefined;
  /** The position of the whole query among the names that were asked about, and of each corrected word, by clause. */
  private typedName = UNASKED;
  private readonly wordNames: number[] = [];
  /** The languages that the round under way goes by. */
  private possible: LanguageSet | undefined = undefined;
  private hasNames: readonly boolean[] = [];

  constructor(
    private readonly parsed: ParsedText,
    private readonly request: SearchRequest,
    private readonly vocabulary: Vocabulary,
  ) {
    const { tolerate, fieldNumbers } = request;
    const { clauses, edges, excluded, phrases, text } = parsed;
    this.fieldsKey = fieldNumbers ? ` in ${fieldNumbers}` : '';
    this.languages = new LanguageQuestions(vocabulary, this.fieldsKey);
    for (let at = 0; at < clauses.length; at++) this.seek(wordOfClause(clauses[at], text, tolerate));
    for (let at = 0; at < edges.length; at++) {
      const { words } = edges[at];
      for (let which = 0; which < words.length; which++) this.seek(wordOfEdge(edges[at], words[which], tolerate.forms));
    }
    if (excluded.length + phrases.length === 0) return;
    for (const word of [...excluded, ...phrases].flat()) this.seek(literalWord(word));
  }

  questions(): Questions | undefined {
    const round = new Round();
    this.possible = this.languages.languages.possible;
    const { settings, size } = this.vocabulary;
    if (this.possible !== undefined && this.awaiting.length > 0) this.waiting.push(...this.awaiting.splice(0));
    if (this.waiting.length + this.awaiting.length === 0 && !this.isCorrected) this.chooseCorrections(round);
    this.asking = this.waiting;
    this.waiting = this.asking.length > WORDS_PER_ROUND ? this.asking.splice(WORDS_PER_ROUND) : [];
    for (let at = 0; at < this.asking.length; at++) {
      const word = this.asking[at];
      if (word.match) word.firstCorrection = askCorrections(word.sought, word.match, round);
      else word.asked = askAbout(word.sought, round, analyserOf(settings.profile), size, this.possible);
      this.languages.want(word.sought.word);
    }
    this.languages.ask(round);
    return round.isEmpty && this.asking.length === 0 ? undefined : round;
  }

  learn(answers: Answers): void {
    const { cache, settings } = this.vocabulary;
    for (let at = 0; at < this.asking.length; at++) {
      const word = this.asking[at];
      const { sought, match } = word;
      if (match) {
        match.corrected ??= readCorrected(sought, match, answers, word.firstCorrection, settings.profile);
        continue;
      }
      const read = readMatch(sought, word.asked as Asked, answers, settings.profile);
      if (read.awaitsLanguages && this.possible === undefined) {
        this.languages.wantsLive = true;
        this.awaiting.push(word);
        continue;
      }
      const bytes =
        MATCH_BYTES +
        MATCHED_WORD_BYTES * (read.withNearStarts ? 3 * read.withNearStarts.ids.length : read.matched.ids.length) +
        NEAR_WORD_BYTES * read.nearWords.length;
      if (isCached(sought)) cache.keep(word.key, read, bytes);
      word.match = read;
    }
    this.languages.learn(answers);
    if (answers.nameCount > 0) this.hasNames = answers.hasNames();
  }

  /** Call once there is nothing more to ask. `codes` are some of the query's. */
  graph(codes: readonly Code[]): WordGraph {
    const isCorrected = this.isCorrected as boolean[];
    const matches: WordMatch[] = [];
    for (let at = 0; at < this.words.length; at++) {
      const match = this.words[at].match as WordMatch;
      matches.push(at < isCorrected.length && isCorrected[at] ? (match.corrected as WordMatch) : match);
    }
    const editsName = this.typedName !== UNASKED && !this.hasNames[this.typedName];
    return graphOf(
      this.parsed,
      matches,
      this.languages.languages,
      editsName,
      (at) => this.hasNames[this.wordNames[at]] === true,
      codes,
    );
  }

  private seek(sought: SoughtWord): void {
    const key = keyOf(sought) + this.fieldsKey;
    const match = isCached(sought) ? (this.vocabulary.cache.get(key) as WordMatch | undefined) : undefined;
    const repeated = match ? undefined : this.newWords.get(key);
    const word = repeated ?? { sought, key, match, asked: undefined, firstCorrection: UNASKED };
    this.words.push(word);
    if (match || repeated) return;
    this.newWords.set(key, word);
    this.waiting.push(word);
  }

  /** The `back` of `back pack` is no typo where the index has `backpack`. */
  private isMetOtherwise(clause: number): boolean {
    const { clauses, edges } = this.parsed;
    for (let at = 0, next = clauses.length; at < edges.length; at++) {
      let isMet = holds(edges[at], clause) && edges[at].kind !== 'fallback';
      for (const end = next + edges[at].words.length; next < end; next++)
        isMet &&= (this.words[next].match as WordMatch).isKnown;
      if (isMet) return true;
    }
    return false;
  }

  /** It asks all that the second round needs but the families of the corrections, which it leaves waiting. */
  private chooseCorrections(round: Round): void {
    const { parsed, request, words, languages } = this;
    const isCorrected: boolean[] = [];
    const matches: WordMatch[] = [];
    for (let at = 0; at < parsed.clauses.length; at++) {
      const match = words[at].match as WordMatch;
      matches.push(match);
      isCorrected.push(match.nearWords.length > 0 && !this.isMetOtherwise(at));
      languages.want(match.meant);
      if (!isCorrected[at]) continue;
      if (!match.corrected && !this.waiting.includes(words[at])) this.waiting.push(words[at]);
      if (match.isKnown) continue;
      for (let near = 0; near < match.nearWords.length; near++) languages.want(match.nearWords[near].word);
      if (request.corrections && request.tolerate.forms)
        this.wordNames[at] = round.names.push(nameStartingWith(match.meant)) - 1;
    }
    this.isCorrected = isCorrected;
    if (mayBeMisspeltName(parsed, matches, isCorrected.includes(true), request))
      this.typedName = round.names.push(nameAsTyped(parsed, request)) - 1;
    languages.wantsLive ||= needsLiveLanguages(parsed, request);
  }
}
