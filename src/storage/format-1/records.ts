// Reads the records of a format 1 segment: numbered blocks, and then a table. Nothing writes them any more.
import { utf8Text } from '../../platform/bytes.js';
import { inflateSync } from '../../platform/compression.js';
import type { Cache } from '../../scheduling/cache.js';
import type { Steps } from '../../scheduling/pacing.js';
import type { SegmentEntry } from '../commit/manifest.js';
import { IdBlocks } from '../records/id-blocks.js';
import type { RecordParts } from '../records/records-reader.js';
import type { Section } from '../records/sections.js';
import { writeNumberedColumn } from '../values/column-writer.js';
import { DocValues } from '../values/doc-values.js';
import { DeflatedDocuments } from './deflated-documents.js';

const IDS_PER_BLOCK = 256;
const BLOCKS_PER_FIELD = 3;

/** The blocks are the id hashes, the ids, three for each filterable field, and the stored documents. */
interface Table {
  /** Where each block starts, and then where the last one ends. */
  readonly offsets: number[];
  /** The first document of each block of stored documents. */
  readonly storedStarts: number[];
}

export function format1Parts(
  file: Section,
  { documents, tableOffset }: SegmentEntry,
  cache: Cache<number>,
): RecordParts {
  const { offsets, storedStarts }: Table = JSON.parse(utf8Text(file.read(tableOffset)));
  const block = (at: number): Section => file.part(offsets[at], offsets[at + 1] - offsets[at]);
  const inflated = (at: number): Uint8Array => inflateSync(block(at).read());
  const integers = (at: number): Uint32Array => new Uint32Array(new Uint8Array(inflated(at)).buffer);
  const firstValues = 1 + Math.ceil(documents / IDS_PER_BLOCK);

  /** Makes a value column in memory, so that the rest of the code knows one form alone. */
  function* values(field: number): Steps<DocValues> {
    const first = firstValues + BLOCKS_PER_FIELD * field;
    const dictionary = file.decode(() => JSON.parse(utf8Text(inflated(first))));
    yield;
    const [counts, ordinals] = file.decode(() => [integers(first + 1), integers(first + 2)]);
    const starts = new Uint32Array(documents + 1);
    for (let document = 0; document < documents; document++) starts[document + 1] = starts[document] + counts[document];
    if (!Array.isArray(dictionary) || starts[documents] !== ordinals.length) throw file.unreadable();
    return DocValues.inMemory(yield* writeNumberedColumn(dictionary, starts, ordinals), documents);
  }

  return {
    idHashes: block(0),
    ids: new IdBlocks(file, offsets.slice(1, firstValues + 1), IDS_PER_BLOCK),
    values,
    documents:
      storedStarts.length === 0
        ? undefined
        : new DeflatedDocuments(file, offsets.slice(-storedStarts.length - 1), storedStarts, cache),
  };
}
