// Writes plans as the numbers that native/binding/plan_reader.h reads. A list is its length and then its items.
import type { FieldWeight, Matching, Members, PaperQuery, Phrase, Ranking } from '../engine.js';

/** Reused, since the addon has copied a plan by the time that its call returns. */
let numbers = new Float64Array(4096);
let length = 0;

function write(value: number): void {
  if (length === numbers.length) {
    const larger = new Float64Array(length * 2);
    larger.set(numbers);
    numbers = larger;
  }
  numbers[length++] = value;
}

function writeFields(fields: readonly FieldWeight[]): void {
  write(fields.length);
  for (const { field, weight } of fields) {
    write(field);
    write(weight);
  }
}

function writeMembers(members: Members): void {
  write(members.length / 3);
  for (let at = 0; at < members.length; at++) write(members[at]);
}

function writePhrases(phrases: readonly Phrase[]): void {
  write(phrases.length);
  for (const phrase of phrases) {
    write(phrase.length);
    phrase.forEach(writeMembers);
  }
}

function writePaperQuery({ features, weights }: PaperQuery): void {
  write(1);
  write(features.length);
  for (let at = 0; at < features.length; at++) {
    write(features[at]);
    write(weights[at]);
  }
}

export function writeRankings(rankings: readonly Ranking[]): Float64Array {
  length = 0;
  write(rankings.length);
  for (const { query, fields, limit } of rankings) {
    writeFields(fields);
    write(limit);
    if ('features' in query) {
      writePaperQuery(query);
      continue;
    }
    write(0);
    write(query.terms.length);
    for (const term of query.terms) {
      writeMembers(term.members);
      write(term.weight);
      write(term.exactWeight);
      write(term.leadWeight);
      write(term.pairWeight);
    }
    write(query.saturation);
  }
  return numbers;
}

export function writeMatching({ condition, fields }: Matching): Float64Array {
  length = 0;
  writeFields(fields);
  if ('features' in condition) writePaperQuery(condition);
  else {
    write(0);
    write(condition.clauses.length);
    condition.clauses.forEach(writePhrases);
    writePhrases(condition.excluded);
  }
  return numbers;
}
