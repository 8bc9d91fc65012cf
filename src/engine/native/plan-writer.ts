// Writes plans as the numbers that native/binding/plan_reader.h reads. A list is its length and then its items.

import type { NameKey } from '../../analysis/name-match.js';
import { pointsOf } from '../../analysis/unicode.js';
import {
  type FieldWeight,
  MatchedWordAt,
  type MatchedWords,
  type Matching,
  type PaperQuery,
  type Phrase,
  type Ranking,
  type TextCondition,
} from '../engine.js';

/** Reused, since the addon has copied a plan by the time that its call returns. */
let numbers = new Uint32Array(2 ** 15);
let length = 0;
const real = new Float64Array(1);
const halvesOfReal = new Uint32Array(real.buffer);

function grow(size: number): void {
  const larger = new Uint32Array(size);
  larger.set(numbers);
  numbers = larger;
}

function reserve(extra: number): void {
  if (length + extra > numbers.length) grow((length + extra) * 2);
}

function write(integer: number): void {
  reserve(1);
  numbers[length++] = integer;
}

function writeReal(value: number): void {
  reserve(2);
  real[0] = value;
  numbers[length++] = halvesOfReal[0];
  numbers[length++] = halvesOfReal[1];
}

function writeFields(fields: readonly FieldWeight[]): void {
  write(fields.length);
  for (const { field, weight } of fields) {
    write(field);
    writeReal(weight);
  }
}

function writeWords(matched: MatchedWords): void {
  write(matched.length / MatchedWordAt.size);
  reserve(matched.length);
  numbers.set(matched, length);
  length += matched.length;
}

function writePhrases(phrases: readonly Phrase[]): void {
  write(phrases.length);
  for (const phrase of phrases) {
    write(phrase.length);
    phrase.forEach(writeWords);
  }
}

function writeName(key: NameKey): void {
  const points = pointsOf(key.text);
  write(points.length);
  points.forEach(write);
  write(Number(key.allowsEdit));
  writeReal(key.whole);
  writeReal(key.respacedWhole);
  writeReal(key.start);
  writeReal(key.unfinished);
  writeReal(key.respacedShare);
  writeReal(key.coverageShare);
}

function writeNames(keys: readonly NameKey[]): void {
  write(keys.length);
  keys.forEach(writeName);
}

function writeCondition({ clauses, names, required, excluded }: TextCondition): void {
  write(clauses.length);
  clauses.forEach(writePhrases);
  writeNames(names);
  writePhrases(required);
  writePhrases(excluded);
}

function writePaperQuery({ features, weights }: PaperQuery): void {
  write(1);
  write(features.length);
  for (let at = 0; at < features.length; at++) {
    write(features[at]);
    writeReal(weights[at]);
  }
}

export function writeRankings(rankings: readonly Ranking[]): Uint32Array {
  length = 0;
  write(rankings.length);
  let factorCount = 0;
  for (const { query, fields, limit, factors } of rankings) {
    writeFields(fields);
    write(limit);
    write(factors?.length ?? 0);
    for (const _ of factors ?? []) write(factorCount++);
    if ('features' in query) {
      writePaperQuery(query);
      continue;
    }
    write(0);
    write(query.terms.length);
    for (const term of query.terms) {
      writeWords(term.matched);
      writeReal(term.weight);
      writeReal(term.exactWeight);
      writeReal(term.leadWeight);
      writeReal(term.pairWeight);
      write(term.phraseLength);
      write(Number(term.prefersExact));
      write(term.ignoresExtras ? 1 : 0);
    }
    writeNames(query.names);
    writeReal(query.saturation);
    write(query.condition ? 1 : 0);
    if (query.condition) writeCondition(query.condition);
  }
  return numbers;
}

export function writeMatching({ condition, fields }: Matching): Uint32Array {
  length = 0;
  writeFields(fields);
  if ('features' in condition) writePaperQuery(condition);
  else {
    write(0);
    writeCondition(condition);
  }
  return numbers;
}
