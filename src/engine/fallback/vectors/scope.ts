import { hasBit } from '../../bitmap.js';
import type { Bitmap } from '../../engine.js';
import type { SegmentReader } from '../segment/reader.js';

/** One segment, as a search by vector sees it. */
export interface VectorScope {
  readonly segment: SegmentReader;
  readonly mask: Bitmap | null;
  readonly firstAddress: number;
}

export const allows = ({ mask }: VectorScope, document: number): boolean => !mask || hasBit(mask, document);
