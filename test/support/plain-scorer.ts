// The `text` score, written from docs/architecture.md and sharing no logic with the source. It takes documents whose fields
// are lists of words that plain-words.ts takes, and a query of up to four. Only a query as it was typed matches a name.
import { NAME_LEVELS } from '../../src/query/plan/weights.js';
import { nameScore, totalScore, wordScore } from './plain-engine.js';
import { IDENTIFIER, PlainWords } from './plain-words.js';

const sum = (values) => values.reduce((total, value) => total + value, 0);

const TELLTALES = ['the', 'of', 'and'];
export const FUNCTION_WORDS = [...TELLTALES, 'be', 'at'];

function isEnglish(words) {
  const counts = TELLTALES.map((word) => words.occurrences(word));
  return counts.filter(Boolean).length > 1 && sum(counts) >= 0.01 * words.texts.flat().length;
}

function rarityOf({ similarities }, words) {
  const total = (count) => sum([...similarities].map(([word, share]) => share * count(word)));
  const [holders, occurrences] = [total((word) => words.holders(word)), total((word) => words.occurrences(word))];
  const held = Math.min(holders, words.texts.length);
  const idf = Math.max(0.05, Math.log(1 + (words.texts.length - held + 0.5) / (held + 0.5)));
  return holders === 0 ? 0 : idf * ((occurrences + 18) / (holders + 15));
}

function weightOf(match, words) {
  const filler = FUNCTION_WORDS.includes(match.meant) && isEnglish(words) ? 0.1 : 1;
  return rarityOf(match, words) * match.meant.length ** 0.4 * filler * (match.isCorrected ? 0.8 : 1);
}

const pairWeight = (weights, at) => 0.6 * Math.sqrt((weights[at - 1] ?? 0) * weights[at]);

const termOf = ({ similarities }, weight, pairWeight, prefersExact) => ({
  similarities: new Map([...similarities].map(([word, share]) => [word, 64 * share])),
  weight: 0.7 * weight,
  exactWeight: 0.3 * weight,
  leadWeight: 0.12 * weight,
  pairWeight,
  phraseLength: 2,
  prefersExact,
});

/** The runs of two or three query words that the index has as one, by their positions. */
function joinsOf(query, words) {
  const runs = [2, 3].flatMap((length) =>
    query.slice(length - 1).map((_, at) => [...query.keys()].slice(at, at + length)),
  );
  return runs.filter((run) => words.all.includes(run.map((at) => query[at]).join('')));
}

/** What some typed words can earn together, which no other way to write them may pass. */
function typedWeight(run, query, weights, words) {
  if (!run.every((at) => words.all.includes(query[at]))) return Number.POSITIVE_INFINITY;
  return sum(run.map((at, place) => weights[at] + (place > 0 ? pairWeight(weights, at) : 0)));
}

function joinedTerm(run, query, weights, words) {
  const match = words.literal(run.map((at) => query[at]).join(''));
  return termOf(match, 0.3 * Math.min(weightOf(match, words), typedWeight(run, query, weights, words)), 0, true);
}

/** The parts earn only where they stand together, and then as one word that is as rare as the rarer. */
function splitTerms(word, { isKnown }, most, words, lightestShare) {
  const isHeld = words.all.includes(word);
  if (word.length < 5 || (isKnown && !isHeld)) return [];
  const splits = words
    .splits(word, isHeld ? 3 : 2)
    .filter((parts) => !isHeld || !parts.some((part) => FUNCTION_WORDS.includes(part)));
  return splits.flatMap((parts) => {
    const [first, second] = parts.map((part) => words.literal(part));
    const weight = Math.min(most, Math.max(rarityOf(first, words), rarityOf(second, words)) * word.length ** 0.4);
    return [
      termOf(first, 0, 0, true),
      termOf(second, 0, (isHeld ? 0.3 : 0.9) * (word === IDENTIFIER ? lightestShare : 1) * weight, true),
    ];
  });
}

/** A name is worth some multiple of the most that the words could earn. */
function nameKeyOf(query, terms) {
  const ceilings = terms.map((term) => 2 * (term.weight + term.exactWeight) + term.leadWeight + term.pairWeight);
  const unit = sum(ceilings) * 20 ** -0.25;
  const { whole, start, coverageShare } = NAME_LEVELS;
  const ruledOut = { respacedWhole: 0, respacedShare: 0, unfinished: 0 };
  return { text: query.join(' '), whole: whole * unit, start: start * unit, coverageShare, ...ruledOut };
}

/** The score of each document. */
export function plainScores(documents, fieldWeights, query) {
  const words = new PlainWords(documents.map((document) => Object.values(document).flat()));
  const joins = joinsOf(query, words);
  const matches = query.map((word, at) => words.matching(word, !joins.flat().includes(at)));
  const weights = matches.map((match) => weightOf(match, words));
  const typed = matches.map((match, at) =>
    termOf(match, weights[at], pairWeight(weights, at), words.all.includes(query[at])),
  );
  const lightestShare = Math.min(...Object.values(fieldWeights)) / Math.max(...Object.values(fieldWeights));
  const terms = [
    ...typed,
    ...joins.map((run) => joinedTerm(run, query, weights, words)),
    ...query.flatMap((word, at) =>
      splitTerms(word, matches[at], typedWeight([at], query, weights, words), words, lightestShare),
    ),
  ];
  const fields = Object.entries(fieldWeights).map(([field, weight]) => ({ field, weight }));
  return documents.map((given) => {
    const document = Object.fromEntries(fields.map(({ field }) => [field, { items: [given[field]], extras: [] }]));
    const byName = nameScore(document, [nameKeyOf(query, typed)], fields, 2);
    return totalScore(wordScore(document, { terms, saturation: 1 }, fields), byName);
  });
}
