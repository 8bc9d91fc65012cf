// Answers a query's probes; src/engine/lookup.ts describes each part.
import { Anchor, Reach } from '../../../analysis/constants.js';
import type { Hasher } from '../../../analysis/crc.js';
import { lengthOf } from '../../../analysis/unicode.js';
import { KeyedWord } from '../../../analysis/word-keys.js';
import { fromByteString, toByteString } from '../../../platform/bytes.js';
import type { Steps } from '../../../scheduling/pacing.js';
import { inSteps } from '../../../scheduling/steps.js';
import type { Bitmap, Masks } from '../../engine.js';
import { ALWAYS_COUNTED, COUNTED_START, MANY_RELATIVES } from '../../format.js';
import { documentsFound, type Probe, type Row } from '../../lookup.js';
import type { FieldNumbers } from '../../query.js';
import { countHolders, outsidersOf } from './holders.js';
import { type Allowance, Lexicon, type ReachedWord } from './lexicon.js';
import { byWord, type SameWord, type Vocabulary } from './vocabulary.js';

/** In words read: what counting a posting costs, and opening a word's postings in one segment. */
const [POSTINGS_PER_WORD, WORDS_PER_PLACE] = [32, 4];
/** Between two chances to pause. */
const WORDS_PER_STEP = 2048;

/** Which documents may hold a word for it to be found. */
export interface Holders {
  readonly masks: Masks;
  readonly fields: FieldNumbers;
  /** A word in more documents than this is sure to have a holder. */
  readonly mostOutside: number;
}

const isItself = (word: SameWord): boolean => word[0].anchors === Anchor.both;

export class Lookup {
  private nextPause: number;

  constructor(
    private readonly vocabulary: Vocabulary,
    private readonly hash: Hasher,
    private readonly holders: Holders,
    private readonly allowance: Allowance,
  ) {
    this.nextPause = allowance.left - WORDS_PER_STEP;
  }

  /** The rows of each. */
  *answer(probes: readonly Probe[]): Steps<Row[][]> {
    const answers: Row[][] = [];
    for (let found = 0; answers.length < probes.length && this.allowance.left >= 0; ) {
      const probe = probes[answers.length];
      const rows: Row[] = [];
      answers.push(rows);
      if (probe.startsGroup) found = 0;
      if (found > probe.ceiling) continue;
      const query = new KeyedWord(toByteString(probe.word), this.hash);
      const words = probe.reach === Reach.anywhere ? yield* this.holding(query) : this.reachedBy(query, probe);
      const hasMany = !(probe.reach & Reach.misspelt) && probe.reach < Reach.parts && this.hasManyRelatives(words);
      const outsiders = hasMany ? this.outsidersOfItself(words) : undefined;
      for (let at = 0; at < words.length; at++) {
        const word = words[at];
        if (!outsiders || isItself(word) || !this.addsNothing(word, outsiders))
          this.addRow(word, probe.countsHolders, rows);
        if (--this.allowance.left < 0) break;
        if (this.allowance.left > this.nextPause) continue;
        this.nextPause = this.allowance.left - WORDS_PER_STEP;
        yield;
      }
      if (probe.reach & Reach.run)
        yield* this.addRun(query, probe.countsHolders && query.length >= COUNTED_START, rows);
      found += documentsFound(probe, query.length, rows);
    }
    return answers;
  }

  private find(mayRepeat: boolean, add: (lexicon: Lexicon) => void): SameWord[] {
    const reached: ReachedWord[] = [];
    const { lists } = this.vocabulary;
    for (let at = 0; at < lists.length; at++) add(new Lexicon(lists[at], at, this.allowance, reached));
    return byWord(reached, reached.length > 1 && (mayRepeat || reached[0].list !== reached[reached.length - 1].list));
  }

  private reachedBy(query: KeyedWord, probe: Probe): SameWord[] {
    const { reach } = probe;
    if (reach === Reach.parts) return this.partsOf(query, probe);
    return this.find(reach >= Reach.oneEdit, (lexicon) => lexicon.addReached(query, reach));
  }

  private *holding(query: KeyedWord): Steps<SameWord[]> {
    const reached: ReachedWord[] = [];
    for (const [number, list] of this.vocabulary.lists.entries()) {
      const lexicon = new Lexicon(list, number, this.allowance, reached);
      this.allowance.left -= list.words.size;
      if (this.allowance.left < 0) break;
      yield* inSteps(0, list.words.size, WORDS_PER_STEP, (from, to) => lexicon.addHolding(query, from, to));
    }
    return byWord(reached, true);
  }

  /** A part starts where a shorter split of the word's beginning ends. */
  private partsOf(query: KeyedWord, { shortestPart, mostParts }: Probe): SameWord[] {
    const partsBefore = [0];
    const found: SameWord[] = [];
    for (let start = 0; start + shortestPart <= query.length; start++) {
      const parts = (partsBefore[start] ?? mostParts) + 1;
      if (parts > mostParts) continue;
      const rest = query.another(query.slice(start, query.length));
      const words = this.find(false, (lexicon) => {
        if (parts < mostParts) lexicon.addBeginnings(rest, shortestPart, rest.length - shortestPart, start);
        if (start > 0) lexicon.addWord(rest.bytes, start);
      });
      for (const word of words.filter((one) => this.isHeld(one))) {
        const end = start + lengthOf(fromByteString(word[0].text));
        partsBefore[end] = Math.min(partsBefore[end] ?? parts, parts);
        found.push(word);
      }
    }
    return found;
  }

  /** A word of a segment that is gone may not count, or scores would depend on the lists. */
  private hasManyRelatives(words: readonly SameWord[]): boolean {
    if (words.length <= MANY_RELATIVES) return false;
    let count = 0;
    return words.some((word) => this.vocabulary.anyPlace(word, () => true) && ++count > MANY_RELATIVES);
  }

  /** By segment, the documents that lack the probe's own word. It is missing where all do. */
  private outsidersOfItself(words: readonly SameWord[]): Bitmap[] {
    const { vocabulary } = this;
    const outsiders: Bitmap[] = [];
    for (const word of words.filter(isItself)) {
      this.allowance.left -= vocabulary.statisticsOf(word).documents / POSTINGS_PER_WORD;
      vocabulary.anyPlace(word, (position, ordinal) => {
        outsiders[position] = outsidersOf(vocabulary.segments[position], ordinal, this.holders.fields);
        return false;
      });
    }
    return outsiders;
  }

  /** Thousands of joined forms, such as the `python3foo` of `python3-foo`, may only lead again to the word's own documents. */
  private addsNothing(word: SameWord, outsiders: readonly Bitmap[]): boolean {
    return !this.vocabulary.anyPlace(word, (position, ordinal) => {
      const segment = this.vocabulary.segments[position];
      return (
        !segment.isOnlyExtra(ordinal) ||
        countHolders(segment, ordinal, outsiders[position] ?? null, this.holders.fields, 1) > 0
      );
    });
  }

  private holdersOf(word: SameWord, documents: number, counts: boolean): number {
    const { masks, fields, mostOutside } = this.holders;
    if ((counts || documents <= ALWAYS_COUNTED) && mostOutside > 0) {
      this.allowance.left -= documents / POSTINGS_PER_WORD;
      return this.vocabulary.countHolders(word, masks, fields);
    }
    return documents > mostOutside || this.isHeld(word) ? documents : 0;
  }

  private addRow(word: SameWord, countsHolders: boolean, rows: Row[]): void {
    const { vocabulary } = this;
    const { documents, occurrences } = vocabulary.statisticsOf(word);
    const holders = this.holdersOf(word, documents, countsHolders);
    const { text, shared, anchors } = word[0];
    if (holders > 0)
      rows.push({
        id: vocabulary.idOf(word),
        text: fromByteString(text),
        shared,
        anchors,
        documents,
        occurrences,
        holders,
      });
  }

  private isHeld(word: SameWord): boolean {
    const { masks, fields } = this.holders;
    return this.vocabulary.anyPlace(word, (position, ordinal) => {
      if (!masks[position] && !fields) return true;
      this.allowance.left -= WORDS_PER_PLACE;
      return countHolders(this.vocabulary.segments[position], ordinal, masks[position], fields, 1) > 0;
    });
  }

  private *addRun({ bytes, length }: KeyedWord, counts: boolean, rows: Row[]): Steps<void> {
    const { allowance } = this;
    const sums = { documents: 0, occurrences: 0 };
    let holders = 0;
    for (const [number, list] of this.vocabulary.lists.entries()) {
      const [first, end] = list.words.longerThan(bytes);
      const stretch = Math.ceil(WORDS_PER_STEP / list.placesPerWord);
      allowance.left -= (end - first) * list.placesPerWord;
      for (let from = first; from < end && allowance.left >= 0; from += stretch) {
        if (from > first) yield;
        const { documents, occurrences } = list.statisticsOf(from, Math.min(end, from + stretch));
        sums.documents += documents;
        sums.occurrences += occurrences;
      }
      for (let ordinal = first; ordinal < end && (counts || holders === 0) && allowance.left >= 0; ordinal++) {
        const word = [{ text: '', list: number, ordinal, shared: 0, anchors: 0 }];
        holders += this.holdersOf(word, this.vocabulary.statisticsOf(word).documents, counts);
        if ((ordinal - first + 1) % WORDS_PER_STEP === 0) yield;
      }
    }
    if (holders > 0)
      rows.push({
        id: 0,
        text: '',
        shared: length,
        anchors: Anchor.start,
        ...sums,
        holders: counts ? holders : sums.documents,
      });
  }
}
