// Brings an index to the newest format and, where it stores its text, to the newest analyser.
import { NEWEST_ANALYSER } from '../../analysis/analyser.js';
import type { EngineOptions } from '../../engine/choice.js';
import { createEngine } from '../../engine/selection.js';
import type { Settings } from '../../schema/settings.js';
import { NEWEST_FORMAT } from '../../storage/commit/manifest.js';
import type { SegmentFiles } from '../../storage/commit/segment-files.js';
import { viewOf } from '../../storage/segment.js';
import { Snapshot } from '../../storage/snapshot.js';
import type { FeedOptions } from '../document-feed.js';
import { convert } from './convert.js';
import { Rewriter } from './rewriter.js';
import { TextNotStored } from './stored-text.js';
import type { WriterParts } from './writer-parts.js';

export interface UpgradeRequest extends FeedOptions {
  readonly engine: EngineOptions;
}

export interface UpgradeResult {
  readonly analyser: number;
  readonly reason?: string;
}

/** The same documents, split by the newest analyser, in segments and an engine of their own. */
async function rebuild(source: Snapshot, files: SegmentFiles | undefined, request: UpgradeRequest): Promise<Snapshot> {
  const settings = { ...source.settings, profile: { ...source.settings.profile, analyser: NEWEST_ANALYSER } };
  const plain = createEngine(request.engine, settings.profile, settings.vectors);
  const { model } = source.engine;
  const engine = model && settings.vectors ? plain.withModel(model, settings.vectors) : plain;
  const target = { engine, settings, fields: source.fields, keepsWords: false };
  const rewriter = new Rewriter(source.settings, target, files, { ...request, embed: undefined });
  try {
    const segments = await rewriter.rewrite(source, [...source.views.keys()]);
    return new Snapshot(
      engine,
      settings,
      source.fields,
      segments.map((segment) => viewOf(segment)),
    );
  } finally {
    rewriter.release();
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

/** Call in the writer's turn. */
export async function upgrade(writer: WriterParts, request: UpgradeRequest): Promise<UpgradeResult> {
  const { state, committer, merger, lastChance } = writer;
  request.signal?.throwIfAborted();
  const hasOldFiles = state.format !== NEWEST_FORMAT || state.views.some(({ segment }) => segment.isOld);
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
