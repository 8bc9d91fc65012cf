// Documents and queries for tests that call the engines directly, from so few letters that names nearly match.
import fc from 'fast-check';
import { analyserOf } from '../../src/analysis/analyser.js';
import { Reach, RowAt } from '../../src/analysis/constants.js';
import { isExtra } from '../../src/analysis/text-words.js';
import { PROFILES } from '../../src/api/options/profile.js';
import { createEngine } from '../../src/engine/selection.js';
import { Round } from '../../src/query/words/probes.js';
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
    // Which word list serves each segment.
    lists: fc.array(fc.nat(1), { minLength: 3, maxLength: 3 }),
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
  fields: fc.oneof({ arbitrary: fc.constant(null), weight: 3 }, fc.subarray([0, 1, 2])),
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

/** Every document at a multiple of the first number has its score multiplied by the second. */
const PREFERENCES = [
  [7, 3],
  [2, 0.75],
  [61, 20],
];

/** Calls `check` with a searcher for each kernel, and with the documents as the referee reads them. */
export async function withSearchers({ batches, analyser, isMerged, lists = [] }, check) {
  const survivors = batches.flat().filter(({ isLive }) => isLive);
  const merges = isMerged && survivors.length > 0;
  const bySegment = merges ? [survivors] : batches;
  const held = [];
  const searchers = [];
  for (const variant of VARIANTS) {
    const engine = onVariant(variant, (choice) => createEngine({ choice, threads: 1 }, profileOf(analyser)));
    const built = batches.map((documents) => engine.buildSync(batchOf(documents)));
    const segments = merges ? [await engine.merge(built, batches.map(maskOf), 1)] : built;
    const listed = [0, 1]
      .map((list) => [...segments.keys()].filter((position) => (lists[position] ?? 0) === list))
      .filter((positions) => positions.length > 0)
      .map((positions) => ({ positions, list: engine.listWordsSync(positions.map((position) => segments[position])) }));
    const recordPlaces = () => ({ ids: undefined, runs: [] });
    const searched = segments.map((index, position) => ({ index, live: maskOf(bySegment[position]), recordPlaces }));
    searchers.push(engine.createSearcher(searched, listed));
    held.push(...new Set([...built, ...segments]), ...listed.map(({ list }) => list));
  }
  const documents = bySegment.flatMap((list, segment) =>
    list.map(({ texts, isLive, factor }, at) => ({
      address: segment * 65_536 + at,
      segment,
      isLive,
      factor: PREFERENCES.reduce((product, [step, own]) => product * (at % step === 0 ? own : 1), factor),
      fields: texts.map((items) => ({
        items: items.map((text) => placedIn(text, analyser)),
        extras: items.flatMap((text) => textsOf(wordsOf(text, analyser).filter(({ role }) => isExtra(role)))),
      })),
    })),
  );
  const preferences = PREFERENCES.map(([step, factor]) => {
    const masks = bySegment.map((list) => new Uint32Array(Math.ceil(list.length / 32)));
    for (const [segment, { length }] of bySegment.entries())
      for (let at = 0; at < length; at += step) masks[segment][at >> 5] |= 1 << (at & 31);
    return { masks, factor };
  });
  const factors = { boosts: bySegment.map((list) => Float32Array.from(list, ({ factor }) => factor)), preferences };
  try {
    await check({ searchers, documents, factors });
  } finally {
    for (const resource of [...searchers, ...held]) resource.release();
  }
}

const EVERY_FIELD = Array.from({ length: FIELD_COUNT }, (_, field) => ({ field, weight: 1 }));
export const holdingOf = (fields) => ({ fields: fields ?? EVERY_FIELD, isEveryField: !fields, masks: null });

/** The answer to one probe. */
export function rowsOf(searcher, word, reach, fields = null) {
  const round = new Round();
  round.first(word, reach, true);
  const answers = searcher.lookUpSync(round, holdingOf(fields), Number.POSITIVE_INFINITY);
  const rows = [];
  for (let row = answers.firstRow(0); row < answers.endRow(0); row += RowAt.size) {
    const numbers = Object.entries(RowAt).map(([name, at]) => [name, answers.numbers[row + at]]);
    rows.push({ ...Object.fromEntries(numbers), text: answers.textOf(row) });
  }
  return rows;
}

/** The `MatchedWords` of a map from words to their similarities, and perhaps of the longer words that start so. */
export function matchedWords(searcher, similarityByWord, completions = undefined) {
  const rows = [...similarityByWord].flatMap(([text, similarity]) =>
    rowsOf(searcher, text, Reach.exact).map((row) => ({ ...row, similarity })),
  );
  return {
    ids: rows.map(({ id }) => id),
    similarities: rows.map(({ similarity }) => similarity),
    completions,
    postings: rows.reduce((sum, { documents }) => sum + documents, completions?.documents ?? 0),
  };
}

/** The referee's terms each have the bonus of the phrase that they end, and an engine takes those as a list. */
export function queryOf(searcher, { terms, names, saturation }) {
  return {
    terms: terms.map((term) => ({
      ...term,
      fields: term.fields ?? null,
      matched: matchedWords(searcher, term.similarities, term.completions),
    })),
    bonuses: terms.flatMap(({ pairWeight, phraseLength }, at) => {
      const phrase = Array.from({ length: phraseLength }, (_, place) => at + 1 - phraseLength + place);
      return phrase[0] < 0 ? [] : [{ phrase, weight: pairWeight }];
    }),
    names,
    saturation,
    condition: undefined,
  };
}

/** Pairs of address and score. */
export const pageOf = (searcher, ranking, masks = null) =>
  searcher.rankSync({ ...ranking, shownFrom: ranking.limit }, masks).map(({ address, score }) => [address, score]);
