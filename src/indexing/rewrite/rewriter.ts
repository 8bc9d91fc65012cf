import { emptyBitmap, setBit } from '../../engine/bitmap.js';
import type { Engine } from '../../engine/engine.js';
import { SEGMENT_CAPACITY } from '../../engine/format.js';
import { utf8Length } from '../../platform/bytes.js';
import { mustPause, pause } from '../../scheduling/pacing.js';
import { withId } from '../../schema/partial-documents.js';
import { haveSameColumns, positionIn, rulesOf, type Schema, type Settings } from '../../schema/settings.js';
import { fromStoredForm } from '../../schema/stored-form.js';
import { namedFields } from '../../schema/vacant-fields.js';
import { charactersOf } from '../../schema/values.js';
import type { SegmentFiles } from '../../storage/commit/segment-files.js';
import { PendingDocuments } from '../../storage/pending-documents.js';
import { MAX_CHARACTERS, type Segment, viewOf } from '../../storage/segment.js';
import type { Snapshot } from '../../storage/snapshot.js';
import { type StoredDocument, storedDocuments } from '../../storage/stored-documents.js';
import { BulkLoader } from '../bulk-loader.js';
import { DocumentReader } from '../document-reader.js';
import { mergeSegments } from '../merge-segments.js';
import type { LoadRequest } from '../requests.js';
import { requireNoLoss, requireNoValue, requireStoredPaths } from './stored-text.js';

const DOCUMENTS_PER_REPORT = 4096;

/** What an index is to become. */
export interface Target extends Schema {
  readonly engine: Engine;
  /** Whether the words stay as they are. If not, the stored text is split anew. */
  readonly keepsWords: boolean;
}

/**
 * Writes the documents of an index again, for other settings. It copies what it can, and takes the rest from the stored
 * documents. The new segments are its own until `release`.
 */
export class Rewriter {
  private readonly progress = { documents: 0, bytes: 0 };
  private readonly made: Segment[] = [];
  /** For each of the target's filterable fields, its position among the old ones, or -1 if it is new. */
  private readonly oldPositions: number[];
  /** Those of the target, less all that is copied. */
  private readonly toRead: Settings;
  private readonly reader: DocumentReader;

  constructor(
    old: Settings,
    private readonly target: Target,
    private readonly files: SegmentFiles | undefined,
    private readonly request: LoadRequest,
  ) {
    const { settings, fields, keepsWords } = target;
    this.oldPositions = settings.filterable.map((field) => positionIn(old.filterable, field));
    const filterable = settings.filterable.filter((_, at) => this.oldPositions[at] < 0);
    this.toRead = { ...settings, ...(keepsWords && { fields: [] }), filterable, store: false, vectors: undefined };
    this.reader = new DocumentReader(this.toRead, keepsWords ? [] : [...fields]);
  }

  /** The segments that hold the live documents of the views at these positions, in order. */
  async rewrite(source: Snapshot, positions: readonly number[]): Promise<Segment[]> {
    if (positions.length === 0) return [];
    const { keepsWords, fields } = this.target;
    requireStoredPaths(source.settings, [
      ...(keepsWords ? [] : namedFields(fields)),
      ...this.toRead.filterable.map(([path]) => path),
    ]);
    const first = this.made.length;
    if (keepsWords) for (const position of positions) await this.refill(source, position);
    else await this.rebuild(source, positions);
    this.report();
    return this.made.slice(first);
  }

  release(): void {
    for (const segment of this.made) segment.release();
  }

  /** The same words and stored documents, with other value columns. Long new values can make several segments of one. */
  private async refill(source: Snapshot, position: number): Promise<void> {
    const { segment } = source.views[position];
    const { engine, settings } = this.target;
    let [values, taken] = [new PendingDocuments(settings.filterable), emptyBitmap(segment.count)];
    if (haveSameColumns(settings, source.settings)) {
      await this.keep(await mergeSegments(this.target, [source.views[position]], engine.threads));
      this.progress.documents += source.views[position].liveCount;
      return this.request.signal?.throwIfAborted();
    }
    const endSegment = async (): Promise<void> => {
      const view = viewOf(segment, taken);
      if (view.liveCount === 0) return;
      await this.keep(await mergeSegments(this.target, [view], engine.threads, values));
      [values, taken] = [new PendingDocuments(settings.filterable), emptyBitmap(segment.count)];
    };
    for await (const document of storedDocuments(source, position)) {
      this.copyValues(source, document, this.read(document), values);
      // A merge adds these to the segment's own, which has the old values already.
      for (const old of document.values) values.characters -= charactersOf(old);
      for (const column of values.records.rawValues) values.characters += charactersOf(column.at(-1));
      setBit(taken, document.address % SEGMENT_CAPACITY);
      if (values.characters >= MAX_CHARACTERS) await endSegment();
      if (this.countDocument()) await pause();
    }
    await endSegment();
  }

  private async keep(segment: Segment): Promise<void> {
    this.made.push(segment);
    await this.files?.spill(segment);
  }

  private async rebuild(source: Snapshot, positions: readonly number[]): Promise<void> {
    const { engine, settings, fields } = this.target;
    const loader = new BulkLoader(engine, this.files?.withEngine(engine), settings.filterable, this.request);
    const newNumbers = source.fields.map((path) => fields.indexOf(path));
    try {
      for (const position of positions) {
        for await (const document of storedDocuments(source, position)) {
          this.copyDocument(source, newNumbers, document, loader.pending);
          if (loader.isFull) await loader.flush();
          if (this.countDocument()) await pause();
        }
      }
      for (const segment of await loader.finish()) this.made.push(segment.hold());
    } finally {
      await loader.release();
    }
  }

  /** What is not copied: the text, unless the words stay, and the values of new filterable fields. */
  private read({ id, form }: StoredDocument): PendingDocuments {
    const stored = withId(form === undefined ? {} : fromStoredForm(form), this.toRead.idField, id);
    return this.reader.readAside(stored, 0, 'stored document');
  }

  private copyValues(source: Snapshot, document: StoredDocument, read: PendingDocuments, to: PendingDocuments): void {
    let fresh = 0;
    for (const [field, old] of this.oldPositions.entries()) {
      const values = old < 0 ? read.records.rawValues[fresh++][0] : document.values[old];
      if (values === undefined && old < 0) requireNoValue(source, document, this.target.settings.filterable[field][0]);
      to.records.rawValues[field].push(values);
    }
  }

  /** `newNumbers` has, for each old field, its number in the target, or -1 if that does not search it. */
  private copyDocument(
    source: Snapshot,
    newNumbers: readonly number[],
    document: StoredDocument,
    to: PendingDocuments,
  ): void {
    const { id, form, values, vector, filledFields } = document;
    const { batch, records } = to;
    const read = this.read(document);
    let isSameText = true;
    for (const field of filledFields) {
      const path = source.fields[field];
      isSameText &&= rulesOf(source.settings, path)?.html === rulesOf(this.target.settings, path)?.html;
      if (newNumbers[field] < 0) isSameText = false;
      else if (!read.batch.fields.includes(newNumbers[field])) requireNoLoss(source, document, field);
    }
    for (const [at, text] of read.batch.texts.entries()) {
      const field = read.batch.fields[at];
      // A value such as a URL object became a string only when it was stored, and its field was never searched.
      if (field >= this.target.fields.length) continue;
      isSameText &&= newNumbers.includes(field);
      batch.texts.push(text);
      batch.fields.push(field);
      this.progress.bytes += utf8Length(text);
    }
    if (vector && isSameText && !this.target.engine.model) batch.vectors[batch.ends.length] = vector;
    batch.ends.push(batch.texts.length);
    records.ids.push(id);
    records.writeNumbers.push(document.writeNumber);
    if (form !== undefined) records.loose.add(form);
    this.copyValues(source, document, read, to);
    to.characters += read.characters + values.join('').length + (vector?.length ?? 0) / 4;
  }

  /** Tells whether to pause. */
  private countDocument(): boolean {
    if (++this.progress.documents % DOCUMENTS_PER_REPORT === 0) this.report();
    this.request.signal?.throwIfAborted();
    return mustPause();
  }

  private report(): void {
    this.request.onProgress?.({ ...this.progress });
  }
}
