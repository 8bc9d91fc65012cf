// The `text` score, written from docs/ranking.md and sharing nothing with the source. It takes documents whose fields are
// lists of plain lower-case words, and queries that need no correction, joining or function word.
import { matchesWord } from './match-rule.js';

const sum = (values) => values.reduce((total, value) => total + value, 0);
const sat = (count) => (2 * count) / (count + 1);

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

function fieldScore(words, query, weights) {
  const likeness = query.map((asked) => words.map((word) => similarity(asked, word)));
  const earned = query.map((asked, at) => {
    const exactCount = words.filter((word) => word === asked).length;
    const lead = Math.max(0, ...likeness[at].slice(0, 12));
    const pair = at === 0 ? 0 : Math.max(0, ...words.slice(1).map((_, i) => likeness[at - 1][i] * likeness[at][i + 1]));
    const pairBonus = pair && 0.6 * Math.sqrt(weights[at - 1] * weights[at]) * pair;
    return weights[at] * (0.7 * sat(sum(likeness[at])) + 0.3 * sat(exactCount) + 0.12 * lead) + pairBonus;
  });
  return sum(earned) * (words.length + 20) ** -0.25;
}

/** The score of each document. */
export function plainScores(documents, fieldWeights, query) {
  const weights = query.map((word) => weightOf(word, documents));
  return documents.map((document) =>
    sum(Object.entries(fieldWeights).map(([field, weight]) => weight * fieldScore(document[field], query, weights))),
  );
}
