import type { SegmentFiles } from '../../storage/commit/segment-files.js';
import { countLive, type Segment, type SegmentView, viewOf } from '../../storage/segment.js';
import { Snapshot } from '../../storage/snapshot.js';
import type { FeedOptions } from '../document-feed.js';
import { mergeSegments } from '../merge-segments.js';

/** The same documents and words, with each segment of an older format written anew. The caller must release it. */
export async function convert(
  source: Snapshot,
  files: SegmentFiles | undefined,
  request: Partial<FeedOptions>,
): Promise<Snapshot> {
  const converted: Segment[] = [];
  const views: SegmentView[] = [];
  try {
    for (const view of source.views) {
      request.signal?.throwIfAborted();
      if (view.segment.isOld) {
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
