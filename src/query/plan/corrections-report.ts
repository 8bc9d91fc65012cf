// What the option `corrections` shows. A word is searched for in several readings, and only a likely typo is reported.

import { Reach } from '../../analysis/constants.js';
import type { NameKey } from '../../analysis/name-match.js';
import type { Answers, Asker, Questions } from '../../engine/lookup.js';
import type { TextConditions } from '../../engine/query.js';
import type { SearchRequest } from '../request.js';
import { addsEnding } from '../words/forms.js';
import { Round } from '../words/probes.js';
import { anyOf, wayOf } from './conditions.js';
import { type NearWord, nearWordsOf } from './corrections.js';
import type { Misspelling } from './plan.js';
import { TermTable } from './term-table.js';
import type { WordGraph } from './word-graph.js';
import { exactMatch } from './word-match.js';

/** Whether one only has another ending, as `canciones` and `cancion` have, or `libri` and `libro`. */
function isInflection(word: string, other: string): boolean {
  if (word.startsWith(other)) return addsEnding(other, word) && word.at(-1) !== word.at(-2);
  const stem = word.slice(0, -1);
  return other.slice(0, -1) === stem && addsEnding(stem, word) && addsEnding(stem, other);
}

/** Matches a name whose first words are just these letters. */
export function nameStartingWith(text: string): NameKey {
  return {
    text,
    allowsEdit: false,
    whole: 0,
    respacedWhole: 1,
    start: 1,
    unfinished: 0,
    respacedShare: 1,
    coverageShare: 0,
    fields: null,
  };
}

export function reportCorrections({ parsed, matches, startsName }: WordGraph, request: SearchRequest): Misspelling[] {
  return parsed.clauses.flatMap(({ word, isRespelt }, at) => {
    const typed = parsed.text.slice(word.start, word.end);
    const { corrections } = matches[at];
    const isTypo = (correction: string): boolean => !(request.tolerate.forms && isInflection(word.text, correction));
    if (isRespelt) return [{ typed, readings: [word.text], searched: request }];
    if (corrections.length === 0 || !isTypo(corrections[0].word) || startsName(at)) return [];
    return [{ typed, readings: corrections.map((near) => near.word).filter(isTypo), searched: request }];
  });
}

/** Asks after some words, to give a condition for each that a document meets if it holds just that word. */
export class HeldWords implements Asker {
  private found: (NearWord | undefined)[] | undefined;

  constructor(private readonly words: readonly string[]) {}

  questions(): Questions | undefined {
    const round = new Round();
    for (const word of this.words) round.first(word, Reach.exact);
    return this.found ? undefined : round;
  }

  learn(answers: Answers): void {
    this.found = this.words.map((_, probe) => nearWordsOf(answers, probe)[0]);
  }

  conditions(): TextConditions {
    const table = new TermTable();
    const conditions = (this.found ?? []).map((near) => anyOf(near ? [wayOf(exactMatch(near))] : [], [], table));
    return { terms: table.terms, conditions };
  }
}
