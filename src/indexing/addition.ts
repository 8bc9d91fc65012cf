// One `add`, in the writer's turn: into the open segment if it is small, and otherwise as segments of its own.
import { bothFilters } from '../query/parse/where.js';
import { runEagerly, runPaced, type Steps } from '../scheduling/pacing.js';
import type { SegmentFiles } from '../storage/commit/segment-files.js';
import { type IndexState, idsOf } from '../storage/index-state.js';
import { PendingDocuments } from '../storage/pending-documents.js';
import { countLive, type Segment, type SegmentView } from '../storage/segment.js';
import { BATCH_DOCUMENTS, BATCH_LENGTH, FEW_CHARACTERS, FEW_DOCUMENTS } from '../storage/segment-draft.js';
import {
  type Arrivals,
  type Boundary,
  outsideTest,
  type Refuse,
  requireBatchesInside,
  requireInside,
} from './boundary.js';
import { type Amount, BulkLoader, NO_DOCUMENTS } from './bulk-loader.js';
import { DocumentFeed, type Documents } from './document-feed.js';
import type { DocumentReader } from './document-reader.js';
import { lastOfEachId, withoutIds, withoutPassing, withoutReplaced } from './removal.js';
import type { LoadRequest } from './requests.js';
import type { AddResult } from './results.js';

const SMALL_WRITE: Amount = { count: FEW_DOCUMENTS, size: FEW_CHARACTERS };
/** A write within this gathers too, if it follows another. After a search it is built at once, or the next would wait. */
const MEDIUM_WRITE: Amount = { count: 4 * BATCH_DOCUMENTS, size: 8 * BATCH_LENGTH };

export interface AdditionTarget {
  readonly state: IndexState;
  readonly files: SegmentFiles | undefined;
  readonly reader: DocumentReader;
}

export interface AdditionRules extends Boundary {
  readonly refuse: Refuse;
  /** Called as it takes effect, with the number of documents that were written or removed. */
  onApplied(count: number): void;
}

const countOf = (parts: readonly Arrivals[]): number => parts.reduce((sum, { count }) => sum + count, 0);

export class Addition {
  constructor(
    private readonly target: AdditionTarget,
    private readonly request: LoadRequest,
    private readonly rules: AdditionRules,
  ) {}

  /** After a failure, the index has gained no field. */
  run(documents: Documents): AddResult | Promise<AddResult> {
    const { request } = this;
    const { state, reader } = this.target;
    const fail = (error: unknown): never => {
      reader.fieldNumbers.keepAdded(0);
      throw error;
    };
    request.signal?.throwIfAborted();
    reader.beginWrite(outsideTest(this.rules.scope, state));
    try {
      const isPlain = !request.onProgress && !request.embed;
      const result = isPlain && Array.isArray(documents) ? this.readArray(documents) : this.load(documents);
      return result instanceof Promise ? result.catch(fail) : result;
    } catch (error) {
      return fail(error);
    }
  }

  /** A few documents are written without waiting for anything. */
  private readArray(documents: readonly unknown[]): AddResult | Promise<AddResult> {
    if (documents.length > SMALL_WRITE.count) return this.load(documents);
    const { state, reader } = this.target;
    const pending = new PendingDocuments(state.settings.filterable);
    for (let position = 0; position < documents.length; position++) {
      reader.read(documents[position], position, pending);
      if (pending.size > SMALL_WRITE.size) return this.load(documents.slice(position + 1), pending);
    }
    return this.gather([pending]);
  }

  /** `first` has the documents that come before these. */
  private async load(documents: Documents, first?: PendingDocuments): Promise<AddResult> {
    const { state, files, reader } = this.target;
    const most = state.isBetweenWrites && !this.rules.replace ? MEDIUM_WRITE : SMALL_WRITE;
    const mostHeld = Array.isArray(documents) && documents.length > most.count ? NO_DOCUMENTS : most;
    const loader = new BulkLoader(state.engine, files, state.settings.filterable, this.request, mostHeld);
    if (first) loader.pending = first;
    try {
      await new DocumentFeed(reader, loader, this.request, first?.count).readAll(documents);
      const batches = await loader.takeHeld();
      if (batches) return await this.gather(batches);
      const segments = await loader.finish();
      return await state.rearranging.run(() => this.adopt(segments));
    } finally {
      await loader.release();
    }
  }

  private gather(batches: readonly PendingDocuments[]): AddResult | Promise<AddResult> {
    const { state } = this.target;
    const { scope, replace, refuse } = this.rules;
    if (replace)
      return state.rearranging.run(async () => {
        const { views, removed } = await runPaced(this.makeRoom(batches));
        return this.apply(batches, removed, () => state.admit(batches, views));
      });
    const checked = scope && runEagerly(() => requireBatchesInside(scope, state, batches, refuse));
    return checked instanceof Promise ? checked.then(() => this.admit(batches)) : this.admit(batches);
  }

  private admit(batches: readonly PendingDocuments[]): AddResult | Promise<AddResult> {
    const { state } = this.target;
    if (state.findsAtOnce(countOf(batches))) return this.apply(batches, 0, () => state.admit(batches));
    return state.rearranging.run(async () => {
      const views = await runPaced(withoutIds(state.views, idsOf(batches)));
      return this.apply(batches, 0, () => state.admit(batches, views));
    });
  }

  private async adopt(segments: readonly Segment[]): Promise<AddResult> {
    const { views, removed } = await runPaced(this.makeRoom(segments));
    const newer = await runPaced(lastOfEachId(segments));
    return this.apply(segments, removed, () => this.target.state.adopt([...views, ...newer]));
  }

  /** The views without what the new documents replace, and how many more than those `replace` removes. */
  private *makeRoom(parts: readonly Arrivals[]): Steps<{ views: SegmentView[]; removed: number }> {
    const { rules } = this;
    const { state } = this.target;
    state.seal();
    yield* requireInside(rules, state.views, parts, rules.refuse);
    const kept = yield* withoutReplaced(state.views, parts);
    const views = rules.replace ? yield* withoutPassing(kept, bothFilters(rules.scope, rules.replace)) : kept;
    return { views, removed: countLive(kept) - countLive(views) };
  }

  private apply(parts: readonly Arrivals[], removed: number, change: () => void): AddResult {
    const { state } = this.target;
    const [{ size }, count] = [state, countOf(parts)];
    this.request.signal?.throwIfAborted();
    change();
    state.isBetweenWrites = true;
    this.rules.onApplied(count + removed);
    const added = state.size - size + removed;
    return { added, replaced: count - added, removed };
  }
}
