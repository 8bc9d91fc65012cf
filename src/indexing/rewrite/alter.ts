// Gives an index other fields, filterable fields or synonyms, as one commit, while searches and writes go on.
import { invalidOption } from '../../errors.js';
import { firstFields, haveSameColumns, keepsWordsUnder, reusing, type Settings } from '../../schema/settings.js';
import type { IndexState } from '../../storage/index-state.js';
import { countLive, type Segment, type SegmentView, viewsOfCopies } from '../../storage/segment.js';
import { Snapshot } from '../../storage/snapshot.js';
import type { LoadRequest } from '../requests.js';
import { Rewriter, type Target } from './rewriter.js';
import { TextNotStored } from './stored-text.js';
import type { WriterParts } from './writer-parts.js';

/** Writes wait for the last round, which comes once only this many documents are left, or after this many rounds. */
const [LAST_ROUND_DOCUMENTS, MOST_ROUNDS] = [512, 8];

export interface AlterRequest extends LoadRequest {
  /** The new settings, given those that earlier calls leave. */
  settingsAfter(old: Settings): Settings;
}

/** While the same paths are searched they keep their numbers, and so the words stay. */
export function targetOf(state: IndexState, settings: Settings, engine = state.engine): Target {
  const old = state.fields;
  const keepsWords = keepsWordsUnder(settings, state);
  return { engine, settings, fields: keepsWords ? [...old] : firstFields(settings), keepsWords };
}

/** Takes over the views' segments only if the commit succeeds. */
async function commit(writer: WriterParts, target: Target, views: readonly SegmentView[]): Promise<void> {
  const next = new Snapshot(target.engine, target.settings, target.fields, views);
  await writer.committer.commitInstead(next, writer.lastChance).finally(() => next.release());
}

/** Copies the segments in rounds. Each round takes those that were written during the one before. */
export class Alteration {
  private readonly rewriter: Rewriter;
  /** By old segment: its view when it was copied, and the copies. */
  private readonly copied = new Map<Segment, { view: SegmentView; copies: Segment[] }>();

  constructor(
    private readonly writer: WriterParts,
    private readonly target: Target,
    request: LoadRequest,
  ) {
    this.rewriter = new Rewriter(writer.state.settings, target, writer.files, request);
  }

  /** Tells whether it has committed. It has not if a write found a new field, so that the words cannot stay after all. */
  async run(): Promise<boolean> {
    try {
      for (let round = 1; round < MOST_ROUNDS; round++) {
        await this.copyNewSegments();
        if (this.documentsLeft <= LAST_ROUND_DOCUMENTS) break;
      }
      return await this.writer.inWriteTurn(() => this.finish());
    } finally {
      this.rewriter.release();
      this.writer.merger.thaw();
    }
  }

  private get documentsLeft(): number {
    const { size, views } = this.writer.state;
    return size - countLive(views.filter(({ segment }) => this.copied.has(segment)));
  }

  private async copyNewSegments(): Promise<void> {
    const source = await this.writer.merger.freeze();
    try {
      for (const [position, view] of source.views.entries()) {
        if (this.copied.has(view.segment)) continue;
        this.copied.set(view.segment, { view, copies: await this.rewriter.rewrite(source, [position]) });
      }
    } finally {
      source.release();
    }
  }

  private async finish(): Promise<boolean> {
    const { state } = this.writer;
    const target = this.target.keepsWords ? targetOf(state, this.target.settings, this.target.engine) : this.target;
    if (target.keepsWords !== this.target.keepsWords) return false;
    await this.copyNewSegments();
    const views = [...this.copied.values()]
      .flatMap(({ view, copies }) => viewsOfCopies(copies, [view], state.views))
      .filter(({ liveCount }) => liveCount > 0);
    await commit(this.writer, target, views);
    return true;
  }
}

/** Gives the target if segments must be rewritten for it. Otherwise it commits at once. Call in the writer's turn. */
async function commitUnlessRewriting(writer: WriterParts, request: AlterRequest): Promise<Target | undefined> {
  const { state } = writer;
  request.signal?.throwIfAborted();
  const settings = reusing(state.settings, request.settingsAfter(state.settings));
  if (settings === state.settings) {
    // As a plain commit, which leaves an index of an older format as it is if nothing was written.
    writer.lastChance();
    await writer.committer.commit();
    return undefined;
  }
  const target = targetOf(state, settings);
  if (state.size > 0 && !(target.keepsWords && haveSameColumns(target.settings, state.settings))) return target;
  state.seal();
  await commit(writer, target, state.views);
  return undefined;
}

export async function alter(writer: WriterParts, request: AlterRequest): Promise<void> {
  try {
    for (;;) {
      const target = await writer.inWriteTurn(() => commitUnlessRewriting(writer, request));
      if (!target || (await new Alteration(writer, target, request).run())) return;
    }
  } catch (error) {
    if (!(error instanceof TextNotStored)) throw error;
    throw invalidOption(
      `This change needs text that the index does not store: ${error.message}. Add the original documents to a new index`,
    );
  }
}
