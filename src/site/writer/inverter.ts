// Turns sections into postings with positions, and a list of names.
import { analyserOf } from '../../analysis/analyser.js';
import { EXTRAS, FIRST_WORD, ITEM_BREAK, LONG_TOKEN } from '../../analysis/constants.js';
import { Growing } from '../../analysis/growing.js';
import type { Profile } from '../../analysis/profile.js';
import { emptyBatch } from '../../analysis/text-batch.js';
import { Tokeniser } from '../../analysis/tokeniser.js';
import { longToken } from '../../analysis/tokens.js';
import { MAX_NAME_WORDS } from '../../engine/format.js';
import { fromByteString } from '../../platform/bytes.js';
import { runAtOnce } from '../../scheduling/pacing.js';
import { HAS_EXTRAS, PER_POSITION, writeNumber } from '../format.js';

/** The position of an extra word. */
const NOWHERE = 2 ** 32 - 1;
/** What one occurrence may add to postings, in characters. */
const MOST_CHARACTERS = 32;

export interface WordPostings {
  readonly word: string;
  readonly documents: number;
  readonly occurrences: number;
  /** Whether anyone wrote it as a word, or it is only a joined form or the like. */
  readonly isWritten: boolean;
  readonly postings: string;
}

export class Inverter {
  /** By a name's words, each section and field that has it. */
  readonly names = new Map<string, number[]>();
  totalLength = 0;
  private readonly tokeniser: Tokeniser;
  /** By token, less the first word's. */
  private readonly words: string[] = [];
  /** For each occurrence: its word, its position, and its place among `fields`. */
  private readonly occurrences = new Growing(Uint32Array);
  /** For each field of each section: that section, its number and its length. */
  private readonly fields = new Growing(Uint32Array);

  constructor(profile: Profile) {
    this.tokeniser = new Tokeniser(analyserOf(profile));
  }

  /** `texts` are by field number. */
  add(texts: readonly (readonly string[])[]): void {
    const { tokeniser, words } = this;
    const [section, batch] = [tokeniser.documentCount, emptyBatch()];
    for (let field = 0; field < texts.length; field++)
      for (const text of texts[field]) if (text !== '') batch.fields[batch.texts.push(text) - 1] = field;
    batch.ends.push(batch.texts.length);
    runAtOnce(tokeniser.add(batch));
    while (words.length < tokeniser.wordCount)
      words.push(fromByteString(tokeniser.wordOfToken(FIRST_WORD + words.length)));
    const units = tokeniser.tokensOf(section);
    for (let at = 0; at < units.length; ) at = this.addField(section, units, at);
  }

  /** Sorts the occurrences by word, by counting. */
  finish(): WordPostings[] {
    const { items, length } = this.occurrences;
    const starts = new Uint32Array(this.words.length + 1);
    for (let at = 0; at < length; at += 3) starts[items[at] + 1] += 2;
    let longest = 0;
    for (let word = 1; word < starts.length; word++) {
      longest = Math.max(longest, starts[word]);
      starts[word] += starts[word - 1];
    }
    const [sorted, next] = [new Uint32Array(starts[this.words.length]), starts.slice()];
    for (let at = 0; at < length; at += 3) {
      sorted[next[items[at]]++] = items[at + 1];
      sorted[next[items[at]]++] = items[at + 2];
    }
    const text = Buffer.allocUnsafe((longest / 2) * MOST_CHARACTERS);
    return this.words.map((word, at) => this.postingsOf(word, sorted.subarray(starts[at], starts[at + 1]), text));
  }

  /** `found` has a position and a field for each occurrence. A field's extra words come after its others. */
  private postingsOf(word: string, found: Uint32Array, text: Buffer): WordPostings {
    const fields = this.fields.items;
    let length = 0;
    let documents = 0;
    let isWritten = false;
    for (let first = 0, end = 0, section = 0; first < found.length; first = end) {
      const field = found[first + 1];
      let placed = 0;
      for (; end < found.length && found[end + 1] === field; end += 2) if (found[end] !== NOWHERE) placed++;
      const extras = (end - first) / 2 - placed;
      if (first === 0 || fields[field] > section) documents++;
      isWritten ||= placed > 0;
      length = writeNumber(text, length, fields[field] - section);
      length = writeNumber(text, length, fields[field + 1] + (extras > 0 ? HAS_EXTRAS : 0) + PER_POSITION * placed);
      length = writeNumber(text, length, fields[field + 2]);
      for (let at = first; at < first + 2 * placed; at += 2)
        length = writeNumber(text, length, found[at] - (at > first ? found[at - 2] : 0));
      if (extras > 0) length = writeNumber(text, length, extras);
      section = fields[field];
    }
    return { word, documents, occurrences: found.length / 2, isWritten, postings: text.toString('latin1', 0, length) };
  }

  /** Reads the field whose mark is at `start`, and gives where the next starts. */
  private addField(section: number, units: Uint16Array, start: number): number {
    const { occurrences, fields } = this;
    let at = start + 1;
    let textStart = occurrences.length;
    let length = 0;
    let isExtra = false;
    for (let position = 0; at < units.length && units[at] >= ITEM_BREAK; at++, position++) {
      const token = units[at] < LONG_TOKEN ? units[at] : longToken(units[at], units[++at]);
      if (token >= FIRST_WORD) {
        occurrences.push(token - FIRST_WORD);
        occurrences.push(isExtra ? NOWHERE : position);
        occurrences.push(fields.length);
        if (!isExtra) length++;
        continue;
      }
      if (!isExtra) this.addName(textStart, section, units[start]);
      textStart = occurrences.length;
      isExtra ||= token === EXTRAS;
    }
    if (!isExtra) this.addName(textStart, section, units[start]);
    this.totalLength += length;
    fields.push(section);
    fields.push(units[start]);
    fields.push(Math.max(1, length));
    return at;
  }

  /** The occurrences from `start` on are a text, which is a name if it is short. */
  private addName(start: number, section: number, field: number): void {
    const { items, length } = this.occurrences;
    if (length === start || length - start > 3 * MAX_NAME_WORDS) return;
    let name = this.words[items[start]];
    for (let at = start + 3; at < length; at += 3) name += ` ${this.words[items[at]]}`;
    if (!this.names.get(name)?.push(section, field)) this.names.set(name, [section, field]);
  }
}
