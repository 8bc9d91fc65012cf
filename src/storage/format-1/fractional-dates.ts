// Release 0.1 kept a date's fraction of a millisecond, and the merges of release 0.2 copied it into format 2. This cuts it
// off as the column is read, so that nothing else meets one.
import type { Steps } from '../../scheduling/pacing.js';
import { HEAVY_STEP, inSteps } from '../../scheduling/steps.js';
import { toValue, type Value, type Values } from '../../schema/values.js';
import { writeColumn } from '../values/column-writer.js';
import { DocValues } from '../values/doc-values.js';

function* hasFractions({ dictionary }: DocValues): Steps<boolean> {
  let isFound = false;
  yield* inSteps(0, dictionary.size, HEAVY_STEP, (from, to) => {
    for (let ordinal = from; ordinal < to; ordinal++) isFound ||= !Number.isInteger(dictionary.at(ordinal));
  });
  return isFound;
}

/** The column of a date field, or if it holds fractions, a copy in memory without them. */
export function* inWholeMilliseconds(column: DocValues): Steps<DocValues> {
  if (!(yield* hasFractions(column))) return column;
  const valuesOf = yield* column.reader();
  const documents: Values[] = [];
  yield* inSteps(0, column.documentCount, HEAVY_STEP, (from, to) => {
    for (let document = from; document < to; document++) {
      const times = [valuesOf(document) ?? []].flat().map((time) => toValue('date', time) as Value);
      documents.push(times.length > 1 ? [...new Set(times)] : times[0]);
    }
  });
  return DocValues.inMemory(yield* writeColumn(documents), column.documentCount);
}
