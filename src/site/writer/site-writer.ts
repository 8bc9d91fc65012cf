// Lays a site's index out as pieces.

import { Letters } from '../../analysis/name-match.js';
import { PROFILES } from '../../api/options/profile.js';
import { SECTION_FIELDS, type SectionNames } from '../../documents/section-names.js';
import { sharedStart } from '../../platform/shared-start.js';
import { commonWordGroups } from '../../query/words/common-words.js';
import { allTelltales } from '../../query/words/function-words.js';
import {
  pieceName,
  SITE_FORMAT,
  type SiteDocument,
  type SiteManifest,
  type TableName,
  tailOf,
  type WordCounts,
} from '../format.js';
import { Inverter, type WordPostings } from './inverter.js';

/** In characters of JSON, which gzip brings to about a third. A search fetches some ten pieces of each kind. */
const PIECE_LENGTHS = { sections: 8000, words: 6000, spellings: 16_000, tails: 8000, common: 4000, names: 6000 };
/** Postings of more characters than this are a piece of their own. */
const MOST_INLINE = 1600;
/** A word's forms share so many letters, and are best kept in one piece. */
const FAMILY_START = 3;
const FIELDS = Object.entries(SECTION_FIELDS);

const listOf = (texts: string | string[] = []): string[] => (typeof texts === 'string' ? [texts] : texts);

const countsOf = ({ word, documents, occurrences }: WordPostings): WordCounts => [word, documents, occurrences];

const byKey = ([a]: [string, unknown], [b]: [string, unknown]): number => (a < b ? -1 : Number(a > b));

export class SiteWriter {
  private readonly inverter = new Inverter(PROFILES.text);
  private readonly sectionCounts: number[] = [];
  private waiting: string[] = [];
  private waitingLength = 0;

  /** `addPiece` is given the JSON of each piece's content. */
  constructor(private readonly addPiece: (name: string, json: string) => void) {}

  add(document: SiteDocument, names: SectionNames): void {
    const textsAt = (path: string): string[] => listOf(document[path as never] ?? names[path as never]);
    this.inverter.add(FIELDS.map(([path]) => textsAt(path)));
    const json = JSON.stringify(document);
    if (this.waitingLength + json.length > PIECE_LENGTHS.sections) this.endSections();
    this.waiting.push(json);
    this.waitingLength += json.length;
  }

  finish(baseUrl: string | undefined): Omit<SiteManifest, 'build'> {
    this.endSections();
    const { names, totalLength } = this.inverter;
    const words = this.inverter.finish().sort((a, b) => (a.word < b.word ? -1 : 1));
    const isTelltale = new Set(allTelltales());
    const nameEntries = Array.from(names, ([text, places]): [string, unknown] => [
      new Letters(text.split(' ')).text,
      [text, places.map((value, at) => (at % 2 === 0 ? value - (places[at - 2] ?? 0) : value))],
    ]);
    let lists = 0;
    const postingsOf = ({ postings }: WordPostings): string | number => {
      if (postings.length <= MOST_INLINE) return postings;
      this.addPiece(pieceName('postings', lists), `"${postings}"`);
      return lists++;
    };
    const spelt = words.filter(
      ({ word, isWritten, documents }) => (isWritten || documents > 1) && /^\p{L}{2,40}$/u.test(word),
    );
    const tables = {
      words: this.addTable(
        'words',
        words.map((one) => [one.word, [...countsOf(one), postingsOf(one)]]),
      ),
      spellings: this.addTable(
        'spellings',
        spelt.map((one) => [one.word, countsOf(one)]),
      ),
      tails: this.addTable(
        'tails',
        spelt.map((one): [string, unknown] => [tailOf(one.word), countsOf(one)]).sort(byKey),
      ),
      common: this.addTable(
        'common',
        Array.from(commonWordGroups(), (group): [string, unknown] => [group[0], group]).sort(byKey),
      ),
      names: this.addTable('names', nameEntries.sort(byKey)),
    };
    return {
      format: SITE_FORMAT,
      profile: PROFILES.text,
      fields: FIELDS,
      baseUrl,
      totalLength,
      sections: this.sectionCounts,
      tables,
      telltales: words.filter(({ word }) => isTelltale.has(word)).map(countsOf),
    };
  }

  private endSections(): void {
    if (this.waiting.length === 0) return;
    this.addPiece(pieceName('sections', this.sectionCounts.length), `[${this.waiting}]`);
    this.sectionCounts.push(this.waiting.length);
    [this.waiting, this.waitingLength] = [[], 0];
  }

  /** The entries ascend by their keys. The less that two neighbours share, the sooner a piece may end between them. */
  private addTable(table: TableName, entries: readonly (readonly [key: string, entry: unknown])[]): string[] {
    const keys: string[] = [];
    const pieces: string[][] = [];
    let length = 0;
    for (const [at, [key, entry]] of entries.entries()) {
      const shared = at === 0 ? 0 : sharedStart(entries[at - 1][0], key);
      const least = PIECE_LENGTHS[table] * (shared === 0 ? 0.125 : shared < FAMILY_START ? 1 : 2);
      if (at === 0 || (length >= least && shared < key.length)) {
        keys.push(key.slice(0, at === 0 ? 0 : shared + 1));
        pieces.push([]);
        length = 0;
      }
      const json = JSON.stringify(entry);
      pieces[pieces.length - 1].push(json);
      length += json.length;
    }
    for (const [number, piece] of pieces.entries()) this.addPiece(pieceName(table, number), `[${piece}]`);
    return keys;
  }
}
