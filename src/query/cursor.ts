// A cursor tells where a page ended. It also keeps all that a write could change of the order: the weights of the words,
// the words that `match: 'most'` required, whether the query was read in another way, and the present.
import { checksum } from '../analysis/crc.js';
import { NumenError } from '../errors.js';
import { base64Bytes, base64Text, utf8Bytes, utf8Text } from '../platform/bytes.js';
import type { Value } from '../schema/values.js';

const CHECKSUM_LENGTH = 7;
const MAX_CURSOR_LENGTH = 2 ** 22;
/** No plan has a greater one, and no sum of them overflows. */
const MOST_WEIGHT = 1e18;

/** A hash that names a part of a plan, and its two weights. */
export type KeptWeight = readonly [key: number, weight: number, bonus: number];

export interface PlanMemory {
  readonly weights: readonly KeptWeight[];
  readonly required?: readonly number[] | undefined;
  readonly isWide?: boolean | undefined;
}

/** A hit's place in the order of the hits. */
export interface SortPlace {
  /** By sort key. Null where it has none. */
  readonly values: readonly (Value | null)[];
  readonly score: number;
  readonly written: number;
}

export interface PageEnd {
  /** The position in `pin` from which the pinned hits go on. */
  readonly pins: number;
  /** How many of the other hits came before, and the last of those. */
  readonly passed: number;
  readonly last?: SortPlace | undefined;
}

export interface Cursor extends PlanMemory, PageEnd {
  /** A hash of the search that it belongs to. */
  readonly search: number;
  /** By boost, the time that ages are measured from. */
  readonly nows: readonly number[];
}

export interface Paging {
  /** All that decides the hits and their order. Once the query is known, that too. */
  readonly identity: string;
  readonly after: Cursor | undefined;
}

export const hashOfSearch = (identity: string): number => checksum(utf8Bytes(identity)) >>> 0;
const sealOf = (body: string): string => hashOfSearch(body).toString(36).padStart(CHECKSUM_LENGTH, '0');

/** It can stand in a URL as it is. */
export function encodeCursor(cursor: Cursor): string {
  const body = base64Text(utf8Bytes(JSON.stringify(cursor)))
    .replaceAll('+', '-')
    .replaceAll('/', '_')
    .replaceAll('=', '');
  return sealOf(body) + body;
}

export const damagedCursor = (): NumenError =>
  new NumenError(
    'INVALID_QUERY',
    'after is not a cursor, or is a damaged one. Give the cursor of the last page as it came',
  );

const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && (value as number) >= 0;
const isWeight = (value: number): boolean => typeof value === 'number' && value >= 0 && value <= MOST_WEIGHT;

/** Anyone can compute the checksum, so nothing that a client sends back is taken on trust. */
function isSound({ pins, passed, last, weights, required = [], nows }: Cursor): boolean {
  const isSoundPlace = !last || (Array.isArray(last.values) && Number.isFinite(last.score) && isCount(last.written));
  const areSoundWeights = weights.every((entry) => entry.length === 3 && isWeight(entry[1]) && isWeight(entry[2]));
  return (
    [pins, passed].every(isCount) &&
    required.every(isCount) &&
    nows.every(Number.isFinite) &&
    isSoundPlace &&
    areSoundWeights
  );
}

export function decodeCursor(text: unknown): Cursor {
  if (typeof text !== 'string' || text.length > MAX_CURSOR_LENGTH) throw damagedCursor();
  const body = text.slice(CHECKSUM_LENGTH);
  if (sealOf(body) !== text.slice(0, CHECKSUM_LENGTH)) throw damagedCursor();
  try {
    const cursor = JSON.parse(utf8Text(base64Bytes(body.replaceAll('-', '+').replaceAll('_', '/'))));
    if (isSound(cursor)) return cursor;
  } catch {
    // It has the wrong shape, which the error below says too.
  }
  throw damagedCursor();
}
