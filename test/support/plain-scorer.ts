// The `text` score, written from docs/ranking.md and sharing no logic with the source. It takes documents whose fields
// are lists of plain lower-case words, and queries that need no correction, joining, inflection or function word.
import { NAME_LEVELS } from '../../src/query/expand/weights.js';
import { matchesWord } from './match-rule.js';
import { nameScore, totalScore, wordScore } from './plain-engine.js';

const sum = (values) => values.reduce((total, value) => total + value, 0);

function similarity(query, word) {
  if (query === word) return 1;
  if (!matchesWord(query, word)) return 0;
  const [own, other] = [`^${query}$`, `^${word}$`];
  let shared = 0;
  while (own[shared] === other[shared]) shared++;
  const isInside = shared <= query.length && word.includes(query);
  const holds = (end) => (isInside ? end > 3 && (end <= query.length || word.endsWith(query)) : end < shared);
  const worth = (end) => 1 / (1 + end / 2);
  const ends = [...own].map((_, end) => end).filter((end) => end >= 3);
  const share = sum(ends.filter(holds).map(worth)) / (sum(ends.map(worth)) + worth(query.length + 1));
  return Math.max(1, Math.round(Math.min(share, 0.9) * 64)) / 64;
}

function weightOf(query, documents) {
  const texts = documents.map((document) => Object.values(document).flat());
  const holders = sum(texts.flatMap((words) => [...new Set(words)]).map((word) => similarity(query, word)));
  const occurrences = sum(texts.flat().map((word) => similarity(query, word)));
  const held = Math.min(holders, documents.length);
  const idf = Math.max(0.05, Math.log(1 + (documents.length - held + 0.5) / (held + 0.5)));
  return holders === 0 ? 0 : idf * ((occurrences + 18) / (holders + 15)) * query.length ** 0.4;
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
  const vocabulary = [...new Set(documents.flatMap((document) => Object.values(document).flat()))];
  const weights = query.map((word) => weightOf(word, documents));
  const terms = query.map((asked, at) => ({
    similarities: new Map(vocabulary.map((word) => [word, 64 * similarity(asked, word)])),
    weight: 0.7 * weights[at],
    exactWeight: 0.3 * weights[at],
    leadWeight: 0.12 * weights[at],
    pairWeight: 0.6 * Math.sqrt((weights[at - 1] ?? 0) * weights[at]),
    phraseLength: 2,
    prefersExact: vocabulary.includes(asked),
  }));
  const fields = Object.entries(fieldWeights).map(([field, weight]) => ({ field, weight }));
  return documents.map((given) => {
    const document = Object.fromEntries(fields.map(({ field }) => [field, { items: [given[field]], extras: [] }]));
    const byName = nameScore(document, [nameKeyOf(query, terms)], fields, 2);
    return totalScore(wordScore(document, { terms, saturation: 1 }, fields), byName);
  });
}
