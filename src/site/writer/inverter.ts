// Turns sections into postings with positions, and a list of names.
import { analyserOf } from '../../analysis/analyser.js';
import { EXTRAS, FIRST_WORD, ITEM_BREAK, LONG_TOKEN } from '../../analysis/constants.js';
import type { Profile } from '../../analysis/profile.js';
import { emptyBatch } from '../../analysis/text-batch.js';
import { Tokeniser } from '../../analysis/tokeniser.js';
import { longToken } from '../../analysis/tokens.js';
import { MAX_NAME_WORDS } from '../../engine/format.js';
import { fromByteString } from '../../platform/bytes.js';
import { runAtOnce } from '../../scheduling/pacing.js';
import { HAS_EXTRAS, PER_POSITION } from '../format.js';

export class WordPostings {
  readonly numbers: number[] = [];
  documents = 0;
  occurrences = 0;
  /** Whether anyone wrote it as a word, or it is only a joined form or the like. */
  isWritten = false;
  private lastSection = 0;
  private lastPosition = 0;
  /** Where the head of the open posting is, or -1. */
  private head = -1;

  constructor(readonly word: string) {}

  /** Whether that has opened a posting, which `close` must end. A field's extra words come after its others. */
  add(section: number, field: number, position: number, isExtra: boolean): boolean {
    const { numbers } = this;
    const isNew = this.head < 0;
    if (isNew) {
      if (section > this.lastSection || numbers.length === 0) this.documents++;
      this.head = numbers.push(section - this.lastSection, field, 0) - 2;
      [this.lastSection, this.lastPosition] = [section, 0];
    }
    this.occurrences++;
    if (!isExtra) {
      numbers[this.head] += PER_POSITION;
      numbers.push(position - this.lastPosition);
      this.lastPosition = position;
      this.isWritten = true;
    } else if (numbers[this.head] & HAS_EXTRAS) numbers[numbers.length - 1]++;
    else {
      numbers[this.head] += HAS_EXTRAS;
      numbers.push(1);
    }
    return isNew;
  }

  close(fieldLength: number): void {
    this.numbers[this.head + 1] = fieldLength;
    this.head = -1;
  }
}

export class Inverter {
  /** By token, less the first word's. */
  readonly words: WordPostings[] = [];
  /** By a name's words, each section and field that has it. */
  readonly names = new Map<string, number[]>();
  totalLength = 0;
  private readonly tokeniser: Tokeniser;

  constructor(profile: Profile) {
    this.tokeniser = new Tokeniser(analyserOf(profile));
  }

  /** `texts` are by field number. */
  add(texts: readonly (readonly string[])[]): void {
    const { tokeniser, words } = this;
    const [section, batch] = [tokeniser.documentCount, emptyBatch()];
    for (const [field, own] of texts.entries())
      for (const text of own.filter(Boolean)) batch.fields[batch.texts.push(text) - 1] = field;
    batch.ends.push(batch.texts.length);
    runAtOnce(tokeniser.add(batch));
    while (words.length < tokeniser.wordCount)
      words.push(new WordPostings(fromByteString(tokeniser.wordOfToken(FIRST_WORD + words.length))));
    const units = tokeniser.tokensOf(section);
    for (let at = 0; at < units.length; ) at = this.addField(section, units, at);
  }

  /** Reads the field whose mark is at `start`, and gives where the next starts. */
  private addField(section: number, units: Uint16Array, start: number): number {
    const field = units[start];
    const opened: WordPostings[] = [];
    const name: string[] = [];
    const endText = (): void => {
      const words = name.length > MAX_NAME_WORDS ? '' : name.join(' ');
      if (words && !this.names.get(words)?.push(section, field)) this.names.set(words, [section, field]);
      name.length = 0;
    };
    let [at, length, isExtra] = [start + 1, 0, false];
    for (let position = 0; at < units.length && units[at] >= ITEM_BREAK; at++, position++) {
      const token = units[at] < LONG_TOKEN ? units[at] : longToken(units[at], units[++at]);
      if (token < FIRST_WORD) {
        endText();
        isExtra ||= token === EXTRAS;
        continue;
      }
      const postings = this.words[token - FIRST_WORD];
      if (postings.add(section, field, position, isExtra)) opened.push(postings);
      if (isExtra) continue;
      if (name.length <= MAX_NAME_WORDS) name.push(postings.word);
      length++;
    }
    endText();
    this.totalLength += length;
    for (const postings of opened) postings.close(Math.max(1, length));
    return at;
  }
}
