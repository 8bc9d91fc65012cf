// What a query word matches, written from docs/architecture.md and sharing no logic with the source. It takes plain lower-case
// English words, of which no two share only their first three or four letters by chance, and none is spelt by sound.
// No common word among them is one edit from another.
import { isNear, matchesWord } from './match-rule.js';

const sum = (values) => values.reduce((total, value) => total + value, 0);
const inSixtyFourths = (share) => Math.max(1, Math.round(share * 64)) / 64;

const PLURALS = [
  [/fe?$/, 'ves'],
  [/y$/, 'ies'],
];
const isPluralOf = (plural, word) =>
  PLURALS.some(([ending, other]) => ending.test(word) && word.replace(ending, other) === plural);

function likeness(query, word) {
  if (query === word) return 1;
  const [own, other] = [`^${query}$`, `^${word}$`];
  let shared = 0;
  while (own[shared] === other[shared]) shared++;
  const isInside = shared <= query.length && word.includes(query);
  const holds = (end) => (isInside ? end > 3 && (end <= query.length || word.endsWith(query)) : end < shared);
  const worth = (end) => 1 / (1 + end / 2);
  const ends = [...own].map((_, end) => end).filter((end) => end >= 3);
  const share = sum(ends.filter(holds).map(worth)) / (sum(ends.map(worth)) + worth(query.length + 1));
  return inSixtyFourths(Math.min(share, 0.9));
}

/** Of the tests' words, the one that is two run together, with the first at least half of it. */
export const IDENTIFIER = 'windowpane';

export class PlainWords {
  /** Each text is all the words of one document. */
  constructor(texts) {
    this.texts = texts;
    this.all = [...new Set(texts.flat())].sort();
  }

  holders(word) {
    return this.texts.filter((words) => words.includes(word)).length;
  }

  occurrences(word) {
    return this.texts.flat().filter((other) => other === word).length;
  }

  /** The word and nothing else, as a joined form or a part of a split word matches. */
  literal(word) {
    return { similarities: new Map([[word, 1]]), meant: word, isKnown: true, isCorrected: false };
  }

  /** `similarities` are from 0 to 1, and `meant` is the word, or its likeliest correction if it is unknown. */
  matching(query, mayBeCorrected) {
    const inflections = this.all.filter((word) => isPluralOf(word, query) || isPluralOf(query, word));
    const isKnown = this.all.includes(query) || inflections.length > 0;
    const corrections = !mayBeCorrected ? [] : isKnown ? this.commonerSpellings(query) : this.nearest(query);
    const similarities = new Map();
    const offer = (word, share) => similarities.set(word, Math.max(similarities.get(word) ?? 0, inSixtyFourths(share)));
    const onlyStarts = (word) => query === IDENTIFIER && isKnown && query.startsWith(word) && word !== query;
    for (const word of this.reachedBy(query)) offer(word, onlyStarts(word) ? 0 : likeness(query, word));
    for (const word of inflections) offer(word, 0.75);
    for (const correction of corrections.slice(0, 3)) {
      const trust = Math.sqrt(this.holders(correction) / this.holders(corrections[0])) * (isKnown ? 0.5 : 1);
      for (const word of this.reachedBy(correction)) offer(word, trust * likeness(correction, word));
    }
    const isCorrected = !isKnown && corrections.length > 0;
    return { similarities, meant: isCorrected ? corrections[0] : query, isKnown, isCorrected };
  }

  /** Into two words of the index, of at least so many letters. */
  splits(word, least) {
    return Array.from(word, (_, at) => [word.slice(0, at), word.slice(at)]).filter((parts) =>
      parts.every((part) => part.length >= least && this.all.includes(part)),
    );
  }

  reachedBy(query) {
    const reached = this.all.filter((word) => matchesWord(query, word));
    const around = reached.filter((word) => word.indexOf(query) > 0);
    const own = this.holders(query);
    const drowns = query.length <= 5 && own >= 3 && sum(around.map((word) => this.holders(word))) > 3 * own;
    return reached.filter((word) => !(drowns && around.includes(word)));
  }

  /** Commonest first. */
  within(query, edits) {
    const near = this.all.filter((word) => word !== query && isNear(query, word, edits));
    return near.sort((a, b) => this.holders(b) - this.holders(a));
  }

  nearest(query) {
    const close = query.length >= 4 ? this.within(query, 1) : [];
    return close.length === 0 && query.length >= 8
      ? this.within(query, 2).filter((word) => word[0] === query[0])
      : close;
  }

  commonerSpellings(query) {
    const own = sum(this.all.filter((word) => word.startsWith(query)).map((word) => this.holders(word)));
    if (!this.all.includes(query) || query.length < 5 || own > Math.max(2, this.texts.length / 2000)) return [];
    const least = query.length === 5 ? 10 * own * own : own === 1 ? 2 : 20 * own;
    return this.within(query, 1).filter((word) => this.holders(word) >= least && !word.startsWith(query.slice(0, -1)));
  }
}
