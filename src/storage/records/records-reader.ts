import type { DocumentCodec, RecordPlaces } from '../../engine/document-codec.js';
import { Cache } from '../../scheduling/cache.js';
import type { Steps } from '../../scheduling/pacing.js';
import { SharedSteps } from '../../scheduling/steps.js';
import type { Filterable, Id } from '../../schema/settings.js';
import type { SegmentEntry } from '../commit/manifest.js';
import { inWholeMilliseconds } from '../format-1/fractional-dates.js';
import { format1Parts } from '../format-1/records.js';
import type { DocValues } from '../values/doc-values.js';
import { readDocuments } from './document-sections.js';
import { type IdBlocks, readIds } from './id-blocks.js';
import { PackedDocuments } from './packed-documents.js';
import type { Records } from './records.js';
import { readSections, type Section } from './sections.js';
import { readValueColumn } from './value-column.js';
import { readWriteNumbers } from './write-numbers.js';

/** Where the records of one file lie, in any format. */
export interface RecordParts {
  readonly idHashes: Section;
  readonly ids: IdBlocks;
  values(field: number): Steps<DocValues>;
  writeNumbers?(): Float64Array;
  /** Undefined if the index stores no documents. */
  readonly documents: Pick<Records, 'stored' | 'storedSoon'> | undefined;
}

function partsOf(
  file: Section,
  { documents, tableOffset }: SegmentEntry,
  codec: DocumentCodec,
  cache: Cache<number>,
): RecordParts {
  const section = readSections(file, tableOffset);
  return {
    idHashes: section('idHashes'),
    ids: readIds(section('ids'), documents),
    values: (field) => readValueColumn(section(`values.${field}`), documents),
    writeNumbers: () => readWriteNumbers(section('writeNumbers'), documents),
    documents: readDocuments(section, documents, codec, cache),
  };
}

/** The records of a segment file. Each part is read when it is first needed. */
export class FileRecords implements Records {
  private cachedParts: RecordParts | undefined;
  private readonly cache = new Cache<number>();
  private hashes: Int32Array | undefined;
  private numbers: Float64Array | undefined;
  private readonly docValues: SharedSteps<DocValues>[] = [];

  constructor(
    private readonly file: Section,
    private readonly entry: SegmentEntry,
    private readonly codec: DocumentCodec,
    /** Its fields, if an earlier release may have written it. */
    private readonly filterable: Filterable | undefined,
  ) {}

  get packed(): PackedDocuments | undefined {
    const { documents } = this.parts;
    return documents instanceof PackedDocuments ? documents : undefined;
  }

  get writeNumbers(): Float64Array {
    this.numbers ??= this.parts.writeNumbers?.();
    if (!this.numbers) throw this.file.unreadable();
    return this.numbers;
  }

  places(): RecordPlaces {
    return { ids: this.entry.format === undefined ? undefined : this.parts.ids.section, runs: this.packed?.runs ?? [] };
  }

  id(document: number): Id {
    return this.parts.ids.id(document);
  }

  idHashes(): Int32Array {
    this.hashes ??= new Int32Array(this.parts.idHashes.readIntegers(0, this.entry.documents).buffer);
    return this.hashes;
  }

  stored(document: number): string | undefined {
    return this.parts.documents?.stored(document);
  }

  storedSoon(document: number): string | undefined | Promise<string> {
    return this.parts.documents?.storedSoon(document);
  }

  values(field: number): Steps<DocValues> {
    this.docValues[field] ??= new SharedSteps(() => this.readValues(field));
    return this.docValues[field].result();
  }

  release(): void {
    this.cachedParts?.ids.release();
    this.cache.close();
  }

  private *readValues(field: number): Steps<DocValues> {
    const column = yield* this.parts.values(field);
    return this.filterable?.[field][1] === 'date' ? yield* inWholeMilliseconds(column) : column;
  }

  private get parts(): RecordParts {
    const { file, entry, codec, cache } = this;
    this.cachedParts ??= file.decode(() =>
      entry.format === undefined ? format1Parts(file, entry, cache) : partsOf(file, entry, codec, cache),
    );
    return this.cachedParts;
  }
}
