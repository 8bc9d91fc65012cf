// Names the rule by which a word of a document matched, for `explain`.
import { Role } from '../../analysis/text-words.js';
import type { Edge } from '../parse/parsed-text.js';
import type { MatchRule } from '../results.js';
import { isForm } from '../words/forms.js';
import { writesCode } from './parts.js';
import type { WordGraph } from './word-graph.js';
import type { WordMatch } from './word-match.js';

function ruleOfEdge(word: string, graph: WordGraph, edge: Edge): MatchRule {
  if (edge.seeking === 'synonym') return 'synonym';
  if (writesCode(graph, edge)) return 'code';
  const typed = graph.parsed.clauses.slice(edge.from, edge.to).map((clause) => clause.word.text);
  const isExact = edge.words.some(({ text, role }) => text === word && role !== Role.joined && role !== Role.word);
  if (isExact) return 'exact';
  if (edge.words.map(({ text }) => text).join('') !== typed.join('')) return 'spelling';
  return edge.words.length > typed.length ? 'split' : 'join';
}

/** `way` is an edge, or the position of a clause. `position` is that of the word among the match's, or -1 for a completion. */
export function ruleOf(
  word: string,
  graph: WordGraph,
  way: Edge | number,
  position: number,
  match: WordMatch,
): MatchRule {
  if (typeof way !== 'number') return ruleOfEdge(word, graph, way);
  const {
    word: { text: typed },
    isUnfinished,
    isRespelt,
  } = graph.parsed.clauses[way];
  if (isRespelt) return 'typo';
  if (word === typed) return 'exact';
  const noted = match.matched.ruleAt(position);
  if (noted) return noted;
  if (isUnfinished && word.startsWith(typed)) return 'prefix';
  return word.includes(typed) && !isForm(typed, word) ? 'inside' : 'form';
}
