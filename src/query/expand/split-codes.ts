import type { Word } from '../../analysis/text-words.js';
import { Role } from '../../analysis/text-words.js';
import type { Clause, QueryTree } from '../parse/query-tree.js';
import { literalLookup } from './lookup.js';
import type { WordExpander } from './word-expander.js';

const DIGIT = /\d/;
const CODE = /^(\D{2,})(\d+)$|^(\d+)(\D{2,})$/;

/** `512gb` becomes `512 gb`, with itself as an alternative, where the index has both of those and not the whole. */
export function withCodesSplit(tree: QueryTree, expander: WordExpander): QueryTree {
  if (!tree.clauses.some(({ word }) => DIGIT.test(word.text))) return tree;
  const isLive = (word: Word): boolean => expander.find([literalLookup(word)])[0].live;
  const alternatives = [...tree.alternatives];
  const clauses = tree.clauses.flatMap((clause): Clause[] => {
    const { word, isQuoted, isUnfinished } = clause;
    const texts = word.role === Role.word ? CODE.exec(word.text)?.slice(1).filter(Boolean) : undefined;
    if (!texts || isQuoted || isLive(word)) return [clause];
    const parts = texts.map((text) => ({ ...word, text }));
    if (!parts.every(isLive)) return [clause];
    const whole = { words: [{ ...word, role: Role.joined }], isUnfinished };
    alternatives.push(whole);
    return parts.map((part, at) => ({
      word: part,
      isQuoted,
      isUnfinished: isUnfinished && at === parts.length - 1,
      alternatives: [...clause.alternatives, whole],
    }));
  });
  return { ...tree, clauses, alternatives };
}
