import { EXTRAS, FIRST_WORD, ITEM_BREAK, LONG_TOKEN, MAX_FIELDS } from '../../../analysis/constants.js';
import { longToken } from '../../../analysis/tokens.js';
import { LEAD_WORDS } from '../../format.js';
import type { Term } from '../../query.js';
import type { Occurrence } from '../../scorer/occurrences.js';
import type { PlacedTerm } from './placed-terms.js';
import type { SegmentScope } from './scope.js';
import { MARK_MASK, type Scratch } from './scratch.js';

interface Place extends Pick<Occurrence, 'position' | 'field' | 'isExtra'> {
  readonly leadEnd: number;
}

interface Link {
  readonly token: number;
  readonly term: number;
  readonly similarity: number;
  /** One more than the position of the token's next link, or 0. */
  readonly next: number;
}

/** Finds a query's terms in the token streams of one segment. It prepares at first use, and must be released. */
export class TermFinder {
  private links: Link[] | undefined;
  /** The terms that have completions here. */
  private readonly completed: number[] = [];

  constructor(
    readonly scope: SegmentScope,
    readonly terms: readonly Term[],
    readonly placed: readonly PlacedTerm[],
    private readonly scratch: Scratch,
  ) {}

  /** Those in the searched fields, in order. */
  find(document: number): Occurrence[] {
    const { segment, fields } = this.scope;
    const links = this.links ?? this.link();
    const { firstLinks, marks } = this.scratch;
    const { completed, placed, terms } = this;
    const units = segment.tokensOf(document);
    const found: Occurrence[] = [];
    const place = { position: 0, field: 0, isExtra: false, leadEnd: 0 };
    let isSearched = false;
    for (let at = 0, position = 0; at < units.length; at++, position++) {
      const token = units[at] < LONG_TOKEN ? units[at] : longToken(units[at], units[++at]);
      if (token < FIRST_WORD) {
        place.isExtra = token === EXTRAS || (place.isExtra && token === ITEM_BREAK);
        if (token >= MAX_FIELDS) continue;
        place.field = token;
        isSearched = fields.weights[token] !== undefined;
        place.leadEnd = position + 1 + LEAD_WORDS;
      } else if (isSearched && (marks[token & MARK_MASK] !== 0 || completed.length > 0)) {
        place.position = position;
        for (let link = firstLinks[token]; link > 0; link = links[link - 1].next)
          this.note(place, links[link - 1].term, links[link - 1].similarity, false, found);
        for (let which = 0; which < completed.length; which++) {
          const term = completed[which];
          const ordinal = segment.ordinalOf(token);
          if (ordinal >= placed[term].first && ordinal < placed[term].end)
            this.note(place, term, terms[term].matched.completions?.similarity ?? 0, true, found);
        }
      }
    }
    return found;
  }

  release(): void {
    const { firstLinks, marks } = this.scratch;
    for (const { token } of this.links ?? []) firstLinks[token] = marks[token & MARK_MASK] = 0;
  }

  private note(place: Place, term: number, similarity: number, isCompletion: boolean, found: Occurrence[]): void {
    const { position, field, isExtra, leadEnd } = place;
    if (this.terms[term].fields?.includes(field) ?? true)
      found.push({ position, term, similarity, field, isExtra, isInLead: position < leadEnd, isCompletion });
  }

  private link(): Link[] {
    const { scratch } = this;
    const { segment } = this.scope;
    const links: Link[] = [];
    this.links = links;
    if (scratch.firstLinks.length < FIRST_WORD + segment.wordCount)
      scratch.firstLinks = new Uint32Array(FIRST_WORD + segment.wordCount);
    for (const [term, { ordinals, similarities, first, end }] of this.placed.entries()) {
      if (first < end) this.completed.push(term);
      for (let at = 0; at < ordinals.length; at++) {
        const token = segment.tokenOf(ordinals[at]);
        scratch.marks[token & MARK_MASK] = 1;
        scratch.firstLinks[token] = links.push({
          token,
          term,
          similarity: similarities[at],
          next: scratch.firstLinks[token],
        });
      }
    }
    return links;
  }
}
