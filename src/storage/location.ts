// Reads what a live document was indexed with, wherever it is.
import type { BatchOutline } from '../analysis/text-batch.js';
import type { Steps } from '../scheduling/pacing.js';
import type { Values } from '../schema/values.js';
import { MemoryRecords, type Records } from './records/records.js';
import type { Segment } from './segment.js';
import { isFilled, vectorReader } from './segment-sections.js';

/** It holds until the next pause, or for as long as the caller holds its segment. */
export interface Location {
  readonly records: Records;
  readonly document: number;
  /** Undefined for the open segment. */
  readonly segment: Segment | undefined;
  /** It is there while the segment is open, or is being built. */
  readonly outline: BatchOutline | undefined;
}

export function vectorAt({ outline, segment, document }: Location): Uint8Array | undefined {
  return outline ? outline.vectors[document] : vectorReader(segment as Segment)(document);
}

/** Whether it has text in a searched field. */
export function hasWordsAt({ outline, segment, document }: Location, field: number): boolean {
  if (!outline) return isFilled(segment as Segment, document, field);
  return fieldsIn(outline, document).includes(field);
}

export const fieldsIn = ({ fields, ends }: BatchOutline, document: number): number[] =>
  fields.slice(ends[document - 1] ?? 0, ends[document]);

/** In some filterable fields. */
export function* docValuesAt({ records, document }: Location, fields: readonly number[]): Steps<Values[]> {
  if (records instanceof MemoryRecords) return fields.map((field) => records.rawValues[field][document]);
  const values: Values[] = [];
  for (const field of fields) values.push((yield* records.values(field)).valuesOf(document));
  return values;
}
