// Documents and queries for tests that call the engines directly, from so few letters that names nearly match.
import fc from 'fast-check';
import { analyserOf } from '../../src/analysis/analyser.js';
import { Reach } from '../../src/analysis/constants.js';
import { isExtra } from '../../src/analysis/text-words.js';
import { PROFILES } from '../../src/api/options/profile.js';
import { EVERY_SEGMENT, ExpansionAt } from '../../src/engine/engine.js';
import { createEngine } from '../../src/engine/selection.js';
import { onVariant, VARIANTS } from './engines.js';

const FIELD_COUNT = 3;
const WRITTEN = 'a ab abc abca bca cab cabab ca b abcab äb cáb ab-c ca-ab 2 5 25 ab2 2a5 яж жя яжa 数 数据 𠀀 😀'.split(
  ' ',
);
const profileOf = (analyser) => ({ ...PROFILES.text, analyser });
const wordsOf = (text, analyser) => analyserOf(profileOf(analyser)).wordsOf(text);
const textsOf = (words) => words.map(({ text }) => text);
const placedIn = (text, analyser) => textsOf(wordsOf(text, analyser).filter(({ role }) => !isExtra(role)));

/** Every word that the documents can hold, spelling words and other extras included. */
export const INDEXED = [...new Set(textsOf(wordsOf(WRITTEN.join(' '), 2)))];

const word = fc.oneof(fc.constantFrom(...WRITTEN.slice(0, 4)), fc.constantFrom(...WRITTEN));
const text = (minLength, maxLength) => fc.array(word, { minLength, maxLength }).map((words) => words.join(' '));
const item = fc.oneof({ arbitrary: text(0, 3), weight: 6 }, text(14, 18));
const field = fc.oneof({ arbitrary: fc.array(item, { maxLength: 1 }), weight: 3 }, fc.array(item, { maxLength: 8 }));
const document = fc.record({
  texts: fc.tuple(...Array(FIELD_COUNT).fill(field)),
  isLive: fc.nat(5).map((roll) => roll !== 3),
  factor: fc.constantFrom(1, 1e-6, 0.3, 1.01, 2, 50, 1e6),
});

export const corpus = (minLength, maxLength) =>
  fc.record({
    batches: fc.array(fc.array(document, { minLength, maxLength, size: 'max' }), { minLength: 1, maxLength: 3 }),
    analyser: fc.constantFrom(2, 1),
    isMerged: fc.boolean(),
  });

export const fieldWeights = fc
  .tuple(fc.subarray([0, 1, 2], { minLength: 1 }), fc.tuple(...Array(FIELD_COUNT).fill(fc.constantFrom(1, 0.2, 2.5))))
  .map(([fields, weights]) => fields.map((field) => ({ field, weight: weights[field] })));

/** Words of the documents, in their searchable form, with a slip or two: in a letter, a space or where they end. */
export const typedText = fc
  .tuple(text(1, 3), fc.array(fc.tuple(fc.nat(12), fc.nat(4), fc.constantFrom(...'abcя2数 ')), { maxLength: 2 }))
  .map(([written, slips]) => {
    const points = [...placedIn(written, 2).join(' ')];
    for (const [place, kind, other] of slips) {
      const at = place % (points.length + 1);
      if (kind === 0) points.splice(at, 1);
      else if (kind === 1) points.splice(at, 0, other);
      else if (kind === 2) points.splice(at, 1, other);
      else if (kind === 3) points.splice(at, 2, ...points.slice(at, at + 2).reverse());
      else points.length = at;
    }
    return points.join('').trim().replace(/ +/g, ' ') || 'a';
  });

const level = fc.constantFrom(3, 0, 0.05, 1, 20);
export const nameKey = fc.record({
  text: typedText,
  allowsEdit: fc.boolean(),
  whole: level,
  respacedWhole: level,
  start: level,
  unfinished: level,
  respacedShare: fc.constantFrom(1, 0, 0.5),
  coverageShare: fc.constantFrom(0, 0.25),
});

/** A map from words to their similarities. Only a spelling word has 0. */
export const similarities = fc
  .array(fc.tuple(fc.oneof(fc.constantFrom(...INDEXED), word), fc.constantFrom(64, 64, 63, 40, 1)), { maxLength: 5 })
  .chain((pairs) =>
    fc
      .subarray(INDEXED.filter((indexed) => indexed.startsWith('~')))
      .map((spellings) => new Map([...pairs, ...spellings.map((spelling) => [spelling, 0])])),
  );

function batchOf(documents) {
  const batch = { texts: [], fields: [], ends: [], vectors: [] };
  for (const { texts } of documents) {
    batch.texts.push(...texts.flat());
    batch.fields.push(...texts.flatMap((items, field) => items.map(() => field)));
    batch.ends.push(batch.texts.length);
  }
  return batch;
}

function maskOf(documents) {
  if (documents.every(({ isLive }) => isLive)) return null;
  const mask = new Uint32Array(Math.ceil(documents.length / 32));
  for (const [at, { isLive }] of documents.entries()) if (isLive) mask[at >> 5] |= 1 << (at & 31);
  return mask;
}

/** Calls `check` with a searcher for each kernel, and with the documents as the referee reads them. */
export async function withSearchers({ batches, analyser, isMerged }, check) {
  const survivors = batches.flat().filter(({ isLive }) => isLive);
  const merges = isMerged && survivors.length > 0;
  const bySegment = merges ? [survivors] : batches;
  const held = [];
  const searchers = [];
  for (const variant of VARIANTS) {
    const engine = onVariant(variant, (choice) => createEngine({ choice, threads: 1 }, profileOf(analyser)));
    const built = batches.map((documents) => engine.buildSync(batchOf(documents)));
    const segments = merges ? [await engine.merge(built, batches.map(maskOf), 1)] : built;
    searchers.push(engine.createSearcher(segments, bySegment.map(maskOf)));
    held.push(...new Set([...built, ...segments]));
  }
  const documents = bySegment.flatMap((list, segment) =>
    list.map(({ texts, isLive, factor }, at) => ({
      address: segment * 65_536 + at,
      segment,
      isLive,
      factor,
      fields: texts.map((items) => ({
        items: items.map((text) => placedIn(text, analyser)),
        extras: items.flatMap((text) => textsOf(wordsOf(text, analyser).filter(({ role }) => isExtra(role)))),
      })),
    })),
  );
  const factors = bySegment.map((list) => Float32Array.from(list, ({ factor }) => factor));
  try {
    await check({ searchers, documents, factors });
  } finally {
    for (const resource of [...searchers, ...held]) resource.release();
  }
}

export const recordsOf = (expansion) =>
  Array.from({ length: expansion.length / ExpansionAt.size }, (_, at) =>
    Object.fromEntries(Object.entries(ExpansionAt).map(([name, i]) => [name, expansion[at * ExpansionAt.size + i]])),
  );

/** The `MatchedWords` of a map from words to their similarities. */
export function matchedWords(searcher, similarityByWord) {
  const rows = [...similarityByWord].flatMap(([text, similarity]) =>
    recordsOf(searcher.expand([text], [Reach.exact], null, EVERY_SEGMENT)[0]).map(({ segment, ordinal, documents }) => [
      segment,
      ordinal,
      similarity,
      documents,
      1,
    ]),
  );
  return new Uint32Array(rows.sort((a, b) => a[0] - b[0] || b[2] - a[2]).flat());
}
