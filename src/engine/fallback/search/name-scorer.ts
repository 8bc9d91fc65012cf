import { FIRST_WORD, ITEM_BREAK, LONG_TOKEN } from '../../../analysis/constants.js';
import { Letters, mayStartMatch, nameWorth } from '../../../analysis/name-match.js';
import { longToken } from '../../../analysis/tokens.js';
import { fromByteString } from '../../../platform/bytes.js';
import { LEAD_WORDS, MAX_NAME_WORDS } from '../../format.js';
import { scaleOf } from '../../scoring.js';
import type { SegmentReader } from '../segment/reader.js';
import type { SoughtName } from './listed-names.js';
import type { SegmentScope } from './scope.js';

/** The least scale of a field that is no longer than a name. */
export const SHORT_FIELD = Math.fround(scaleOf(MAX_NAME_WORDS));

function worthOf(
  segment: SegmentReader,
  names: readonly SoughtName[],
  field: number,
  tokens: readonly number[],
): number {
  const name = new Letters();
  for (const token of tokens) {
    name.append(fromByteString(segment.wordOfToken(token)));
    // Most texts of a candidate are not the name that made it one, and their first word shows that.
    if (!names.some(({ key, typed }) => mayStartMatch(key, typed, name))) return 0;
  }
  let best = 0;
  for (const { key, typed } of names)
    if (key.fields?.includes(field) ?? true) best = Math.max(best, nameWorth(key, typed, name));
  return best;
}

/** A name that the postings could not lead to counts for nothing, whatever else the document holds. */
function canBeFound({ segment, countCode }: SegmentScope, document: number, field: number, position: number): boolean {
  return countCode.marksNames || (position < LEAD_WORDS && (segment.scalesOf(field)?.[document] ?? 0) >= SHORT_FIELD);
}

/** The best of a document's names, or 0 if none matches. */
export function nameScoreOf(scope: SegmentScope, names: readonly SoughtName[], document: number): number {
  const units = scope.segment.tokensOf(document);
  const words: number[] = [];
  let best = 0;
  let [weight, field, position] = [0, 0, 0];
  const endText = (): void => {
    if (words.length > 0 && words.length <= MAX_NAME_WORDS)
      best = Math.max(best, worthOf(scope.segment, names, field, words) * weight);
    words.length = 0;
  };
  for (let at = 0; at < units.length; at++) {
    const token = units[at] < LONG_TOKEN ? units[at] : longToken(units[at], units[++at]);
    position++;
    if (token >= FIRST_WORD) {
      if (weight > 0 && words.length <= MAX_NAME_WORDS) words.push(token);
      continue;
    }
    endText();
    if (token !== ITEM_BREAK) [weight, field, position] = [scope.fields.weights[token] ?? 0, token, 0];
    if (weight > 0 && !canBeFound(scope, document, field, position)) weight = 0;
  }
  endText();
  return Math.fround(best);
}
