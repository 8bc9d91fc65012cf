// What an export or a backup is made of. It leaves the index, so it must hold nothing of a document that was removed.
import { runPaced } from '../scheduling/pacing.js';
import { vacated } from '../schema/vacant-fields.js';
import type { Copy } from '../storage/copy.js';
import { type Segment, type SegmentView, whenBuilt } from '../storage/segment.js';
import { heldFields } from '../storage/segment-sections.js';
import type { Snapshot } from '../storage/snapshot.js';
import { heldModel } from './held-model.js';
import { mergeSegments } from './merge-segments.js';

async function* liveSegments(source: Snapshot, takesOld: boolean): AsyncGenerator<Segment> {
  const isFit = ({ segment, live }: SegmentView): boolean => live === null && (takesOld || !segment.isOld);
  for (const view of source.views) {
    const segment = isFit(view) ? view.segment.hold() : await mergeSegments(source, [view], source.engine.threads);
    try {
      yield segment;
    } finally {
      segment.release();
    }
  }
}

/** The live documents of a snapshot, which the caller holds meanwhile. */
export async function liveCopy(source: Snapshot, metadata: unknown, takesOld: boolean): Promise<Copy> {
  const { engine, settings, views } = source;
  await whenBuilt(source.segments);
  const held = settings.fields ? undefined : await runPaced(heldFields(views));
  const fields = held ? vacated(source.fields, (field) => held.has(field)) : source.fields;
  return {
    engine,
    settings,
    fields,
    metadata,
    model: await heldModel(source),
    segments: liveSegments(source, takesOld),
  };
}
