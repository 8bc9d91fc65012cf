import type { RecordPlaces } from '../../engine/document-codec.js';
import { corrupt } from '../../errors.js';
import { NONE } from '../../platform/none.js';
import { pushAll } from '../../platform/push-all.js';
import type { Steps } from '../../scheduling/pacing.js';
import { SharedSteps } from '../../scheduling/steps.js';
import type { Filterable, Id } from '../../schema/settings.js';
import type { Values } from '../../schema/values.js';
import { writeColumn } from '../values/column-writer.js';
import { DocValues } from '../values/doc-values.js';
import { hashId, type IdSource } from './id-table.js';
import { LooseDocuments } from './loose-documents.js';
import type { PackedDocuments } from './packed-documents.js';

/** What a segment keeps of its documents besides their words. */
export interface Records extends IdSource {
  /** The compressed runs that hold its first stored documents, or all of them. */
  readonly packed: PackedDocuments | undefined;
  places(): RecordPlaces;
  /** The document as `stored-form.ts` writes it, if the index stores documents. */
  stored(document: number): string | undefined;
  /** The same, but a large document is read off the event loop. */
  storedSoon(document: number): string | undefined | Promise<string>;
  /** `field` is a position in the settings' filterable fields. It takes steps where the column must be made first. */
  values(field: number): Steps<DocValues>;
  /** By document. Ask only if they have gaps. */
  readonly writeNumbers: ArrayLike<number>;
}

/** For reading most documents: by filterable field, a function that gives a document's values. */
export function* valueReaders(records: Records, fields: number): Steps<((document: number) => Values)[]> {
  const readers = [];
  for (let field = 0; field < fields; field++) readers.push(yield* (yield* records.values(field)).reader());
  return readers;
}

/** Records that are being collected, or that have no file yet. */
export class MemoryRecords implements Records {
  readonly ids: Id[] = [];
  /** New documents have none until their segment joins an index. */
  readonly writeNumbers: number[] = [];
  packed: PackedDocuments | undefined;
  /** The runs of stored documents that wait to join those, or have only just done so. */
  packing: readonly LooseDocuments[] = NONE;
  /** The stored documents after those. */
  loose = new LooseDocuments();
  private readonly columns: SharedSteps<Uint8Array>[] = [];
  private readonly docValues: DocValues[] = [];
  private hashes: Int32Array | undefined;

  constructor(
    private readonly filterable: Filterable,
    /** By filterable field, and then by document. */
    readonly rawValues: Values[][] = filterable.map(() => []),
  ) {}

  places(): RecordPlaces {
    return { ids: undefined, runs: this.packed?.runs ?? [] };
  }

  id(document: number): Id {
    return this.ids[document];
  }

  idHashes(): Int32Array {
    if (this.hashes?.length !== this.ids.length) {
      this.hashes = new Int32Array(this.ids.length);
      for (let document = 0; document < this.ids.length; document++) this.hashes[document] = hashId(this.ids[document]);
    }
    return this.hashes;
  }

  stored(document: number): string | undefined {
    const { packed, packing, loose } = this;
    if (packed && document < packed.count) return packed.stored(document);
    return (packing.find(({ end }) => document < end) ?? loose).stored(document);
  }

  storedSoon(document: number): string | undefined | Promise<string> {
    return this.packed && document < this.packed.count ? this.packed.storedSoon(document) : this.stored(document);
  }

  /** About how much memory the stored documents take. */
  get storedBytes(): number {
    return (this.packed?.byteLength ?? 0) + this.loose.characters;
  }

  /** `copied` documents, which are packed already, come between those and the next. */
  takeLoose(copied = 0): LooseDocuments {
    const { loose } = this;
    this.loose = new LooseDocuments(loose.end + copied);
    return loose;
  }

  /** So that a fault fails a merge or a commit, and never outlasts the documents that it was made from. */
  requireAllStored(): void {
    const { packed, loose, ids } = this;
    if ((packed?.count ?? 0) !== loose.first || (loose.end > 0 && loose.end !== ids.length))
      throw corrupt('A new segment', 'it lacks some of its stored documents');
  }

  /** Adds the documents of some records that have none packed. */
  append({ ids, writeNumbers, rawValues, loose }: MemoryRecords): void {
    pushAll(this.ids, ids);
    pushAll(this.writeNumbers, writeNumbers);
    for (let field = 0; field < rawValues.length; field++) pushAll(this.rawValues[field], rawValues[field]);
    this.loose.append(loose);
  }

  /** Call only once every document is in. */
  column(field: number): Steps<Uint8Array> {
    this.columns[field] ??= new SharedSteps(() =>
      writeColumn(this.rawValues[field], this.filterable[field][1] === 'point'),
    );
    return this.columns[field].result();
  }

  *values(field: number): Steps<DocValues> {
    this.docValues[field] ??= DocValues.inMemory(yield* this.column(field), this.ids.length);
    return this.docValues[field];
  }
}
