// From a query to its plan. This asks the index all that the rules in `plan` need to know.
import type { FieldWeight } from '../engine/query.js';
import type { Planning } from './executor.js';
import { checkCount, MAX_PHRASES, MAX_TREE_WORDS } from './parse/limits.js';
import { needsPreparing, type Prepared, parseQuery, parseWords, prepare } from './parse/parse-query.js';
import type { Code, ParsedText, Query } from './parse/parsed-text.js';
import { leaf, type Place, type QueryTree, soughtText, type TreeText, textsIn, withTexts } from './parse/query-tree.js';
import { codeCondition } from './plan/conditions.js';
import { trustsCorrections } from './plan/evidence.js';
import { fieldGroupsOf, fieldsOfAll } from './plan/field-groups.js';
import { alternativesIn, ClauseCounts, rarestFirst } from './plan/most-words.js';
import { planPaper } from './plan/paper-plan.js';
import { listing, type Plan, wordless } from './plan/plan.js';
import type { PlannedText } from './plan/planned-text.js';
import { QueryWords } from './plan/query-words.js';
import { asInitials, mayBeRespelt, Respellings } from './plan/respellings.js';
import { TextPlan } from './plan/text-plan.js';
import { type Tree, TreePlan, textOfClause } from './plan/tree-plan.js';
import { needsEvidence } from './plan/word-graph.js';
import type { SearchRequest } from './request.js';
import type { Work } from './work.js';

type Revision = (parsed: ParsedText) => ParsedText;

const hasWords = (query: Query): query is ParsedText =>
  query.kind === 'words' &&
  query.clauses.length + query.edges.length + query.excluded.length + query.phrases.length > 0;

const withoutTypos = (request: SearchRequest): SearchRequest => ({
  ...request,
  tolerate: { ...request.tolerate, typos: false },
});

/** A string, as a tree that follows the options of the search. */
export function wholeText(text: string, { match, prefix, tolerate, syntax }: SearchRequest): QueryTree {
  return leaf({ text, fields: undefined, match, prefix, tolerate, syntax, isPhrase: false, isRequired: false });
}

export class Planner {
  constructor(
    private readonly executor: Planning,
    private readonly request: SearchRequest,
  ) {}

  *plan(query: string | QueryTree): Work<Plan> {
    if (typeof query !== 'string') return yield* this.planTree(query);
    const { request } = this;
    const { settings } = this.executor.schema;
    const prepared = needsPreparing(query, settings) ? yield* prepare(query, settings) : undefined;
    const parsed = parseQuery(query, request, settings, prepared);
    if (!hasWords(parsed)) return this.planWithoutWords(parsed);
    if (request.fieldTolerances.size > 0) return yield* this.planTree(wholeText(query, request));
    const plan = this.planOfOne([yield* this.planText(parsed, request, 1)], request.mode === 'lexical', request.fields);
    if (request.match === 'most') yield* this.relax(plan);
    return plan;
  }

  /** `revise` may change each text once it is parsed. */
  *planTree(tree: QueryTree, revise?: Revision): Work<TreePlan> {
    const { request, executor } = this;
    const given = textsIn(tree);
    const fields = fieldsOfAll(
      given.map(([text]) => text),
      request,
      executor.schema,
    );
    const texts: PlannedText[] = [];
    let [words, phrases] = [0, 0];
    for (const [text, place] of given) {
      const plans = yield* this.planGroups(text, place, fields, revise);
      const needsWords = request.mode === 'lexical' || text.isRequired || place === 'negated';
      texts.push({ plans, place, isPhrase: text.isPhrase, needsWords });
      const parsed = plans[0]?.graph.parsed;
      words += parsed?.clauses.length ?? 0;
      phrases += parsed?.phrases.filter(({ length }) => length > 1).length ?? 0;
      checkCount(words, MAX_TREE_WORDS, 'or more words');
      checkCount(phrases, MAX_PHRASES, 'or more phrases');
    }
    const plan = new TreePlan(soughtText(tree), withTexts(tree, texts), texts, fields, request, executor.vocabulary);
    if (request.match === 'most') yield* this.relax(plan);
    return plan;
  }

  /**
   * Where nothing matches, even before `where`: the plan in which each text that matches nothing has its likeliest other
   * reading. Unless it `mayHaveMatches`, the plan is known to have none.
   */
  *widen(plan: Plan, mayHaveMatches: boolean): Work<Plan | undefined> {
    if (!(plan instanceof TreePlan) || !plan.texts.some(mayWiden)) return undefined;
    if (mayHaveMatches && (yield* this.hasMatches(plan))) return undefined;
    const texts = [...plan.texts];
    for (const [at, text] of texts.entries()) {
      if (!mayWiden(text)) continue;
      const alone = this.planOfOne(text.plans, true, plan.fields);
      if (plan.tree.kind !== 'text' && (yield* this.hasMatches(alone))) continue;
      const plans = yield* this.widenText(alone);
      if (plans) texts[at] = { ...text, plans };
    }
    if (texts.every((text, at) => text === plan.texts[at])) return undefined;
    return new TreePlan(
      plan.text,
      withTexts(plan.tree, texts),
      texts,
      plan.fields,
      this.request,
      this.executor.vocabulary,
      true,
    );
  }

  private planOfOne(plans: readonly TextPlan[], needsWords: boolean, fields: readonly FieldWeight[]): TreePlan {
    const text: PlannedText = { plans, place: 'whole', isPhrase: false, needsWords };
    return new TreePlan(plans[0].graph.parsed.text, leaf(text), [text], fields, this.request, this.executor.vocabulary);
  }

  private planWithoutWords({ kind, text }: Query): Plan {
    if (kind === 'grams') return planPaper(text, this.request, this.executor.vocabulary);
    return (kind === 'blank' ? listing : wordless)(text, this.request);
  }

  private *planGroups(
    text: TreeText,
    place: Place,
    fields: readonly FieldWeight[],
    revise?: Revision,
  ): Work<TextPlan[]> {
    const { schema } = this.executor;
    const all = needsPreparing(text.text, schema.settings) ? yield* prepare(text.text, schema.settings) : {};
    const prepared: Prepared = place === 'negated' ? { words: all.words } : all;
    const plans: TextPlan[] = [];
    for (const { request, scale } of fieldGroupsOf(text, fields, this.request, schema)) {
      const { prefix, syntax, match, tolerate } = request;
      const options = { prefix, syntax, match, tolerate, isPhrase: text.isPhrase };
      const parsed = parseWords(text.text, schema.settings, options, prepared);
      if (!hasWords(parsed)) continue;
      for (const [at, clause] of parsed.clauses.entries())
        clause.isHeldElsewhere = plans.some(({ graph }) => graph.matches[at].documents > 0);
      plans.push(yield* this.planText(revise?.(parsed) ?? parsed, request, scale));
    }
    return plans;
  }

  private *planText(parsed: ParsedText, request: SearchRequest, scale: number): Work<TextPlan> {
    const { vocabulary } = this.executor;
    const words = new QueryWords(parsed, request, vocabulary);
    yield* this.executor.lookUp(words, request);
    let plan = new TextPlan(words.graph(parsed.codes), request, vocabulary, scale);
    const codes = parsed.codes.length > 0 ? yield* this.heldCodes(plan) : parsed.codes;
    if (codes.length < parsed.codes.length) plan = new TextPlan(words.graph(codes), request, vocabulary, scale);
    if (needsEvidence(request) && request.tolerate.typos && !trustsCorrections(plan.graph))
      plan.evidence = yield* this.planText(parsed, withoutTypos(request), scale);
    return plan;
  }

  /** Those of the text, less the doubtful ones that no document has. */
  private *heldCodes(plan: TextPlan): Work<Code[]> {
    const {
      graph,
      request: { fields },
    } = plan;
    const held: Code[] = [];
    for (const code of graph.parsed.codes) {
      const isSure = code.kind !== 'doubtful';
      const cost = isSure ? 0 : this.planOfOne([plan], true, fields).cost;
      if (isSure || (yield* this.executor.firstMet({ query: codeCondition(graph, code), fields }, cost, false)) === 0)
        held.push(code);
    }
    return held;
  }

  /** Has the plan require as many of its rarest words as some document under `where` has. */
  private *relax(plan: TreePlan): Work<void> {
    const { executor } = this;
    plan.required = this.request.paging?.after?.required;
    if (plan.required) return;
    const counts = plan.texts.map(({ plans, isPhrase }) =>
      !isPhrase && plans[0]?.request.match === 'most' ? new ClauseCounts(plans, executor.vocabulary) : undefined,
    );
    for (const own of counts) if (own) yield* executor.lookUp(own, own.searched);
    let required = rarestFirst(plan.texts, counts);
    // Each alternative goes first, by itself. Otherwise one that matches would leave the others strict.
    for (const branch of alternativesIn(plan.tree)) {
      const texts = new Set(textsIn(branch).map(([text]) => text));
      const own = required.filter((clause) => texts.has(plan.texts[textOfClause(clause)]));
      const dropped = own.length > 1 ? own.slice(yield* this.countMet(plan, branch, own)) : [];
      required = required.filter((clause) => !dropped.includes(clause));
    }
    plan.required = required.slice(0, yield* this.countMet(plan, plan.tree, required));
  }

  /** How many of the first clauses a branch can require, and still match. */
  private *countMet(plan: TreePlan, branch: Tree, clauses: readonly number[]): Work<number> {
    // A condition that is met is quick to test, and one that is not reads every segment. So this starts from the fewest.
    let [met, unmet] = [0, clauses.length + 1];
    while (met + 1 < unmet) {
      const count = Math.min(met + Math.max(1, met >> 1), (met + unmet) >> 1);
      const matching = { query: plan.requiring(clauses.slice(0, count), branch), fields: plan.fields };
      if ((yield* this.executor.firstMet(matching, plan.cost, true)) === 0) met = count;
      else unmet = count;
    }
    return met;
  }

  private *hasMatches(plan: TreePlan): Work<boolean> {
    return (yield* this.executor.firstMet({ query: plan.matching(), fields: plan.fields }, plan.cost, false)) === 0;
  }

  /** For the plan of one text. Only the fields that tolerate the most get the other reading. */
  private *widenText({ texts: [{ plans }], fields, cost }: TreePlan): Work<TextPlan[] | undefined> {
    const { executor } = this;
    const [stricter, { graph, request, scale }] = [plans.slice(0, -1), plans[plans.length - 1]];
    const initials = asInitials(graph, request);
    const unfinished = initials && [...stricter, yield* this.planText(initials, withoutTypos(request), scale)];
    if (unfinished && (yield* this.hasMatches(this.planOfOne(unfinished, true, fields)))) return unfinished;
    if (!mayBeRespelt(graph.parsed, request)) return undefined;
    const respellings = new Respellings(graph, request, executor.vocabulary);
    yield* executor.lookUp(respellings, request);
    const query = respellings.trials();
    const { length } = query.conditions;
    const first = length > 0 ? yield* executor.firstMet({ query, fields: request.fields }, cost * length, false) : 0;
    return first < length ? [...stricter, yield* this.planText(respellings.respelt(first), request, scale)] : undefined;
  }
}

function mayWiden({ plans, place, isPhrase }: PlannedText): boolean {
  const loosest = plans[plans.length - 1];
  if (!loosest || place === 'negated' || isPhrase) return false;
  return (
    mayBeRespelt(loosest.graph.parsed, loosest.request) || asInitials(loosest.graph, loosest.request) !== undefined
  );
}
