// One `add`, in the writer's turn: into the buffer if it is small, and otherwise as segments of its own.
import { bothFilters } from '../query/parse/where.js';
import { runEagerly, runPaced } from '../scheduling/pacing.js';
import type { SegmentFiles } from '../storage/commit/segment-files.js';
import type { IndexState } from '../storage/index-state.js';
import { PendingDocuments } from '../storage/pending-documents.js';
import { countLive, type Segment } from '../storage/segment.js';
import { type Boundary, outsideTest, type Refuse, requireFewInside, requireInside } from './boundary.js';
import { BulkLoader } from './bulk-loader.js';
import { DocumentFeed, type Documents } from './document-feed.js';
import type { DocumentReader } from './document-reader.js';
import { appendSegments, withoutPassing } from './removal.js';
import type { LoadRequest } from './requests.js';
import type { AddResult } from './results.js';

/** A write within these goes to the buffer, which becomes a segment on the calling thread once it is past them. */
const BUFFER_DOCUMENTS = 512;
const BUFFER_CHARACTERS = 2 ** 16;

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
      const isPlain = !this.rules.replace && !request.onProgress && !request.embed;
      const few = isPlain ? this.readFew(documents) : undefined;
      const result = few ? this.addToBuffer(few) : this.load(documents);
      return result instanceof Promise ? result.catch(fail) : result;
    } catch (error) {
      return fail(error);
    }
  }

  /** Undefined if the documents are too large for the buffer. */
  private readFew(documents: Documents): PendingDocuments | undefined {
    if (!Array.isArray(documents) || documents.length > BUFFER_DOCUMENTS) return undefined;
    const { state, reader } = this.target;
    // Apart from the buffer, since a document's getter may search, and so seal that.
    const pending = new PendingDocuments(state.settings.filterable);
    for (let position = 0; position < documents.length; position++) {
      reader.read(documents[position], position, pending);
      if (pending.size > BUFFER_CHARACTERS) return undefined;
    }
    return pending;
  }

  private addToBuffer(pending: PendingDocuments): AddResult | Promise<AddResult> {
    const { scope, refuse } = this.rules;
    const checked = scope && runEagerly(() => requireFewInside(scope, this.target.state, pending, refuse));
    return checked instanceof Promise ? checked.then(() => this.admit(pending)) : this.admit(pending);
  }

  private admit(pending: PendingDocuments): AddResult {
    const { state } = this.target;
    const { size } = state;
    this.request.signal?.throwIfAborted();
    if (state.buffer.count >= BUFFER_DOCUMENTS || state.buffer.size >= BUFFER_CHARACTERS) state.seal();
    state.admit(pending);
    this.rules.onApplied(pending.count);
    const added = state.size - size;
    return { added, replaced: pending.count - added, removed: 0 };
  }

  private async load(documents: Documents): Promise<AddResult> {
    const { state, files, reader } = this.target;
    const loader = new BulkLoader(state.engine, files, state.settings.filterable, this.request);
    const feed = new DocumentFeed(reader, loader, this.request);
    try {
      state.seal();
      await feed.readAll(documents);
      const segments = await loader.finish();
      return await state.rearranging.run(() => this.adopt(segments, feed.count));
    } finally {
      await loader.release();
    }
  }

  private async adopt(segments: readonly Segment[], count: number): Promise<AddResult> {
    const { rules } = this;
    const { state } = this.target;
    const before = state.views;
    await runPaced(requireInside(rules, before, segments, rules.refuse));
    const appended = await runPaced(appendSegments(before, segments));
    const added = countLive(appended) - countLive(before);
    const [older, newer] = [appended.slice(0, before.length), appended.slice(before.length)];
    const outdated = rules.replace && bothFilters(rules.scope, rules.replace);
    const views = outdated ? [...(await runPaced(withoutPassing(older, outdated))), ...newer] : appended;
    const removed = countLive(appended) - countLive(views);
    this.request.signal?.throwIfAborted();
    state.replaceViews(views);
    rules.onApplied(count + removed);
    return { added, replaced: count - added, removed };
  }
}
