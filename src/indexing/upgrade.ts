// Brings an index to the newest format and, where it stores its text, to the newest analyser.
import { NEWEST_ANALYSER } from '../analysis/analyser.js';
import { createEngine, type EngineOptions } from '../engine/selection.js';
import { utf8Length } from '../platform/bytes.js';
import { mustPause, pause } from '../scheduling/pacing.js';
import { isStored, withId } from '../schema/partial-documents.js';
import type { Settings } from '../schema/settings.js';
import { fromStoredForm } from '../schema/stored-form.js';
import { describe } from '../schema/values.js';
import type { Committer } from '../storage/commit/committer.js';
import { NEWEST_FORMAT } from '../storage/commit/manifest.js';
import type { SegmentFiles } from '../storage/commit/segment-files.js';
import type { IndexState } from '../storage/index-state.js';
import { PendingDocuments } from '../storage/pending-documents.js';
import { countLive, type Segment, type SegmentView, viewOf } from '../storage/segment.js';
import { Snapshot } from '../storage/snapshot.js';
import { type StoredDocument, storedDocuments } from '../storage/stored-documents.js';
import { BulkLoader } from './bulk-loader.js';
import type { FeedOptions } from './document-feed.js';
import { DocumentReader } from './document-reader.js';
import { mergeSegments } from './merge-segments.js';
import type { Merger } from './merger.js';

export interface UpgradeRequest extends FeedOptions {
  readonly engine: EngineOptions;
}

export interface UpgradeResult {
  readonly analyser: number;
  readonly reason?: string;
}

interface WriterParts {
  readonly state: IndexState;
  readonly files: SegmentFiles | undefined;
  readonly committer: Committer;
  readonly merger: Merger;
}

/** Says which searched text the index does not hold. */
class TextNotStored extends Error {}

/** JSON has no such numbers, so a searched field that held one is stored as null. Nothing of worth is lost with it. */
const NON_FINITE = 'NaN Infinity';

function requireStoredFields({ settings, fields, size }: Snapshot): void {
  const unstored = fields.filter((path) => path !== settings.idField && !isStored(settings, path));
  if (size > 0 && unstored.length > 0) throw new TextNotStored(unstored.map((path) => describe(path)).join(', '));
}

/** A document's JSON may lack text that was searched, such as that of a getter. */
function requireStoredText(source: Snapshot, document: StoredDocument, storedFields: readonly number[]): void {
  for (const field of document.filledFields) {
    if (storedFields.includes(field)) continue;
    const words = source.searcher.wordsAt(document.address, [{ field, weight: 1 }]);
    const worthless = source.analyser.wordsOf(NON_FINITE).map(({ text }) => text);
    if (words.every((word) => worthless.includes(word))) continue;
    throw new TextNotStored(`${describe(source.fields[field])} of the document ${describe(document.id)}`);
  }
}

/** Takes the text from the stored form and copies the rest. Returns the bytes of that text. */
function copyDocument(
  source: Snapshot,
  document: StoredDocument,
  reader: DocumentReader,
  to: PendingDocuments,
): number {
  const { id, form, values, vector } = document;
  const read = new PendingDocuments(0);
  reader.read(withId(form === undefined ? {} : fromStoredForm(form), source.settings.idField, id), to.count, read);
  requireStoredText(source, document, read.batch.fields);

  const { batch, records } = to;
  let bytes = 0;
  for (const [at, text] of read.batch.texts.entries()) {
    // A value such as a URL object became a string only when it was stored, and its field was never searched.
    if (read.batch.fields[at] >= source.fields.length) continue;
    batch.texts.push(text);
    batch.fields.push(read.batch.fields[at]);
    bytes += utf8Length(text);
  }
  reader.keepFields(source.fields.length);
  batch.ends.push(batch.texts.length);
  if (vector) batch.vectors.push(vector);
  records.ids.push(id);
  if (form !== undefined) records.loose.add(form);
  for (const [field, value] of values.entries()) records.rawValues[field].push(value);
  to.characters += read.characters + values.join('').length + (vector?.length ?? 0) / 4;
  return bytes;
}

/** The same documents, split by the newest analyser, in segments and an engine of their own. */
async function rebuild(source: Snapshot, files: SegmentFiles | undefined, request: UpgradeRequest): Promise<Snapshot> {
  requireStoredFields(source);
  const settings = { ...source.settings, profile: { ...source.settings.profile, analyser: NEWEST_ANALYSER } };
  const engine = createEngine(request.engine, settings.profile);
  const textOnly = { ...settings, filterable: [], store: false, vectors: undefined };
  const reader = new DocumentReader(textOnly, [...source.fields]);
  const loader = new BulkLoader(engine, files?.withEngine(engine), settings.filterable.length, undefined);
  const progress = { documents: 0, bytes: 0 };
  try {
    for await (const document of storedDocuments(source)) {
      request.signal?.throwIfAborted();
      progress.bytes += copyDocument(source, document, reader, loader.pending);
      progress.documents++;
      if (loader.isFull) {
        request.onProgress?.({ ...progress });
        await loader.flush();
      }
      if (mustPause()) await pause();
    }
    request.onProgress?.(progress);
    const views = (await loader.finish()).map((segment) => viewOf(segment));
    return new Snapshot(engine, settings, source.fields, views);
  } finally {
    await loader.release();
  }
}

/** The same documents and words, with each segment of format 1 written anew. */
async function convert(source: Snapshot, files: SegmentFiles | undefined, request: UpgradeRequest): Promise<Snapshot> {
  const converted: Segment[] = [];
  const views: SegmentView[] = [];
  try {
    for (const view of source.views) {
      request.signal?.throwIfAborted();
      if (view.segment.isFormat1) {
        const segment = await mergeSegments(source, [view], source.engine.threads);
        converted.push(segment);
        await files?.save(segment);
        views.push(viewOf(segment));
        request.onProgress?.({ documents: countLive(views), bytes: 0 });
      } else views.push(view);
    }
    return new Snapshot(source.engine, source.settings, source.fields, views);
  } finally {
    for (const segment of converted) segment.release();
  }
}

function hasOldWords({ profile, vectors }: Settings): boolean {
  const splitsText = profile.name === 'text' && (!vectors || vectors.embedder !== undefined);
  return splitsText && profile.analyser !== NEWEST_ANALYSER;
}

/** What the index is to become. The caller must release it. */
async function upgraded(
  { state, files, merger }: WriterParts,
  request: UpgradeRequest,
): Promise<{ next: Snapshot; reason?: string }> {
  await merger.settle();
  const source = state.snapshot();
  merger.noteChanges();
  try {
    return { next: await (hasOldWords(source.settings) ? rebuild : convert)(source, files, request) };
  } catch (error) {
    if (!(error instanceof TextNotStored)) throw error;
    return {
      next: await convert(source, files, request),
      reason: `The words stay at analyser ${source.analyser.version}, since searched text is not stored: ${error.message}. For analyser ${NEWEST_ANALYSER}, add the original documents to a new index`,
    };
  } finally {
    source.release();
  }
}

/** Call in the writer's turn. `ignoreAbort` is called once the upgrade can no longer be taken back. */
export async function upgrade(
  writer: WriterParts,
  request: UpgradeRequest,
  ignoreAbort: () => void,
): Promise<UpgradeResult> {
  const { state, committer, merger } = writer;
  const lastChance = (): void => {
    request.signal?.throwIfAborted();
    ignoreAbort();
  };
  request.signal?.throwIfAborted();
  const hasOldFiles = state.format !== NEWEST_FORMAT || state.views.some(({ segment }) => segment.isFormat1);
  if (!hasOldFiles && !hasOldWords(state.settings)) {
    lastChance();
    await committer.commit();
    return { analyser: state.settings.profile.analyser ?? 1 };
  }

  const { next, reason } = await upgraded(writer, request);
  try {
    // A merge of the old segments must not end among the new.
    await merger.settle();
    await committer.commitInstead(next, lastChance);
    return { analyser: next.analyser.version, ...(reason !== undefined && { reason }) };
  } finally {
    next.release();
  }
}
