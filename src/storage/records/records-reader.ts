import { utf8Text } from '../../platform/bytes.js';
import type { Steps } from '../../scheduling/pacing.js';
import { SharedSteps } from '../../scheduling/steps.js';
import type { Id } from '../../schema/settings.js';
import type { SegmentEntry } from '../commit/manifest.js';
import { DeflatedDocuments } from '../format-1/deflated-documents.js';
import { format1Parts } from '../format-1/records.js';
import type { DocValues } from '../values/doc-values.js';
import { type IdBlocks, readIds } from './id-blocks.js';
import type { Records } from './records.js';
import { readSections, type Section } from './sections.js';
import { readValueColumn } from './value-column.js';

/** Where the records of one file lie, in either format. */
export interface RecordParts {
  readonly idHashes: Section;
  readonly ids: IdBlocks;
  values(field: number): Steps<DocValues>;
  /** Undefined if the index stores no documents. */
  readonly documents: DeflatedDocuments | undefined;
}

function partsOf(file: Section, { documents, tableOffset }: SegmentEntry): RecordParts {
  const section = readSections(file, tableOffset);
  const { offsets, starts } = JSON.parse(utf8Text(section('documentBlocks').read()));
  return {
    idHashes: section('idHashes'),
    ids: readIds(section('ids'), documents),
    values: (field) => readValueColumn(section(`values.${field}`), documents),
    documents: starts.length === 0 ? undefined : new DeflatedDocuments(section('documents'), offsets, starts),
  };
}

/** The records of a segment file. Each part is read when it is first needed. */
export class FileRecords implements Records {
  private cachedParts: RecordParts | undefined;
  private hashes: Int32Array | undefined;
  private readonly docValues: SharedSteps<DocValues>[] = [];

  constructor(
    private readonly file: Section,
    private readonly entry: SegmentEntry,
  ) {}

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
    this.docValues[field] ??= new SharedSteps(() => this.parts.values(field));
    return this.docValues[field].result();
  }

  release(): void {
    this.cachedParts?.ids.release();
    this.cachedParts?.documents?.release();
  }

  private get parts(): RecordParts {
    const { file, entry } = this;
    this.cachedParts ??= file.decode(() => (entry.format === undefined ? format1Parts : partsOf)(file, entry));
    return this.cachedParts;
  }
}
