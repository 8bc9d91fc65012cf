import { hasBit } from '../../bitmap.js';
import type { Bitmap } from '../../engine.js';
import type { Factors } from '../../query.js';
import type { SearchedFields } from '../../scorer/searched-fields.js';
import type { CountCode } from '../segment/count-code.js';
import type { SegmentReader } from '../segment/reader.js';

/** Raises a bound to cover the rounding of single-precision arithmetic. */
export const MARGIN = 1.0001;

/** One segment, as one search sees it. */
export interface SegmentScope {
  readonly segment: SegmentReader;
  /** Its position among the searcher's segments. */
  readonly position: number;
  readonly mask: Bitmap | null;
  readonly fields: SearchedFields;
  readonly countCode: CountCode;
  readonly factors: Factors | undefined;
}

/** Whether a number from a file is that of a document under a mask. */
export const isUnder = (segment: SegmentReader, mask: Bitmap | null, document: number): boolean =>
  document < segment.documentCount && (!mask || hasBit(mask, document));
