// A typo can make another real word, as in `stainless steal pan`. Only the other words of the query give it away.

import { Role } from '../../analysis/text-words.js';
import type { Answers, Asker, Questions } from '../../engine/lookup.js';
import { NO_CEILING } from '../../engine/lookup.js';
import type { TextConditions } from '../../engine/query.js';
import type { ParsedText } from '../parse/parsed-text.js';
import type { SearchRequest } from '../request.js';
import { askOneEdit, Round, UNASKED } from '../words/probes.js';
import { hasDigit, plainWord } from '../words/sought-word.js';
import { allOf, costed, requiredClauses, wayOf, withOperators } from './conditions.js';
import { type NearWord, nearWordsOf } from './corrections.js';
import { TermTable } from './term-table.js';
import type { Vocabulary } from './vocabulary.js';
import { codeAt, isMet, type WordGraph } from './word-graph.js';
import { exactMatch } from './word-match.js';

const [MOST_WORDS, MOST_RESPELLINGS, MOST_INITIALS] = [8, 12, 4];
const LONGEST_INITIAL = 4;
const NEAR_WORD_BYTES = 100;

/** Whether a query that matches nothing is worth trying with one word changed. */
export function mayBeRespelt({ excluded, clauses }: ParsedText, { match, tolerate, mode }: SearchRequest): boolean {
  // With an exclusion, finding nothing may be the right answer.
  if (match !== 'all' || !tolerate.typos || mode !== 'lexical' || excluded.length > 0) return false;
  return clauses.length > 1 && clauses.length <= MOST_WORDS;
}

/** `mar tho` may be Margaret Thornton: the query with every word unfinished, if it is one that is being typed. */
export function asInitials(
  { parsed, codes }: WordGraph,
  { match, tolerate, mode }: SearchRequest,
): ParsedText | undefined {
  const { clauses, phrases, excluded } = parsed;
  if (match !== 'all' || !tolerate.forms || mode !== 'lexical' || !clauses.at(-1)?.isUnfinished) return undefined;
  const isPlain =
    codes.length + phrases.length + excluded.length === 0 && clauses.every(({ word }) => word.role === Role.word);
  if (!isPlain || clauses.length < 2 || clauses.length > MOST_INITIALS) return undefined;
  // A longer word matches those that it starts anyway, and a longer number is another number.
  const opened = clauses.map((clause) =>
    clause.isUnfinished || hasDigit(clause.word.text) || clause.word.text.length > LONGEST_INITIAL
      ? clause
      : { ...clause, isUnfinished: true },
  );
  return opened.some((clause, at) => clause !== clauses[at]) ? { ...parsed, clauses: opened } : undefined;
}

/** One clause of a query, and a neighbour of its word to put in its place. */
interface Respelling {
  readonly clause: number;
  readonly near: NearWord;
  readonly odds: number;
}

export class Respellings implements Asker {
  /** By clause: its word with its neighbours, once they are known. */
  private readonly neighbours: (readonly NearWord[] | undefined)[] = [];
  private readonly probes: number[] = [];
  private readonly keys: string[] = [];
  private likeliest: Respelling[] = [];

  constructor(
    private readonly graph: WordGraph,
    request: SearchRequest,
    private readonly vocabulary: Vocabulary,
  ) {
    const { clauses } = graph.parsed;
    // No change to another word can make up for one that nothing meets.
    const unmet = clauses.flatMap(({ isOptional }, at) => (isOptional || isMet(graph, at) ? [] : at));
    for (const [at, { word, isQuoted }] of clauses.entries()) {
      const mayChange =
        !isQuoted && word.role === Role.word && !codeAt(graph, at) && unmet.every((other) => other === at);
      this.keys.push(`near ${word.text} ${request.fieldNumbers}`);
      this.neighbours.push(mayChange ? (vocabulary.cache.get(this.keys[at]) as NearWord[] | undefined) : []);
    }
  }

  questions(): Questions | undefined {
    const round = new Round();
    for (const [at, { word }] of this.graph.parsed.clauses.entries())
      this.probes[at] = this.neighbours[at] ? UNASKED : askOneEdit(plainWord(word.text, word.role), round, NO_CEILING);
    return round.isEmpty ? undefined : round;
  }

  learn(answers: Answers): void {
    for (const [at, probe] of this.probes.entries()) {
      if (this.neighbours[at]) continue;
      const neighbours = nearWordsOf(answers, probe).slice(0, MOST_RESPELLINGS + 1);
      this.vocabulary.cache.keep(this.keys[at], neighbours, NEAR_WORD_BYTES * neighbours.length);
      this.neighbours[at] = neighbours;
    }
  }

  /** A condition for each change of one word, likeliest first: a common word in place of a rare one. */
  trials(): TextConditions {
    const { graph } = this;
    const changes: Respelling[] = [];
    for (const [clause, { word }] of graph.parsed.clauses.entries()) {
      const neighbours = this.neighbours[clause] ?? [];
      const own = neighbours.find((near) => near.word === word.text)?.holders ?? graph.matches[clause].documents;
      for (const near of neighbours)
        if (near.word !== word.text) changes.push({ clause, near, odds: near.holders / (own + 1) });
    }
    this.likeliest = changes.sort((a, b) => b.odds - a.odds).slice(0, MOST_RESPELLINGS);
    const table = new TermTable();
    const required = changes.length > 0 ? requiredClauses(graph, table) : [];
    const conditions = this.likeliest.map(({ clause, near }) => {
      const changed = required.map((one) =>
        one.position === clause ? costed(clause, [wayOf(exactMatch(near))], table) : one,
      );
      return withOperators(allOf(changed), [{ graph, table }]);
    });
    return { terms: table.terms, conditions };
  }

  /** The query with the change of one of those. */
  respelt(trial: number): ParsedText {
    const { parsed } = this.graph;
    const { clause: changed, near } = this.likeliest[trial];
    const typed = parsed.clauses[changed].word;
    const word = { text: near.word, role: typed.role, start: typed.start, end: typed.end };
    return {
      ...parsed,
      placed: parsed.placed.map((other) => (other === typed ? word : other)),
      clauses: parsed.clauses.map((clause, at) =>
        at === changed ? { ...clause, word, synonyms: [], isRespelt: true } : clause,
      ),
    };
  }
}
