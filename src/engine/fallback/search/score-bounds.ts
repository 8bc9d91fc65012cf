// Each document has a bound, and the tag of the last pass that added to it. A pass reads one term in one field. Tags only
// rise, so a bound from an earlier segment or query is known by its tag, and none has to be cleared. The tag also tells a
// document that has this term already from one that has the term before, and so may hold the pair.
import type { Steps } from '../../../scheduling/pacing.js';
import { hasBit, setBit } from '../../bitmap.js';
import { FULL_SIMILARITY, SEGMENT_CAPACITY } from '../../format.js';
import type { TextQuery } from '../../query.js';
import { saturate } from '../../scoring.js';
import { decoded, type Postings } from '../segment/postings.js';
import type { PlacedTerm } from './placed-terms.js';
import type { Reading } from './reading-order.js';
import { MARGIN, type SegmentScope } from './scope.js';
import { POSTINGS_PER_STEP, type Scratch } from './scratch.js';

/** What it costs to open the postings of a word. */
const WORD_COST = 32;
/** Covers the rounding of each sum, however small the step is beside the bound. */
const ROUNDING = 1 + 2 ** -22;
/** It notes a document, and adds next to nothing. */
const LEAST_STEP = 1e-30;

/** A searched field that a segment has. */
export interface FieldHere {
  readonly field: number;
  readonly weight: number;
  readonly scales: Float32Array;
}

/** What one group of a posting list adds, before the documents' scales. */
class Pass {
  /** For a document that has this pass's tag, one that has a tag from `pairing` on, and any other. */
  again = 0.5;
  paired = 0.5;
  fresh = 0.5;

  constructor(
    readonly scales: Float32Array,
    readonly own: number,
    readonly pairing: number,
  ) {}
}

/** Adds up, from the postings alone, a number that each document's score by words cannot exceed. */
export class ScoreBounds {
  /** How many documents `scratch.noted` lists. */
  notedCount = 0;
  private readonly essential: number;
  private readonly oldest: number;
  private least = LEAST_STEP / 1000;
  private mostPerGroup = SEGMENT_CAPACITY;
  /** A sample reads no further word of a term once this many documents are noted. */
  private enough = 0;
  /** How many readings have been made, and have left their tags. */
  private readCount: number;
  private work = 0;

  constructor(
    private readonly scope: SegmentScope,
    private readonly query: TextQuery,
    private readonly placed: readonly PlacedTerm[],
    private readonly fields: readonly FieldHere[],
    private readonly readings: readonly Reading[],
    private readonly scratch: Scratch,
  ) {
    this.essential = this.readCount = readings.filter(({ isDeferred }) => !isDeferred).length;
    this.oldest = scratch.startTags(readings.length * fields.length + 1);
  }

  /** From the terms that have been read. */
  boundOf(document: number): number {
    return this.scratch.cells[document] >= this.oldest ? this.scratch.values[document] : 0;
  }

  /**
   * Reads the essential terms, and notes the documents to which they could add `least`. Some numbers may be damaged. With
   * `mostPerGroup` it reads a sample, whose sums are no bounds.
   */
  *readEssential(least: number, mostPerGroup = SEGMENT_CAPACITY): Steps<void> {
    this.least = Math.max(this.least, Math.fround(least / MARGIN));
    this.mostPerGroup = mostPerGroup;
    for (let field = 0; field < this.fields.length; field++)
      for (let reading = 0; reading < this.essential; reading++) yield* this.readPass(reading, field, undefined);
  }

  /** Reads a deferred term, for some documents only. They must come in the order of the readings. */
  *readDeferred(reading: number, documents: readonly number[]): Steps<void> {
    const kept = this.scratch.kept.fill(0);
    for (const document of documents) setBit(kept, document);
    for (let field = 0; field < this.fields.length; field++) yield* this.readPass(reading, field, documents);
    if (this.readCount === reading) this.readCount++;
  }

  /** The essential terms are read a field at a time, and each deferred one in all the fields. */
  private tagOf(reading: number, field: number): number {
    return (
      this.oldest + (reading < this.essential ? field * this.essential + reading : reading * this.fields.length + field)
    );
  }

  private *readPass(at: number, fieldAt: number, among: readonly number[] | undefined): Steps<void> {
    const reading = this.readings[at];
    const field = this.fields[fieldAt];
    const { matched, fields } = this.query.terms[reading.term];
    if (fields && !fields.includes(field.field)) return;
    const { ordinals, similarities, first, end, completesEverywhere } = this.placed[reading.term];
    const own = this.tagOf(at, fieldAt);
    // Any document may have a partner that was never read.
    const mayAllPair = reading.partner === at || this.readCount < at;
    const pass = new Pass(field.scales, own, mayAllPair ? 0 : this.tagOf(Math.min(reading.partner, at), fieldAt));
    const completion = first < end ? (matched.completions?.similarity ?? 0) : 0;
    this.enough =
      this.notedCount + (this.mostPerGroup < SEGMENT_CAPACITY ? this.mostPerGroup / 2 : SEGMENT_CAPACITY + 1);
    let word = 0;
    for (; word < ordinals.length && similarities[word] > completion; word++)
      if (this.readWord(ordinals[word], similarities[word], false, reading, field, pass, among)) yield;
    if (completesEverywhere) {
      this.setSteps(pass, reading, field, completion, 0, true);
      const count = among?.length ?? this.scope.segment.documentCount;
      for (let which = 0; which < count; which++) decoded[which] = among ? among[which] : which;
      this.step(pass, count);
    } else {
      for (let ordinal = first; ordinal < end; ordinal++)
        if (this.readWord(ordinal, completion, true, reading, field, pass, among)) yield;
    }
    // Spelling words come last, and only ever lower a score.
    for (; word < ordinals.length && similarities[word] > 0; word++)
      if (this.readWord(ordinals[word], similarities[word], false, reading, field, pass, among)) yield;
  }

  /** Tells whether it is time for a chance to pause. */
  private readWord(
    ordinal: number,
    similarity: number,
    isCompletion: boolean,
    reading: Reading,
    field: FieldHere,
    pass: Pass,
    among: readonly number[] | undefined,
  ): boolean {
    if (this.notedCount >= this.enough) return false;
    const { segment, countCode } = this.scope;
    for (const group = segment.wordPostings(ordinal); group.next() && group.field <= field.field; ) {
      if (group.field !== field.field) continue;
      this.setSteps(
        pass,
        reading,
        field,
        similarity,
        isCompletion ? 0 : countCode.countOf(group.count),
        countCode.isInLead(group.count),
      );
      this.step(pass, among ? this.decodeAmong(group, among) : group.decode(this.mostPerGroup));
      this.work += group.size;
    }
    this.work += WORD_COST;
    if (this.work < POSTINGS_PER_STEP) return false;
    this.work = 0;
    return true;
  }

  private decodeAmong(group: Postings, among: readonly number[]): number {
    if (group.isDense) return group.decodeAmong(among);
    const { kept } = this.scratch;
    let count = 0;
    for (let at = 0, size = group.decode(); at < size; at++)
      if (hasBit(kept, decoded[at])) decoded[count++] = decoded[at];
    return count;
  }

  /** A count of 0 stands for completions, which count once however many there are. */
  private setSteps(
    pass: Pass,
    reading: Reading,
    field: FieldHere,
    wholeSimilarity: number,
    count: number,
    isInLead: boolean,
  ): void {
    const { weight, exactWeight, leadWeight, prefersExact } = this.query.terms[reading.term];
    const { saturation } = this.query;
    const similarity = wholeSimilarity / FULL_SIMILARITY;
    const share =
      similarity < 1 && prefersExact ? (similarity * this.scope.fields.lightest) / field.weight : similarity;
    const bonus =
      (similarity === 1 ? exactWeight * saturate(count, saturation) : 0) + (isInLead ? leadWeight * share : 0);
    const fresh = weight * saturate(share * Math.max(count, 1), saturation) + bonus;
    // A more similar word came first, so this one starts some way up the saturation curve.
    const rise = saturate(share * (count + 1), saturation) - saturate(share, saturation);
    // A term that earns nothing alone must still lead to the documents where a deferred one may complete its phrase.
    const least = this.essential < this.readings.length ? LEAST_STEP : 0;
    const scale = field.weight * MARGIN;
    pass.fresh = fresh * scale + least;
    pass.paired = (fresh + reading.pairs * similarity + reading.phrases) * scale + least;
    pass.again = (weight * rise + bonus) * scale;
  }

  /** For the first of `decoded`. */
  private step({ scales, own, pairing, again, paired, fresh }: Pass, count: number): void {
    const { values, cells, noted } = this.scratch;
    const { oldest, least } = this;
    let { notedCount } = this;
    for (let at = 0; at < count; at++) {
      const document = decoded[at];
      // A damaged list may hold any number.
      if (document >= scales.length) continue;
      const tag = cells[document];
      const before = tag >= oldest ? values[document] : 0;
      const after = Math.fround(
        (before + (tag === own ? again : tag >= pairing ? paired : fresh) * scales[document]) * ROUNDING,
      );
      values[document] = after;
      cells[document] = own;
      if (after >= least && before < least) noted[notedCount++] = document;
    }
    this.notedCount = notedCount;
  }
}
