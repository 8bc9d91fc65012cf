import { wrongOption } from '../api/options/checks.js';
import { NumenError } from '../errors.js';
import { firstFailing } from '../platform/bisection.js';
import { isListedFunctionWord } from '../query/words/function-words.js';
import { type Citation, withoutMarkers } from './citations.js';
import { Evidence, gramsOf, type Unit, unitsOf } from './evidence.js';
import { type Span, sentencesOf } from './sentences.js';

/** In UTF-16 units, of the answer and the sources together. */
const MAX_LENGTH = 2 ** 22;
const MAX_SOURCES = 1024;
/** Of one sentence, no more are checked. */
const MOST_CITATIONS = 32;
/** The share of a score that pairs of words give. They tell a statement from its words in another order. */
const PAIR_SHARE = 0.2;
/** A word with less backing than this is unsupported. */
const BACKED = 0.5;
/** What is left of a sentence's score when one of its numbers or names has no backing. */
const WRONG_FACT = 0.5;

/** A cited source must back at least this share of what the best one does, of the words that the citation follows. */
const CITED_SHARE = 0.5;

/** One sentence of an answer. Offsets are into the whole answer. */
export interface GroundedSentence extends Span {
  /** How much of it the sources cover, from 0 to 1. */
  score: number;
  /** The position of the source that covers most of it, or null if none backs any of its content. */
  source: number | null;
  /** What no source backs. */
  unsupported: Span[];
  /** Only if there are any: its citations of a source that does not exist, or that backs far less of it than another does. */
  miscited?: Span[];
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

/** Each citation answers for the words since the one before. Neighbours share those, and so need back less. */
function wrongCitations(
  citations: readonly Citation[],
  units: readonly Unit[],
  offset: number,
  sources: readonly Evidence[],
): Span[] {
  const content = units.filter(isContent);
  const counts = citations.map(({ start }) =>
    firstFailing(0, content.length, (at) => offset + content[at].start < start),
  );
  return citations
    .filter((citation, at) => {
      const since = content.slice(counts.findLast((count) => count < counts[at]) ?? 0, counts[at]);
      const claim = since.length > 0 ? since : content;
      const backed = sources.map((source) => claim.filter((unit) => source.backing(unit) >= BACKED).length);
      const sharers = sum(
        citations.map(({ sources: { length } }, other) => (counts[other] === counts[at] ? length : 0)),
      );
      return citation.sources.some((source) => !(backed[source] >= (CITED_SHARE * Math.max(...backed)) / sharers));
    })
    .map(({ start, end }) => ({ start, end }));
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
  const { claims, citations } = withoutMarkers(answer, sources);
  // A marker must not start a sentence, nor end one at a full stop of its own.
  const spans = [...sentencesOf(claims)];
  const citedBefore = (at: number): number => firstFailing(0, citations.length, (one) => citations[one].start < at);
  for (const [position, { start, end }] of spans.entries()) {
    const units = unitsOf(claims.slice(start, end));
    if (units.length === 0) continue;
    const own = citations.slice(
      position > 0 ? citedBefore(start) : 0,
      citedBefore(spans[position + 1]?.start ?? answer.length),
    );
    const miscited = wrongCitations(own.slice(0, MOST_CITATIONS), units, start, each);
    // Any word may have a capital at the start of a sentence.
    const isFact = (unit: Unit, at: number): boolean =>
      unit.isFigure || unit.code !== undefined || (unit.isCapitalised && at > 0 && isContent(unit));
    const hasWrongFact = units.some((unit, at) => isFact(unit, at) && all.backing(unit) < BACKED);
    const score = coverage(units, all) * (hasWrongFact ? WRONG_FACT : 1);
    sentences.push({
      start,
      end,
      score,
      source: bestSource(units, each),
      unsupported: unsupportedSpans(units, all, start),
      ...(miscited.length > 0 && { miscited }),
    });
  }
  const length = sum(sentences.map(({ start, end }) => end - start));
  return {
    score: sum(sentences.map(({ start, end, score }) => score * (end - start))) / Math.max(1, length),
    sentences,
  };
}
