import { wrongOption } from '../api/options/checks.js';
import { NumenError } from '../errors.js';
import { isListedFunctionWord } from '../query/words/function-words.js';
import { Evidence, gramsOf, type Unit, unitsOf } from './evidence.js';
import { type Span, sentencesOf } from './sentences.js';

/** In UTF-16 units, of the answer and the sources together. */
const MAX_LENGTH = 2 ** 22;
const MAX_SOURCES = 1024;
/** The share of a score that pairs of words give. They tell a statement from its words in another order. */
const PAIR_SHARE = 0.2;
/** A word with less backing than this is unsupported. */
const BACKED = 0.5;
/** What is left of a sentence's score when one of its numbers or names has no backing. */
const WRONG_FACT = 0.5;

/** Citations such as [1] and [2, 3], and the numbers of a list. They claim nothing. */
const MARKER = /\[\^?\d{1,3}(?:[,–-] ?\d{1,3})*\]|^[ \t]{0,8}\d{1,2}[.)](?= )/gm;

/** One sentence of an answer. Offsets are into the whole answer. */
export interface GroundedSentence extends Span {
  /** How much of it the sources cover, from 0 to 1. */
  score: number;
  /** The position of the source that covers most of it, or null if none backs any of its content. */
  source: number | null;
  /** What no source backs. */
  unsupported: Span[];
}

/** How far the sources back an answer. */
export interface Grounding {
  /** The mean of the sentences' scores, by their lengths. It is 0 for an answer with no words. */
  score: number;
  /** Each sentence of the answer, in order. */
  sentences: GroundedSentence[];
}

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
const isContent = (unit: Unit): boolean => !isListedFunctionWord(unit.text);

function coverage(units: readonly Unit[], evidence: Evidence): number {
  const weights = units.map((unit) => gramsOf(unit).length);
  const words = sum(units.map((unit, at) => weights[at] * evidence.backing(unit))) / sum(weights);
  const pairs = units.slice(1).filter((unit, at) => evidence.hasPair(units[at], unit)).length;
  return units.length > 1 ? words + PAIR_SHARE * (pairs / (units.length - 1) - words) : words;
}

/** Runs of words with no backing. A function word alone makes no claim, and is left out. */
function unsupportedSpans(units: readonly Unit[], evidence: Evidence, offset: number): Span[] {
  const runs: Unit[][] = [[]];
  for (const unit of units) {
    if (evidence.backing(unit) < BACKED) runs[runs.length - 1].push(unit);
    else runs.push([]);
  }
  return runs
    .filter((run) => run.some(isContent))
    .map((run) => ({ start: offset + run[0].start, end: offset + run[run.length - 1].end }));
}

function bestSource(units: readonly Unit[], sources: readonly Evidence[]): number | null {
  const content = units.some(isContent) ? units.filter(isContent) : units;
  const scores = sources.map((source) =>
    content.some((unit) => source.backing(unit) >= BACKED) ? coverage(units, source) : 0,
  );
  const best = Math.max(0, ...scores);
  return best > 0 ? scores.indexOf(best) : null;
}

function checkArguments(answer: unknown, sources: unknown): void {
  if (typeof answer !== 'string') throw wrongOption('The answer', 'a string', answer);
  if (!Array.isArray(sources)) throw wrongOption('The sources', 'an array of strings', sources);
  if (sources.length > MAX_SOURCES)
    throw new NumenError('LIMIT_EXCEEDED', `There are ${sources.length} sources, and the limit is ${MAX_SOURCES}`);
  for (const [at, source] of sources.entries())
    if (typeof source !== 'string') throw wrongOption(`The source at position ${at}`, 'a string', source);
  const length = answer.length + sum(sources.map((source) => source.length));
  if (length > MAX_LENGTH)
    throw new NumenError(
      'LIMIT_EXCEEDED',
      `The answer and sources have ${length} characters, and the limit is ${MAX_LENGTH}`,
    );
}

/** Tells how much of an answer its sources cover. It compares wording: it misses a negation, and doubts a paraphrase. */
export function checkGrounding(answer: string, sources: readonly string[]): Grounding {
  checkArguments(answer, sources);
  const sourceUnits = sources.map(unitsOf);
  const each = sourceUnits.map((units) => new Evidence().add(units));
  const all = sourceUnits.reduce((evidence, units) => evidence.add(units), new Evidence());
  const sentences: GroundedSentence[] = [];
  const claims = answer.replace(MARKER, (marker) => ' '.repeat(marker.length));
  for (const { start, end } of sentencesOf(answer)) {
    const units = unitsOf(claims.slice(start, end));
    if (units.length === 0) continue;
    // Any word may have a capital at the start of a sentence.
    const isFact = (unit: Unit, at: number): boolean =>
      unit.isFigure || (unit.isCapitalised && at > 0 && isContent(unit));
    const hasWrongFact = units.some((unit, at) => isFact(unit, at) && all.backing(unit) < BACKED);
    const score = coverage(units, all) * (hasWrongFact ? WRONG_FACT : 1);
    sentences.push({
      start,
      end,
      score,
      source: bestSource(units, each),
      unsupported: unsupportedSpans(units, all, start),
    });
  }
  const length = sum(sentences.map(({ start, end }) => end - start));
  return {
    score: sum(sentences.map(({ start, end, score }) => score * (end - start))) / Math.max(1, length),
    sentences,
  };
}
