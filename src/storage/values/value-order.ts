// The lists of a column that tie documents and ordinals together, in both directions.
import type { Steps } from '../../scheduling/pacing.js';
import { inSteps, LIGHT_STEP } from '../../scheduling/steps.js';
import type { ColumnParts } from './column-layout.js';

/** Each document's ordinals, ascending, from the documents in value order. */
function* ordinalsByDocument(offsets: Uint32Array, starts: Uint32Array, documents: Uint16Array): Steps<Uint32Array> {
  const ordinals = new Uint32Array(documents.length);
  const next = offsets.slice();
  let ordinal = 0;
  yield* inSteps(0, documents.length, LIGHT_STEP, (from, to) => {
    for (let place = from; place < to; place++) {
      while (starts[ordinal + 1] <= place) ordinal++;
      ordinals[next[documents[place]]++] = ordinal;
    }
  });
  return ordinals;
}

/**
 * `given` holds the ordinals of each document in any order, divided by `givenOffsets`. A document that has none gets the
 * ordinal `distinct`, so that every document is in the value order, and those without a value are last.
 */
export function* invert(distinct: number, givenOffsets: Uint32Array, given: Uint32Array): Steps<ColumnParts> {
  const count = givenOffsets.length - 1;
  const { offsets, missing } = withMissing(givenOffsets);
  const documents = new Uint16Array(offsets[count]);
  documents.set(missing, given.length);
  // By ordinal: its count, then where it ends, and once the documents are placed from the back, where it starts.
  const starts = new Uint32Array(distinct + 2);
  let mostDocuments = 0;
  yield* inSteps(0, given.length, LIGHT_STEP, (from, to) => {
    for (let entry = from; entry < to; entry++) starts[given[entry]]++;
  });
  yield* inSteps(0, distinct + 1, LIGHT_STEP, (from, to) => {
    for (let ordinal = from; ordinal < to; ordinal++) {
      mostDocuments = Math.max(mostDocuments, starts[ordinal]);
      if (ordinal > 0) starts[ordinal] += starts[ordinal - 1];
    }
  });
  starts[distinct + 1] = documents.length;
  let document = count - 1;
  yield* inSteps(0, given.length, LIGHT_STEP, (from, to) => {
    for (let entry = given.length - 1 - from; entry >= given.length - to; entry--) {
      while (givenOffsets[document] > entry) document--;
      documents[--starts[given[entry]]] = document;
    }
  });
  return {
    facts: { mostDocuments },
    lists: {
      offsets: offsets.subarray(0, count),
      ordinals: yield* ordinalsByDocument(offsets, starts, documents),
      starts: starts.subarray(0, missing.length > 0 ? distinct + 1 : distinct),
      documents,
    },
  };
}

function withMissing(givenOffsets: Uint32Array): { offsets: Uint32Array; missing: number[] } {
  const offsets = new Uint32Array(givenOffsets.length);
  const missing: number[] = [];
  for (let document = 0; document < offsets.length - 1; document++) {
    if (givenOffsets[document + 1] === givenOffsets[document]) missing.push(document);
    offsets[document + 1] = givenOffsets[document + 1] + missing.length;
  }
  return { offsets, missing };
}
