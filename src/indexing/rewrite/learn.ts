// Gives an index a model of its own text, and every document a vector, as one commit, while searches and writes go on.

import type { Learnt, Lesson } from '../../learning/learn.js';
import type { LearnResult } from '../../learning/public-types.js';
import { type Work, workLater } from '../../query/work.js';
import type { Settings } from '../../schema/settings.js';
import { whenBuilt } from '../../storage/segment.js';
import type { Snapshot } from '../../storage/snapshot.js';
import { Alteration, targetOf } from './alter.js';
import type { WriterParts } from './writer-parts.js';

export interface LearnRequest {
  /** The snapshot's segments are built, and its words listed. */
  train(snapshot: Snapshot, signal: AbortSignal, teacher: Lesson['teacher']): Work<Learnt>;
  readonly teacher: Lesson['teacher'];
  readonly approximate: boolean;
  readonly signal: AbortSignal | undefined;
  readonly onProgress: Lesson['onProgress'];
}

export async function learn(writer: WriterParts, request: LearnRequest, signal: AbortSignal): Promise<LearnResult> {
  const { state } = writer;
  const snapshot = await writer.inWriteTurn(async () => state.snapshot());
  const train = async (): Promise<Learnt> => {
    await whenBuilt(snapshot.segments);
    await snapshot.listWords();
    return workLater(request.train(snapshot, signal, request.teacher), signal);
  };
  const { model, texts } = await train().finally(() => snapshot.release());
  const vectors: Settings['vectors'] = {
    dimension: model.dimension,
    precision: 'int8',
    metric: 'cosine',
    embedder: 'learnt',
    learntFrom: texts,
    ...(request.approximate && { approximate: true }),
  };
  const total = state.size;
  const target = targetOf(state, { ...state.settings, vectors }, state.engine.withModel(model, vectors));
  await new Alteration(writer, target, {
    signal,
    embed: undefined,
    onProgress: ({ documents }) =>
      request.onProgress?.({ stage: 'embedding', done: Math.min(documents, total), total }),
  }).run();
  return { texts, words: model.rows.length, bytes: model.bytes.length };
}
