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
export type WordEntry = readonly [...WordCounts, postings: readonly number[] | number];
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

/** A piece starts with its own path, so that no other file can be taken for it. */
export type Piece<Content> = readonly [path: string, content: Content];

/** The key of a word in the table `tails`, by which one with a wrong first letter is found. */
export const tailOf = (word: string): string => word.replace(/^./su, '');

export const pieceName = (kind: TableName | 'postings' | 'sections', number: number): string =>
  `${kind}-${number}.numen`;

/**
 * Postings are numbers. For each field of a section that has the word: the gap from the last section, a head, the field's
 * length, the gaps between the word's positions, and how often it is an extra word, if ever. The head is made of these.
 */
export const [FIELD_MASK, HAS_EXTRAS, PER_POSITION] = [7, 8, 16];
