// An export has no segment of format 1, so browsers are spared its readers, and DEFLATE.

import type { Cache } from '../../scheduling/cache.js';
import type { SegmentEntry } from '../commit/manifest.js';
import type { RecordParts } from '../records/records-reader.js';
import type { Section } from '../records/sections.js';

export function format1Parts(file: Section, _entry: SegmentEntry, _cache: Cache<number>): RecordParts {
  throw file.unreadable();
}
