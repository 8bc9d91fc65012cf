import type { NameKey } from '../../analysis/name-match.js';
import { Role } from '../../analysis/text-words.js';
import type { TextConditions, TextQuery } from '../../engine/query.js';
import type { Code, QueryTree } from '../parse/query-tree.js';
import type { SearchRequest } from '../request.js';
import { conditionOf, requiresWords } from './conditions.js';
import { reportCorrections } from './corrections-report.js';
import { nameKeysOf } from './name-keys.js';
import { type Part, partsOf } from './parts.js';
import { type Misspelling, type Plan, type TermSource, WordSet, type WordSets } from './plan.js';
import { TermTable } from './term-table.js';
import type { Vocabulary } from './vocabulary.js';
import { codeAt, type WordGraph } from './word-graph.js';
import type { WordMatch } from './word-match.js';

/** A phrase may read every document that has its rarest word, at about this many postings each. */
const PHRASE_COST = 100;
/** What it costs to open the postings of one word, in each segment's worth of documents. */
const [WORD_COST, DOCUMENTS_PER_WORD] = [16, 65536];

const phraseCostOf = (phrase: readonly WordMatch[]): number =>
  phrase.length > 1 ? PHRASE_COST * Math.min(...phrase.map(({ matched }) => matched.postings)) : 0;

/** A code is explained as one typed word, to which its edges add. */
const wholeCode = (text: string): TermSource => ({
  text,
  role: Role.joined,
  words: [new WordSet([], undefined)],
  isQuoted: false,
  isTyped: true,
  key: () => '',
  query: () => new TermTable().queryWith([]),
});

export class TextPlan implements Plan {
  readonly query: QueryTree;
  readonly names: readonly NameKey[];
  readonly scoring: TextQuery | undefined;
  readonly narrows: boolean;
  evidence: TextConditions | undefined = undefined;
  private readonly parts: readonly Part[];
  private readonly table = new TermTable();
  private conditions: TextConditions | undefined = undefined;

  constructor(
    readonly graph: WordGraph,
    private readonly request: SearchRequest,
    private readonly vocabulary: Vocabulary,
  ) {
    const { tree } = graph;
    const parts = partsOf(graph, request.fields, vocabulary.documentCount);
    for (let at = 0; at < parts.length; at++) if (!parts[at].isSilent) this.table.add(parts[at]);
    this.query = tree;
    this.parts = parts;
    this.names = nameKeysOf(graph, parts, request, vocabulary);
    this.scoring = parts.length > 0 ? this.table.queryWith(this.names) : undefined;
    const hasPieces =
      request.mode === 'lexical' &&
      (tree.clauses.some(({ needsEdge }) => needsEdge) ||
        graph.edges.some(({ edge }) => edge.kind === 'apart' || (request.matchAll && edge.from === edge.to)));
    this.narrows =
      !this.scoring || requiresWords(graph, request) || hasPieces || tree.phrases.length + tree.excluded.length > 0;
  }

  get cost(): number {
    const { phrases, excluded, edges } = this.graph;
    const perWord = (WORD_COST * this.vocabulary.documentCount) / DOCUMENTS_PER_WORD;
    let cost = 0;
    for (const { matched } of this.table.terms) cost += matched.postings + matched.ids.length * perWord;
    for (const phrase of phrases) cost += phraseCostOf(phrase);
    for (const phrase of excluded) cost += phraseCostOf(phrase) + phrase[0].matched.postings;
    for (const { matches } of edges) cost += phraseCostOf(matches);
    return cost;
  }

  matching(): TextConditions {
    const { graph, names, request, table } = this;
    this.conditions ??= { terms: table.terms, conditions: [conditionOf(graph, names, request, table)] };
    return this.conditions;
  }

  *sources(): Generator<TermSource> {
    const { text, clauses, phrases } = this.query;
    const sets = new Map<WordMatch, { set: WordSet; number: number }>();
    const entryOf = (match: WordMatch): { set: WordSet; number: number } => {
      const entry = sets.get(match) ?? { set: this.wordsOf(match), number: sets.size };
      sets.set(match, entry);
      return entry;
    };
    for (const [at, part] of this.parts.entries()) {
      const { edge, match, weight, phrase, bonus, isSilent } = part;
      const code = isSilent ? (codeAt(this.graph, at) as Code) : undefined;
      if (code?.from === at) yield wholeCode(text.slice(clauses[at].word.start, clauses[code.to - 1].word.end));
      if (code) continue;
      const words = edge?.words ?? [clauses[at].word];
      const [{ start, role }, { end }] = [words[0], words[words.length - 1]];
      const isWithinQuotes = phrases.some((quoted) => quoted[0].start <= start && end <= quoted[quoted.length - 1].end);
      yield {
        text: text.slice(start, end),
        role,
        words: (edge && phrase.length > 1 ? phrase : [match]).map((one) => entryOf(one).set),
        isQuoted: edge ? isWithinQuotes : clauses[at].isQuoted,
        isTyped: !edge,
        key: () => [weight, bonus, edge?.isSpaced, ...[match, ...phrase].map((one) => entryOf(one).number)].join(),
        query() {
          const table = new TermTable();
          table.add(part);
          return table.queryWith([]);
        },
      };
    }
  }

  phrases(): WordSets[] {
    return this.graph.phrases.map((phrase) => phrase.map((match) => this.wordsOf(match)));
  }

  misspellings(): Misspelling[] {
    return reportCorrections(this.graph, this.request);
  }

  private wordsOf({ matched }: WordMatch): WordSet {
    return new WordSet(this.vocabulary.textsOf(matched.ids), matched.completions?.start);
  }
}
