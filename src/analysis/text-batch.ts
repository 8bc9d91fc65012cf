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
