// A document's write number tells when it was written, among all those of its index. A segment's numbers ascend, with
// gaps where a merge has dropped documents.
import { utf8Bytes, utf8Text } from '../../platform/bytes.js';
import type { Section } from './sections.js';

export const hasGaps = (numbers: readonly number[]): boolean =>
  numbers[numbers.length - 1] - numbers[0] >= numbers.length;

/** A JSON array: for each stretch of consecutive numbers, the gap before it, and its length. */
export function encodeWriteNumbers(numbers: readonly number[]): Uint8Array {
  const stretches: number[] = [];
  let next = 0;
  for (const number of numbers) {
    if (number > next || stretches.length === 0) stretches.push(number - next, 0);
    stretches[stretches.length - 1]++;
    next = number + 1;
  }
  return utf8Bytes(JSON.stringify(stretches));
}

export function readWriteNumbers(section: Section, documents: number): Float64Array {
  const stretches: number[] = section.decode(() => [...JSON.parse(utf8Text(section.read()))]);
  const numbers = new Float64Array(documents);
  let [document, next] = [0, 0];
  for (let at = 0; at < stretches.length; at += 2) {
    const [gap, end] = [stretches[at], document + stretches[at + 1]];
    if (!Number.isSafeInteger(gap) || gap < 0 || !(end <= documents)) throw section.unreadable();
    for (next += gap; document < end; document++) numbers[document] = next++;
  }
  if (document < documents) throw section.unreadable();
  return numbers;
}
