// What an engine computes, by reading every document. It shares nothing with the source.
// A document is a list of fields, and a field is `{ items, extras }`: the words of each string, and its extra words.
// A term has `similarities`, a map from a word to its similarity in 64ths. It may have `completions` and `fields`.
import { plainNameWorth } from './plain-names.js';

const sum = (values) => values.reduce((total, value) => total + value, 0);
const most = (values) => Math.max(0, ...values);
/** The gap between two items takes a position, and holds no word. */
const positionsOf = ({ items }) => items.flatMap((words) => [null, ...words]).slice(1);

/** What the word earns, and what its pair does. */
function termScores({ terms, saturation }, at, field, fieldNumber, nearShare) {
  const term = terms[at];
  const positions = positionsOf(field);
  const curve = (count) => ((saturation + 1) * count) / (saturation + count);
  const listed = (word, { similarities } = term) => (similarities.get(word) ?? 0) / 64;
  const completing = (word, { completions } = term) =>
    completions && word?.startsWith(completions.start) && word !== completions.start ? completions.similarity / 64 : 0;
  const likeness = (which, position) =>
    terms[which] && (terms[which].fields?.includes(fieldNumber) ?? true)
      ? Math.max(listed(positions[position], terms[which]), completing(positions[position], terms[which]))
      : 0;
  const counted = (value) => (value < 1 && term.prefersExact ? value * nearShare : value);
  const earnedBy = (values, words) =>
    term.weight * curve(Math.max(sum(values.map(counted)), counted(most(words.map((word) => completing(word)))))) +
    term.exactWeight * curve(values.filter((v) => v === 1).length);
  if (term.fields?.includes(fieldNumber) === false) return [0, 0];

  let respelt = field.extras.filter((word) => term.similarities.get(word) === 0).length;
  const placed = positions.map((_, position) => likeness(at, position));
  const lowered = positions.map((word) => (listed(word) === 1 && respelt-- > 0 ? 63 / 64 : listed(word)));
  const extras = term.ignoresExtras ? [] : field.extras;
  const extra = extras.map((word) => listed(word));
  const endsPhrase = (position) =>
    Array.from({ length: term.phraseLength }, (_, back) => likeness(at - back, position - back)).every(Boolean);
  const pair = most(placed.map((value, i) => (value > 0 && endsPhrase(i) ? value * likeness(at - 1, i - 1) : 0)));
  const lead = counted(most(placed.slice(0, 12)));
  return [
    Math.max(earnedBy(lowered, positions), earnedBy(extra, extras)) + term.leadWeight * lead,
    term.pairWeight * pair,
  ];
}

export function wordScore(document, query, fields) {
  const lightest = Math.min(...fields.map(({ weight }) => weight));
  const byField = fields.map(({ field, weight }) =>
    query.terms
      .flatMap((_, at) => termScores(query, at, document[field], field, lightest / weight))
      .map((earned) => weight * earned * (document[field].items.flat().length + 20) ** -0.25),
  );
  const parts = (byField[0] ?? []).map((_, part) => byField.map((scores) => scores[part]));
  return sum(parts.map((scores) => most(scores) + (sum(scores) - most(scores)) / 4));
}

/** Analyser 1 marks no names in its postings. Its names start in the lead of a field of up to 16 words. */
export function nameScore(document, keys, fields, analyser) {
  return most(
    fields.flatMap(({ field, weight }) => {
      const { items } = document[field];
      const isName = (_, at) =>
        analyser > 1 || (items.flat().length <= 16 && at + items.slice(0, at).flat().length < 12);
      return items
        .filter(isName)
        .flatMap((name) =>
          keys.filter((key) => key.fields?.includes(field) ?? true).map((key) => weight * plainNameWorth(key, name)),
        );
    }),
  );
}

export const totalScore = (byWords, byName) => Math.max(byWords, byName) + Math.min(byWords, byName) / 64;

/** A phrase is a list of maps or sets of words. */
export function holdsPhrase(document, phrase, fields) {
  return fields.some(({ field }) => {
    const { items, extras } = document[field];
    const texts = phrase.length === 1 ? [...items, extras] : items;
    return texts.some((words) => words.some((_, start) => phrase.every((set, at) => set.has(words[start + at]))));
  });
}
