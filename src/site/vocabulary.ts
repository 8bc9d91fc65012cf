// Answers the planner's questions from the pieces of a site. docs/sites.md lists what it does without.
import { Anchor, Reach } from '../analysis/constants.js';
import { HASHERS } from '../analysis/crc.js';
import { lengthOf } from '../analysis/unicode.js';
import { reachesOnlyItself, searchedPrefix } from '../analysis/word-match.js';
import { type Answers, answerInTwoRounds, answersOf, NO_CEILING, type Probe, type Row } from '../engine/lookup.js';
import { toByteString } from '../platform/bytes.js';
import { LanguageQuestions } from '../query/plan/languages.js';
import type { Vocabulary } from '../query/plan/vocabulary.js';
import { commonWordGroups, GROUP_LETTERS } from '../query/words/common-words.js';
import { allTelltales } from '../query/words/function-words.js';
import { Round } from '../query/words/probes.js';
import { partsOf, type ReachedWord, reachedAmong } from '../query/words/reached-words.js';
import { Cache } from '../scheduling/cache.js';
import type { Settings } from '../schema/settings.js';
import { tailOf, type WordCounts, type WordEntry } from './format.js';
import type { Pieces } from './pieces.js';

/** Of the pieces that one start spans, no more are fetched. */
export const MOST_PIECES = 4;
const MOST_SPELLING_PIECES = 32;

const firstPoints = (word: string, count: number): string => [...word].slice(0, count).join('');

export class SiteVocabulary implements Vocabulary {
  readonly cache = new Cache();
  readonly settings: Settings;
  readonly size: number;
  readonly documentCount: number;
  readonly totalLength: number;
  /** By id, the words that have been met so far. */
  private readonly words: string[] = [];
  private readonly ids = new Map<string, number>();
  private readonly telltales = new Set(allTelltales());

  constructor(private readonly pieces: Pieces) {
    const { profile, fields, sections, totalLength, telltales } = pieces.manifest;
    this.settings = { profile, idField: 'id', fields, filterable: [], store: true };
    this.size = this.documentCount = sections.reduce((sum, count) => sum + count, 0);
    this.totalLength = totalLength;
    // With its languages known, no query fetches the words that other languages' rules would make.
    const [languages, round] = [new LanguageQuestions(this, ''), new Round()];
    languages.wantsLive = true;
    languages.ask(round);
    languages.learn(
      answersOf(
        [],
        round.probes.map(({ word }) => this.rowsAmong(word, Reach.exact, telltales)),
      ),
    );
  }

  textsOf(ids: readonly number[]): string[] {
    return ids.map((id) => this.words[id]);
  }

  countFeatures(): never {
    throw new Error('A site has no grams');
  }

  /** A word that the site has is never taken for a typo, so only an unknown one fetches the spellings. */
  async answer(probes: readonly Probe[], hasNames: Promise<boolean[]>): Promise<Answers> {
    const strict = probes.map((probe) => (probe.ceiling === NO_CEILING ? probe : { ...probe, ceiling: 0 }));
    const rows = answerInTwoRounds(strict, (some) => Promise.all(some.map((probe) => this.rowsOf(probe))));
    return answersOf(...(await Promise.all([hasNames, rows])));
  }

  async entryOf(word: string): Promise<WordEntry | undefined> {
    return (await this.pieces.around<WordEntry>('words', word, 1)).find((entry) => entry[0] === word);
  }

  async completionsOf(start: string): Promise<WordEntry[]> {
    return (await this.pieces.around<WordEntry>('words', start, MOST_PIECES)).filter(
      ([word]) => word !== start && word.startsWith(start),
    );
  }

  private async rowsOf(probe: Probe): Promise<Row[]> {
    const { word } = probe;
    const reach = probe.reach & ~Reach.run;
    if (reach === Reach.parts) return probe.ceiling === NO_CEILING ? [] : this.halvesOf(probe);
    if (probe.reach === Reach.exact && this.telltales.has(word))
      return this.rowsAmong(word, reach, this.pieces.manifest.telltales);
    if (reach === Reach.anywhere) return [];
    if (reach >= Reach.misspelt) {
      const rows = this.rowsAmong(word, reach, await this.spellingsLike(word));
      return rows.length > 0 ? rows : this.rowsAmong(word, reach, await this.startingOtherwise(word));
    }
    const length = lengthOf(word);
    const start = firstPoints(word, searchedPrefix(toByteString(word), length, reach));
    const [own, family, completions] = await Promise.all([
      this.entryOf(word),
      reachesOnlyItself(length, reach) ? [] : this.pieces.around<WordEntry>('words', start, MOST_PIECES),
      probe.reach & Reach.run ? this.completionsOf(word) : undefined,
    ]);
    const others = family.filter(
      ([other]) => other !== word && other.startsWith(start) && !(completions && other.startsWith(word)),
    );
    const rows = this.rowsAmong(word, reach, own ? [own, ...others] : others);
    if (!completions?.length) return rows;
    const [documents, occurrences] = [1, 2].map((column) =>
      completions.reduce((sum, entry) => sum + (entry[column] as number), 0),
    );
    return [
      ...rows,
      { id: 0, text: '', shared: length, anchors: Anchor.start, documents, occurrences, holders: documents },
    ];
  }

  /** The planner will also ask whether the word is a common one. */
  private async spellingsLike(word: string): Promise<WordCounts[]> {
    const [spellings, groups] = await Promise.all([
      this.pieces.around<WordCounts>('spellings', firstPoints(word, 1), MOST_SPELLING_PIECES),
      /^[a-z]+$/.test(word) ? this.pieces.around<[string, string]>('common', word.slice(0, GROUP_LETTERS), 1) : [],
    ]);
    for (const group of groups) commonWordGroups().set(...group);
    return spellings;
  }

  /** Among these are the words whose first letter it has wrong, lacks, follows with or swaps with the second. */
  private async startingOtherwise(word: string): Promise<(WordCounts | WordEntry)[]> {
    const [first, second = '', ...rest] = word;
    const [tails, entries] = await Promise.all([
      Promise.all([word, tailOf(word)].map((tail) => this.pieces.around<WordCounts>('tails', tail, 1))),
      Promise.all([tailOf(word), second + first + rest.join('')].map((other) => this.entryOf(other))),
    ]);
    return [
      ...new Map(
        [...tails.flat(), ...entries.filter((entry) => entry !== undefined)].map((entry) => [entry[0], entry]),
      ).values(),
    ];
  }

  /** The ways to cut an unknown word in two. */
  private async halvesOf(probe: Probe): Promise<Row[]> {
    const parts = partsOf({ ...probe, mostParts: 2 });
    const heads = this.rowsFor(
      parts.filter(({ shared }) => shared === 0),
      await this.spellingsLike(probe.word),
    );
    const tails = parts.filter(({ shared }) => heads.some(({ text }) => lengthOf(text) === shared));
    const entries = await Promise.all(tails.map(({ word }) => this.entryOf(word)));
    return [
      ...heads,
      ...this.rowsFor(
        tails,
        entries.flatMap((entry) => (entry ? [entry] : [])),
      ),
    ];
  }

  private rowsAmong(word: string, reach: number, entries: readonly (WordCounts | WordEntry)[]): Row[] {
    const candidates = entries.map(([other]) => ({ word: other, bytes: toByteString(other) }));
    return this.rowsFor(reachedAmong(word, reach, candidates, HASHERS[this.settings.profile.hash]), entries);
  }

  private rowsFor(reached: readonly ReachedWord[], entries: readonly (WordCounts | WordEntry)[]): Row[] {
    const byWord = new Map(entries.map((entry) => [entry[0], entry]));
    return reached.flatMap(({ word, shared, anchors }) => {
      const [, documents, occurrences = 0] = byWord.get(word) ?? [];
      if (!documents) return [];
      const id = this.ids.get(word) ?? this.words.push(word) - 1;
      this.ids.set(word, id);
      return { id, text: word, shared, anchors, documents, occurrences, holders: documents };
    });
  }
}
