// The files of a site's index. Each is gzipped JSON. See docs/format.md.
import type { Profile } from '../analysis/profile.js';

export const SITE_FORMAT = 1;
/** The one file that changes under its name. All the others are in a folder that is named by their content. */
export const ENTRY_FILE = 'index.numen';

/** A section of a page. */
export interface SiteDocument {
  /** With its anchor. */
  url: string;
  /** Of the page. */
  title: string;
  /** Those that it stands under, outermost first. */
  headings: string[];
  /** Without markup. */
  text: string;
}

/** Sorted entries, cut into pieces. This has a key for each piece: no entry in it is less, and none before it is as great. */
export type TableKeys = readonly string[];
export type TableName = 'words' | 'spellings' | 'tails' | 'common' | 'names';

/** A word, and how many sections have it, and how often. */
export type WordCounts = readonly [word: string, documents: number, occurrences: number];
/** With its postings, or the number of the piece that holds them. */
export type WordEntry = readonly [...WordCounts, postings: string | number];
/** Its words with spaces, and for each place a gap from the last section, and a field. */
export type NameEntry = readonly [words: string, places: readonly number[]];

export interface SiteManifest {
  readonly format: number;
  /** The folder of the pieces. */
  readonly build: string;
  readonly profile: Profile;
  /** Paths and weights, by field number. */
  readonly fields: readonly (readonly [string, number])[];
  /** What the sections' URLs follow. Without it, that is the folder above the index. */
  readonly baseUrl?: string | undefined;
  readonly totalLength: number;
  /** How many sections each piece of text has. */
  readonly sections: readonly number[];
  readonly tables: Readonly<Record<TableName, TableKeys>>;
  /** The words that tell which languages the site is in. */
  readonly telltales: readonly WordCounts[];
}

/** A piece starts with its own name, so that no other file can be taken for it. */
export type Piece<Content> = readonly [name: string, content: Content];

/** The key of a word in the table `tails`, by which one with a wrong first letter is found. */
export const tailOf = (word: string): string => word.replace(/^./su, '');

export const pieceName = (kind: TableName | 'postings' | 'sections', number: number): string =>
  `${kind}-${number}.numen`;

/**
 * Postings are numbers. For each field of a section that has the word: the gap from the last section, a head, the field's
 * length, the gaps between the word's positions, and how often it is an extra word, if ever. The head is made of these.
 */
export const [FIELD_MASK, HAS_EXTRAS, PER_POSITION] = [7, 8, 16];

/** A number is written as characters that JSON need not escape: any low digits of base 32, and then what is left. */
const [LAST, LAST_VALUES, DIGIT, BASE] = [40, 52, 93, 32];

/** Gives where it ends. */
export function writeNumber(text: Uint8Array, start: number, number: number): number {
  let at = start;
  let left = number;
  for (; left >= LAST_VALUES; left = Math.floor(left / BASE)) text[at++] = DIGIT + (left % BASE);
  text[at] = LAST + left;
  return at + 1;
}

export function numbersIn(text: string): number[] {
  const numbers: number[] = [];
  for (let at = 0, low = 0, scale = 1; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code < DIGIT) numbers.push(low + scale * (code - LAST));
    low = code < DIGIT ? 0 : low + scale * (code - DIGIT);
    scale = code < DIGIT ? 1 : scale * BASE;
  }
  return numbers;
}
