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

/** What a field holds of one word. */
interface Held {
  readonly positions: number[];
  extras: number;
}

export class WordPostings {
  readonly numbers: number[] = [];
  documents = 0;
  occurrences = 0;
  /** Whether anyone wrote it as a word, or it is only a joined form or the like. */
  isWritten = false;
  private last = 0;

  constructor(readonly word: string) {}

  add(section: number, field: number, length: number, { positions, extras }: Held): void {
    const { numbers } = this;
    if (section > this.last || numbers.length === 0) this.documents++;
    this.occurrences += positions.length + extras;
    this.isWritten ||= positions.length > 0;
    numbers.push(section - this.last, field + (extras > 0 ? HAS_EXTRAS : 0) + PER_POSITION * positions.length, length);
    if (extras > 0) numbers.push(extras);
    for (let at = 0; at < positions.length; at++) numbers.push(positions[at] - (positions[at - 1] ?? 0));
    this.last = section;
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
    const held = new Map<WordPostings, Held>();
    const name: string[] = [];
    const endText = (): void => {
      if (name.length > 0 && name.length <= MAX_NAME_WORDS && !this.names.get(name.join(' '))?.push(section, field))
        this.names.set(name.join(' '), [section, field]);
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
      if (!held.has(postings)) held.set(postings, { positions: [], extras: 0 });
      const own = held.get(postings) as Held;
      if (isExtra) own.extras++;
      else {
        own.positions.push(position);
        if (name.length <= MAX_NAME_WORDS) name.push(postings.word);
        length++;
      }
    }
    endText();
    this.totalLength += length;
    for (const [postings, own] of held) postings.add(section, field, Math.max(1, length), own);
    return at;
  }
}
