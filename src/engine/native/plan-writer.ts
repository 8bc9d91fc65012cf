// Writes plans as the numbers that native/binding/plan_reader.h reads. A list is its length and then its items.

import type { NameKey } from '../../analysis/name-match.js';
import { NONE } from '../../platform/none.js';
import type { Holding } from '../engine.js';
import type { Probe, Questions } from '../lookup.js';
import type {
  Condition,
  FieldNumbers,
  FieldWeight,
  Matching,
  PaperQuery,
  Preference,
  Ranking,
  Term,
  TextQuery,
} from '../query.js';
import { FIRST_PAGE } from '../query.js';

const CONDITION_KINDS = ['all', 'any', 'not', 'phrase', 'name'];
/** No item takes more numbers than this, besides its lists. */
const ITEM_ROOM = 32;

/** Reused, since the addon has copied a plan by the time that its call returns. */
let numbers = new Uint32Array(2 ** 15);
let length = 0;
const real = new Float64Array(1);
const halvesOfReal = new Uint32Array(real.buffer);

/** Writes the length of a list of `size` numbers an item, and makes room for it and for what follows. */
function startList(count: number, size: number): void {
  const needed = length + count * size + ITEM_ROOM;
  if (needed > numbers.length) {
    const larger = new Uint32Array(needed * 2);
    larger.set(numbers);
    numbers = larger;
  }
  numbers[length++] = count;
}

function writeReal(value: number): void {
  real[0] = value;
  numbers[length++] = halvesOfReal[0];
  numbers[length++] = halvesOfReal[1];
}

function writeIntegers(integers: ArrayLike<number>): void {
  startList(integers.length, 1);
  numbers.set(integers, length);
  length += integers.length;
}

function writeText(text: string): void {
  startList(text.length, 1);
  for (let at = 0; at < text.length; at++) numbers[length++] = text.charCodeAt(at);
}

function writeFields(fields: readonly FieldWeight[]): void {
  startList(fields.length, 3);
  for (let at = 0; at < fields.length; at++) {
    numbers[length++] = fields[at].field;
    writeReal(fields[at].weight);
  }
}

function writeFieldNumbers(fields: FieldNumbers): void {
  numbers[length++] = fields ? 1 : 0;
  if (fields) writeIntegers(fields);
}

function writeNames(keys: readonly NameKey[]): void {
  startList(keys.length, 0);
  for (let at = 0; at < keys.length; at++) {
    const key = keys[at];
    writeText(key.text);
    numbers[length++] = key.allowsEdit ? 1 : 0;
    writeReal(key.whole);
    writeReal(key.respacedWhole);
    writeReal(key.start);
    writeReal(key.unfinished);
    writeReal(key.respacedShare);
    writeReal(key.coverageShare);
    writeFieldNumbers(key.fields);
  }
}

function writeTerms(terms: readonly Term[]): void {
  startList(terms.length, 0);
  for (let at = 0; at < terms.length; at++) {
    const term = terms[at];
    const { ids, similarities, completions, postings } = term.matched;
    writeIntegers(ids);
    writeIntegers(similarities);
    numbers[length++] = completions ? 1 : 0;
    if (completions) {
      writeText(completions.start);
      numbers[length++] = completions.similarity;
      numbers[length++] = Math.min(completions.documents, 2 ** 31);
    }
    numbers[length++] = Math.min(postings, 2 ** 31);
    writeFieldNumbers(term.fields);
    writeReal(term.weight);
    writeReal(term.exactWeight);
    writeReal(term.leadWeight);
    numbers[length++] = term.prefersExact ? 1 : 0;
    numbers[length++] = term.ignoresExtras ? 1 : 0;
  }
}

function writeCondition(condition: Condition): void {
  numbers[length++] = CONDITION_KINDS.indexOf(condition.kind);
  if (condition.kind === 'phrase') writeIntegers(condition.phrase);
  else if (condition.kind === 'name') writeNames(condition.keys);
  else writeConditions(condition.parts);
}

function writeConditions(conditions: readonly Condition[]): void {
  startList(conditions.length, 0);
  for (let at = 0; at < conditions.length; at++) writeCondition(conditions[at]);
}

function writePaperQuery({ features, weights }: PaperQuery): void {
  startList(features.length, 3);
  for (let at = 0; at < features.length; at++) {
    numbers[length++] = features[at];
    writeReal(weights[at]);
  }
}

function writeTextQuery({ terms, bonuses, names, saturation, condition }: TextQuery): void {
  writeTerms(terms);
  startList(bonuses.length, 0);
  for (let at = 0; at < bonuses.length; at++) {
    writeIntegers(bonuses[at].phrase);
    writeReal(bonuses[at].weight);
  }
  writeNames(names);
  writeReal(saturation);
  numbers[length++] = condition ? 1 : 0;
  if (condition) writeCondition(condition);
}

function writeProbe(probe: Probe): void {
  writeText(probe.word);
  numbers[length++] = probe.reach;
  numbers[length++] = probe.startsGroup ? 1 : 0;
  numbers[length++] = probe.countsHolders ? 1 : 0;
  numbers[length++] = probe.ceiling;
  numbers[length++] = probe.shortestPart;
  numbers[length++] = probe.mostParts;
}

export function writeQuestions({ probes, names }: Questions, { fields, isEveryField }: Holding): Uint32Array {
  length = 0;
  writeFields(fields);
  numbers[length++] = isEveryField ? 1 : 0;
  startList(probes.length, 0);
  for (let at = 0; at < probes.length; at++) writeProbe(probes[at]);
  writeNames(names);
  return numbers;
}

function writePreferences(preferences: readonly Preference[]): void {
  startList(preferences.length, 0);
  for (let at = 0; at < preferences.length; at++) {
    startList(preferences[at].masks.length, 0);
    for (const bits of preferences[at].masks) writeIntegers(bits);
    writeReal(preferences[at].factor);
  }
}

/** It numbers the boosts of all the rankings in order. */
export function writeRankings(rankings: readonly Ranking[]): Uint32Array {
  length = 0;
  startList(rankings.length, 0);
  for (let at = 0, factorCount = 0; at < rankings.length; at++) {
    const { query, fields, limit, start = FIRST_PAGE, factors, shownFrom } = rankings[at];
    numbers[length++] = Math.min(shownFrom, limit);
    writeFields(fields);
    numbers[length++] = limit;
    writeReal(start.score);
    writeReal(start.address);
    writePreferences(factors?.preferences ?? NONE);
    const boosts = factors?.boosts ?? NONE;
    startList(boosts.length, 1);
    for (let left = boosts.length; left > 0; left--) numbers[length++] = factorCount++;
    numbers[length++] = 'features' in query ? 1 : 0;
    if ('features' in query) writePaperQuery(query);
    else writeTextQuery(query);
  }
  return numbers;
}

export function writeMatching({ query, fields }: Matching): Uint32Array {
  length = 0;
  writeFields(fields);
  numbers[length++] = 'features' in query ? 1 : 0;
  if ('features' in query) writePaperQuery(query);
  else {
    writeTerms(query.terms);
    writeConditions(query.conditions);
  }
  return numbers;
}
