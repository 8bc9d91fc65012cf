import { pushAll } from '../platform/push-all.js';

/** The strings of some documents. Within a document, the strings of one field are adjacent. */
export interface TextBatch {
  readonly texts: string[];
  /** The field number of each text. */
  readonly fields: number[];
  /** For each document, the position after its last text. */
  readonly ends: number[];
  /** A row for each document, or none. Until an embedder has filled the batch in, some may be missing. */
  vectors: Uint8Array[];
}

export function emptyBatch(): TextBatch {
  return { texts: [], fields: [], ends: [], vectors: [] };
}

/** Which fields each document has text in, and its vector. */
export type BatchOutline = Omit<TextBatch, 'texts'>;

export function appendOutline(to: BatchOutline, { fields, ends, vectors }: BatchOutline): void {
  for (let at = 0; at < ends.length; at++) to.ends.push(to.fields.length + ends[at]);
  pushAll(to.fields, fields);
  pushAll(to.vectors, vectors);
}
