// Finds and scores a site's sections. Its postings have positions, so a score needs no text, and is an engine's own.
import { LEAST_EDITED, Letters, type NameKey, nameWorth } from '../analysis/name-match.js';
import { LEAD_WORDS } from '../engine/format.js';
import type { Condition, Scored, Term, TextQuery } from '../engine/query.js';
import { DocumentScorer } from '../engine/scorer/document-scorer.js';
import { meets, type Occurrence } from '../engine/scorer/occurrences.js';
import type { SearchedFields } from '../engine/scorer/searched-fields.js';
import { combineScores, scaleOf } from '../engine/scoring.js';
import { FIELD_MASK, HAS_EXTRAS, type NameEntry, numbersIn, PER_POSITION, type WordEntry } from './format.js';
import type { Pieces } from './pieces.js';
import { MOST_PIECES, type SiteVocabulary } from './vocabulary.js';

/** A term with less than this share of the heaviest one's weight is not worth fetching long postings for. */
const SLIGHT_SHARE = 0.06;
/** Positions count on through a section, with so many for each field. */
const FIELD_POSITIONS = 2 ** 20;

const keysIn = (condition: Condition): (readonly NameKey[])[] =>
  condition.kind === 'name' ? [condition.keys] : condition.kind === 'phrase' ? [] : condition.parts.flatMap(keysIn);

const termsIn = (condition: Condition): readonly number[] =>
  condition.kind === 'name' ? [] : condition.kind === 'phrase' ? condition.phrase : condition.parts.flatMap(termsIn);

/** By section, the best that the keys earn there. */
export async function nameScores(
  pieces: Pieces,
  keys: readonly NameKey[],
  { weights }: SearchedFields,
): Promise<Map<number, number>> {
  const scores = new Map<number, number>();
  const addScores = async (key: NameKey): Promise<void> => {
    const typed = new Letters(key.text.split(' '));
    const start = key.allowsEdit ? typed.text.slice(0, LEAST_EDITED - 1) : typed.text;
    for (const [words, places] of await pieces.around<NameEntry>('names', start, MOST_PIECES)) {
      const worth = nameWorth(key, typed, new Letters(words.split(' ')));
      for (let at = 0, section = 0; worth > 0 && at < places.length; at += 2) {
        section += places[at];
        scores.set(section, Math.max(scores.get(section) ?? 0, Math.fround(worth * (weights[places[at + 1]] ?? 0))));
      }
    }
  };
  await Promise.all(keys.map(addScores));
  return scores;
}

export interface SiteIndex {
  readonly pieces: Pieces;
  readonly vocabulary: SiteVocabulary;
  readonly fields: SearchedFields;
}

/** What the sections hold of some terms and names. */
export class SiteMatches {
  private readonly found = new Map<number, Occurrence[]>();
  /** By field and then by section. */
  private readonly scales: Float32Array[] = [];
  private readonly named = new Map<readonly NameKey[], Map<number, number>>();

  private constructor(
    private readonly pieces: Pieces,
    private readonly vocabulary: SiteVocabulary,
    private readonly fields: SearchedFields,
  ) {}

  /** A term that a condition names is always fetched. */
  static async of(
    { pieces, vocabulary, fields }: SiteIndex,
    terms: readonly Term[],
    conditions: readonly Condition[],
    names: readonly NameKey[] = [],
  ): Promise<SiteMatches> {
    const matches = new SiteMatches(pieces, vocabulary, fields);
    const least = SLIGHT_SHARE * Math.max(...terms.map(({ weight }) => weight));
    const needed = new Set(conditions.flatMap(termsIn));
    await Promise.all([
      ...terms.map((term, at) => matches.addTerm(term, at, term.weight < least && !needed.has(at))),
      ...[names, ...conditions.flatMap(keysIn)].map(async (keys) =>
        matches.named.set(keys, await nameScores(pieces, keys, fields)),
      ),
    ]);
    for (const found of matches.found.values()) found.sort((a, b) => a.position - b.position || a.term - b.term);
    return matches;
  }

  /** The sections that have any of the terms or names, and meet the condition. */
  sections(condition: Condition | undefined): number[] {
    const all = [
      ...new Set([...this.found.keys(), ...[...this.named.values()].flatMap((scores) => [...scores.keys()])]),
    ];
    if (!condition) return all;
    return all.filter((section) =>
      meets(condition, this.found.get(section) ?? [], (keys) => this.named.get(keys)?.has(section) ?? false),
    );
  }

  /** Best first. */
  ranked(query: TextQuery, condition: Condition | undefined): Scored[] {
    const [scorer, byName] = [new DocumentScorer(query, this.fields), this.named.get(query.names)];
    const scoreOf = (section: number): number =>
      Math.fround(
        combineScores(scorer.score(this.found.get(section) ?? [], this.scales, section), byName?.get(section) ?? 0),
      );
    return this.sections(condition)
      .map((address) => ({ address, score: scoreOf(address) }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score || a.address - b.address);
  }

  private async addTerm(
    { matched: { ids, similarities, completions } }: Term,
    term: number,
    isSlight: boolean,
  ): Promise<void> {
    const { vocabulary, pieces } = this;
    const add = async (entry: WordEntry | undefined, similarity: number, isCompletion: boolean): Promise<void> => {
      const postings = entry?.[3] ?? '';
      if (typeof postings !== 'number') this.addPostings(postings, term, similarity, isCompletion);
      else if (!isSlight) this.addPostings(await pieces.get('postings', postings), term, similarity, isCompletion);
    };
    const addCompletions = async ({ start, similarity } = { start: '', similarity: 0 }): Promise<unknown> => {
      const entries = start === '' ? [] : await vocabulary.completionsOf(start);
      const long = entries.filter((entry) => typeof entry[3] === 'number').sort((a, b) => b[1] - a[1]);
      const unread = new Set(long.slice(MOST_PIECES));
      return Promise.all(entries.map((entry) => unread.has(entry) || add(entry, similarity, true)));
    };
    await Promise.all([
      ...vocabulary.textsOf(ids).map(async (word, at) => add(await vocabulary.entryOf(word), similarities[at], false)),
      addCompletions(completions),
    ]);
  }

  private addPostings(postings: string, term: number, similarity: number, isCompletion: boolean): void {
    const numbers = numbersIn(postings);
    for (let at = 0, section = 0; at < numbers.length; ) {
      section += numbers[at++];
      const head = numbers[at++];
      const field = head & FIELD_MASK;
      this.scales[field] ??= new Float32Array(this.vocabulary.size);
      this.scales[field][section] = scaleOf(numbers[at++]);
      const found = this.found.get(section) ?? [];
      this.found.set(section, found);
      const note = (place: number, isExtra: boolean): number =>
        found.push({
          position: field * FIELD_POSITIONS + place,
          term,
          similarity,
          field,
          isExtra,
          isInLead: place < LEAD_WORDS,
          isCompletion,
        });
      for (let left = Math.floor(head / PER_POSITION), place = 0; left > 0; left--) {
        place += numbers[at++];
        note(place, false);
      }
      for (let extras = head & HAS_EXTRAS ? numbers[at++] : 0; extras > 0; extras--) note(FIELD_POSITIONS - 2, true);
    }
  }
}
