// A value column is a header and some lists of numbers, each as narrow as its items allow. See docs/format.md.
import { SEGMENT_CAPACITY } from '../../engine/format.js';
import type { Steps } from '../../scheduling/pacing.js';
import { inSteps, LIGHT_STEP } from '../../scheduling/steps.js';
import { arrayOfWidth, type ColumnBytes, type Items, StoredList } from './stored-list.js';

export const Kind = { numbers: 0, keywords: 1, points: 2 } as const;

/** The header's first items, in order. The width and the length of each list follow them. */
const FACTS = ['kind', 'distinct', 'mostDocuments', 'least', 'greatest', 'base', 'step', 'divisor'] as const;
const LISTS = [
  'offsets',
  'ordinals',
  'starts',
  'documents',
  'values',
  'blockOrdinals',
  'blockOffsets',
  'fingerprints',
  'fingerprintOrdinals',
] as const;
const HEADER_ITEMS = FACTS.length + 2 * LISTS.length;
const WIDTHS = [0, 1, 2, 4, 8];

export type Facts = Record<(typeof FACTS)[number], number>;
export type Lists<List> = Record<(typeof LISTS)[number], List>;

/** A column, or a part of one, before it is laid out. What it leaves out is zero or empty. */
export interface ColumnParts {
  readonly facts: Partial<Facts>;
  readonly lists: Partial<Lists<Items>>;
}

const padded = (byteLength: number): number => Math.ceil(byteLength / 8) * 8;

/** The bytes that an item takes. A list that counts 0, 1, 2 and so on takes none. */
function* widthOf(items: Items): Steps<number> {
  if (items instanceof Float64Array || items instanceof Uint8Array) return items.BYTES_PER_ELEMENT;
  let [bits, differences] = [0, 0];
  yield* inSteps(0, items.length, LIGHT_STEP, (from, to) => {
    for (let at = from; at < to; at++) {
      bits |= items[at];
      differences |= items[at] ^ at;
    }
  });
  if (differences === 0 && items.length <= SEGMENT_CAPACITY) return 0;
  return bits >>> 8 === 0 ? 1 : bits >>> 16 === 0 ? 2 : 4;
}

export function* layOut({ facts, lists }: ColumnParts): Steps<Uint8Array> {
  const header = FACTS.map((name) => facts[name] ?? 0);
  const placed: { items: Items; width: number; offset: number }[] = [];
  let byteLength = 8 * HEADER_ITEMS;
  for (const name of LISTS) {
    const items = lists[name];
    const width = items ? yield* widthOf(items) : 0;
    header.push(width, items?.length ?? 0);
    if (!items || width === 0) continue;
    placed.push({ items, width, offset: byteLength });
    byteLength += padded(width * items.length);
  }
  const bytes = new Uint8Array(byteLength);
  new Float64Array(bytes.buffer).set(header);
  for (const { items, width, offset } of placed) {
    const target = arrayOfWidth(width, bytes.subarray(offset, offset + width * items.length));
    yield* inSteps(0, items.length, LIGHT_STEP, (from, to) => target.set(items.subarray(from, to), from));
  }
  return bytes;
}

export const isCount = (number: number): boolean => Number.isInteger(number) && number >= 0;

/** Reads the header alone. */
export function readLayout(bytes: ColumnBytes): { facts: Facts; lists: Lists<StoredList> } {
  let offset = 8 * HEADER_ITEMS;
  if (bytes.byteLength < offset) throw bytes.unreadable();
  const header = arrayOfWidth(8, bytes.read(0, offset));
  const facts = {} as Facts;
  const lists = {} as Lists<StoredList>;
  let at = 0;
  for (const name of FACTS) facts[name] = header[at++];
  for (const name of LISTS) {
    const width = header[at++];
    const length = header[at++];
    if (!WIDTHS.includes(width) || !isCount(length) || (width === 0 && length > SEGMENT_CAPACITY))
      throw bytes.unreadable();
    if (width === 8 && name !== 'values') throw bytes.unreadable();
    // As small integers, which the loops that they bound are far quicker with.
    lists[name] = new StoredList(bytes, offset, width | 0, length | 0);
    offset += padded(width * length);
  }
  if (offset !== bytes.byteLength || !isCount(facts.distinct) || !isCount(facts.mostDocuments))
    throw bytes.unreadable();
  return { facts, lists };
}
