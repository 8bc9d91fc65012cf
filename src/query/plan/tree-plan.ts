import type { NameKey } from '../../analysis/name-match.js';
import type { FieldWeight, TextConditions, TextQuery } from '../../engine/query.js';
import { NONE } from '../../platform/none.js';
import type { PlanMemory } from '../cursor.js';
import { MAX_QUERY_WORDS } from '../parse/limits.js';
import { alwaysHas, type QueryTree } from '../parse/query-tree.js';
import type { SearchRequest } from '../request.js';
import { EVERY_DOCUMENT, joined } from './conditions.js';
import { reportCorrections } from './corrections-report.js';
import { evidenceOf } from './evidence.js';
import { GroupMarks } from './group-marks.js';
import type { FilterPart, Marks, Misspelling, Plan, Requirement, Requirements } from './plan.js';
import { conditionOf, type Group, groupOf, narrowsBy, type PlannedText, requiredIn } from './planned-text.js';
import { TermTable } from './term-table.js';
import type { Vocabulary } from './vocabulary.js';
import type { WordMatch } from './word-match.js';

/** A phrase may read every document that has its rarest word, at about this many postings each. */
const PHRASE_COST = 100;
/** What it costs to open the postings of one word, in each segment's worth of documents. */
const [WORD_COST, DOCUMENTS_PER_WORD] = [16, 65536];

const phraseCostOf = (phrase: readonly WordMatch[]): number =>
  phrase.length > 1 ? PHRASE_COST * Math.min(...phrase.map(({ matched }) => matched.postings)) : 0;

/** Names one clause of one text. */
export const clauseNumber = (text: number, clause: number): number => text * MAX_QUERY_WORDS + clause;
export const textOfClause = (number: number): number => Math.floor(number / MAX_QUERY_WORDS);

export type Tree = QueryTree<PlannedText>;

const hasFilters = (tree: Tree): boolean => tree.kind === 'filter' || ('parts' in tree && tree.parts.some(hasFilters));
const isAllFilters = (tree: Tree): boolean =>
  tree.kind === 'filter' || ('parts' in tree && tree.parts.length > 0 && tree.parts.every(isAllFilters));

/** Filters that every match must pass become masks, and so do not count. */
function canMissWithScore(tree: Tree, isRoot: boolean): boolean {
  if (tree.kind === 'text') return narrowsBy(tree.text);
  if (tree.kind === 'any') return tree.parts.some((part) => canMissWithScore(part, false));
  const rest = tree.kind === 'all' ? tree.parts.filter((part) => !(isRoot && isAllFilters(part))) : NONE;
  return rest.length !== 1 || canMissWithScore(rest[0], isRoot);
}

/** A name scores only for the whole of a query, but it is a way to match any part. */
const isSureToScore = ({ plans, place }: PlannedText): boolean =>
  plans.every(({ parts, names }) => parts.length > 0 && (place === 'whole' || names.length === 0));

/** The plan of a query with words: one text, or a tree of them. A score is the sum over all the texts that are not negated. */
export class TreePlan implements Plan {
  readonly scoring: TextQuery | undefined;
  readonly narrows: boolean;
  readonly hasFilters: boolean;
  readonly mayLackScore: boolean;
  /** Under `match: 'most'`, the numbers of the clauses that are still required. Set it before asking for the condition. */
  required: readonly number[] | undefined = undefined;
  private readonly table = new TermTable();
  /** By text. */
  private readonly groups: Group[][] = [];
  private conditions: Requirements | undefined = undefined;
  private knownMarks: Map<string, Marks> | undefined = undefined;

  /** `texts` are those of the tree, in order. */
  constructor(
    readonly text: string,
    readonly tree: Tree,
    readonly texts: readonly PlannedText[],
    readonly fields: readonly FieldWeight[],
    private readonly request: SearchRequest,
    private readonly vocabulary: Vocabulary,
    /** Whether a text has another reading than the typed one, which matched nothing. */
    private readonly isWide = false,
  ) {
    let names: readonly NameKey[] = NONE;
    let hasParts = false;
    for (let text = 0; text < texts.length; text++) {
      const { plans, place } = texts[text];
      this.groups.push([]);
      for (let at = 0; at < plans.length; at++) {
        const group = groupOf(plans[at], fields.length, this.table);
        this.groups[text].push(group);
        const parts = place === 'negated' ? NONE : plans[at].parts;
        for (let part = 0; part < parts.length; part++) if (!parts[part].isSilent) group.table.add(parts[part]);
        if (place === 'whole') names = names.length > 0 ? names.concat(group.names) : group.names;
        hasParts ||= parts.length > 0;
      }
    }
    this.scoring = hasParts ? this.table.queryWith(names) : undefined;
    // A vector gives every document a score.
    const needsWords = request.mode !== 'lexical' && (tree.kind !== 'text' || tree.text.needsWords);
    this.narrows = !hasParts || needsWords || canMissWithScore(tree, true);
    this.hasFilters = hasFilters(tree);
    this.mayLackScore = hasParts && tree.kind !== 'text' && !alwaysHas(tree, isSureToScore);
  }

  get cost(): number {
    const perWord = (WORD_COST * this.vocabulary.documentCount) / DOCUMENTS_PER_WORD;
    let cost = 0;
    for (const { matched } of this.table.terms) cost += matched.postings + matched.ids.length * perWord;
    for (const { plans, place } of this.texts) {
      for (const { graph } of plans) {
        for (const phrase of graph.phrases)
          cost += phraseCostOf(phrase) + (place === 'negated' ? phrase[0].matched.postings : 0);
        for (const phrase of graph.excluded) cost += phraseCostOf(phrase) + phrase[0].matched.postings;
        for (const { matches } of graph.edges) cost += phraseCostOf(matches);
      }
    }
    return cost;
  }

  get evidence(): TextConditions {
    const table = new TermTable();
    const groups = this.sought.map(({ plan }) => groupOf(plan.evidence, this.fields.length, table));
    const conditions = groups.map((group) => evidenceOf(group.plan, group.names, group.table));
    return { terms: table.terms, conditions: [joined('any', conditions)] };
  }

  matching(): Requirements {
    this.conditions ??= this.requiring(this.required);
    return this.conditions;
  }

  /** The condition of the query or of a branch, if `match: 'most'` required only these clauses. */
  requiring(clauses: readonly number[] | undefined, root = this.tree): Requirements {
    const isKept = clauses && new Set(clauses);
    const requirementOf = (tree: Tree): Requirement => {
      if (tree.kind === 'filter') return tree;
      if (tree.kind === 'optional') return EVERY_DOCUMENT;
      if (tree.kind !== 'text') {
        // Exclusions go last, since they rule out few documents.
        const parts = tree.parts.toSorted((a, b) => Number(a.kind === 'not') - Number(b.kind === 'not'));
        return joined<FilterPart>(tree.kind, parts.filter(({ kind }) => kind !== 'optional').map(requirementOf));
      }
      const text = this.texts.indexOf(tree.text);
      const all = requiredIn(tree.text);
      const isRelaxed = isKept && tree.text.plans[0]?.request.match === 'most';
      const required = isRelaxed ? all.filter((clause) => isKept.has(clauseNumber(text, clause))) : all;
      return conditionOf(tree.text, this.groups[text], required);
    };
    return { terms: this.table.terms, conditions: [requirementOf(root)] };
  }

  marks(field?: number): Marks {
    const isSearched = [this.fields, this.request.fields].some((list) => list.some((one) => one.field === field));
    const marksIn = ({ plan }: Group): boolean => !isSearched || plan.request.fields.some((one) => one.field === field);
    const key = this.sought.map((group) => Number(marksIn(group))).join('');
    this.knownMarks ??= new Map();
    const byText = this.groups.map((groups, at) => (this.texts[at].place === 'negated' ? [] : groups.filter(marksIn)));
    const marks = this.knownMarks.get(key) ?? new GroupMarks(byText, this.vocabulary);
    this.knownMarks.set(key, marks);
    return marks;
  }

  misspellings(): Misspelling[] {
    return this.texts.flatMap(({ plans, place }) => {
      const all = plans.map(({ graph, request }) => (place === 'negated' ? [] : reportCorrections(graph, request)));
      return all.flatMap((own, at) =>
        own.filter(
          ({ typed }) =>
            !all
              .slice(at + 1)
              .flat()
              .some((later) => later.typed === typed),
        ),
      );
    });
  }

  memory(): PlanMemory {
    return {
      weights: this.sought.flatMap(({ plan }) => plan.weights()),
      required: this.required,
      isWide: this.isWide || undefined,
    };
  }

  private get sought(): Group[] {
    return this.groups.filter((_, at) => this.texts[at].place !== 'negated').flat();
  }
}
