// The path of a query on a site: the planner of every index, with its words and postings from the pieces.

import { analyserOf } from '../analysis/analyser.js';
import { Letters } from '../analysis/name-match.js';
import { isExtra } from '../analysis/text-words.js';
import type { Scored, TextConditions, TextQuery } from '../engine/query.js';
import { SearchedFields } from '../engine/scorer/searched-fields.js';
import { firstFailing } from '../platform/bisection.js';
import type { Planning } from '../query/executor.js';
import type { Plan } from '../query/plan/plan.js';
import { Planner } from '../query/planner.js';
import { highlighterOf } from '../query/present/highlighter.js';
import type { SearchRequest } from '../query/request.js';
import type { Hit, SearchResult } from '../query/results.js';
import { waitFor, workLater } from '../query/work.js';
import { runPaced } from '../scheduling/pacing.js';
import { TOLERANT } from '../schema/settings.js';
import type { SiteDocument } from './format.js';
import { nameScores, type SiteIndex, SiteMatches } from './matches.js';
import type { Pieces } from './pieces.js';
import { MOST_PIECES, SiteVocabulary } from './vocabulary.js';

const HIGHLIGHTED = ['title', 'headings', 'text'];

export type SiteRequest = Pick<SearchRequest, 'limit' | 'offset' | 'prefix' | 'match' | 'syntax' | 'signal'> & {
  readonly highlight: boolean;
};

/** What a search of a site gives. */
export type SiteResult = Required<Pick<SearchResult<SiteDocument, number>, 'hits' | 'total' | 'corrections'>>;

/** Searches one build of a site. */
export class SiteSearch {
  private readonly index: SiteIndex;
  private readonly planning: Planning;
  /** The first section of each piece of text. */
  private readonly starts = [0];

  constructor(
    readonly pieces: Pieces,
    private readonly base: string,
  ) {
    const { fields, sections } = pieces.manifest;
    const [vocabulary, searched] = [
      new SiteVocabulary(pieces),
      new SearchedFields(fields.map(([, weight], field) => ({ field, weight }))),
    ];
    this.index = { pieces, vocabulary, fields: searched };
    for (const count of sections) this.starts.push(this.starts[this.starts.length - 1] + count);
    this.planning = {
      vocabulary,
      schema: { settings: vocabulary.settings, fields: fields.map(([path]) => path) },
      lookUp: (asker) =>
        waitFor(async () => {
          for (let asked = asker.questions(); asked; asked = asker.questions()) {
            const hasNames = Promise.all(
              asked.names.map(async (key) => (await nameScores(pieces, [key], searched)).size > 0),
            );
            asker.learn(await vocabulary.answer(asked.probes, hasNames));
          }
        }),
      firstMet: ({ query }) =>
        waitFor(async () => {
          const { terms, conditions } = query as TextConditions;
          const matches = await SiteMatches.of(this.index, terms, conditions);
          const first = conditions.findIndex((condition) => matches.sections(condition).length > 0);
          return first < 0 ? conditions.length : first;
        }),
    };
  }

  async run(query: string, given: SiteRequest): Promise<SiteResult> {
    const { offset, limit, signal } = given;
    this.prefetchNames(query);
    const planner = new Planner(this.planning, this.requestOf(given));
    let plan = await workLater(planner.plan(query), signal);
    let ranked = await this.rank(plan);
    const wider = ranked.length === 0 && (await workLater(planner.widen(plan, false), signal));
    if (wider) [plan, ranked] = [wider, await this.rank(wider)];
    signal?.throwIfAborted();
    const hits = await Promise.all(ranked.slice(offset, offset + limit).map((scored) => this.hitOf(scored)));
    const highlightsOf = given.highlight && (await runPaced(highlighterOf(HIGHLIGHTED, plan, this.planning.schema)));
    if (highlightsOf) for (const hit of hits) hit.highlights = await runPaced(highlightsOf(hit.document));
    const corrections = plan
      .misspellings()
      .flatMap(({ typed, readings: [searched] }) => (searched ? { word: typed, searched } : []));
    return { hits, total: ranked.length, corrections };
  }

  /** They will be needed after the words, and can come at the same time. */
  private prefetchNames(query: string): void {
    const words = analyserOf(this.pieces.manifest.profile)
      .wordsOf(query)
      .filter(({ role }) => !isExtra(role));
    if (words.length > 0)
      this.pieces.around('names', new Letters(words.map(({ text }) => text)).text, MOST_PIECES).catch(() => undefined);
  }

  private async rank(plan: Plan): Promise<Scored[]> {
    const query = plan.scoring as TextQuery | undefined;
    if (!query) return [];
    const { terms, conditions } = plan.narrows
      ? (plan.matching() as TextConditions)
      : { terms: query.terms, conditions: [] };
    return (await SiteMatches.of(this.index, terms, conditions, query.names)).ranked(query, conditions[0]);
  }

  private async hitOf({ address, score }: Scored): Promise<Hit<SiteDocument, number>> {
    const { starts } = this;
    const piece = firstFailing(0, starts.length, (at) => starts[at] <= address) - 1;
    const { url, title, headings, text } = (await this.pieces.get<SiteDocument[]>('sections', piece))[
      address - starts[piece]
    ];
    return { id: address, score, document: { url: this.base + url, title, headings: [...headings], text } };
  }

  /** Only what the planner reads. */
  private requestOf({ prefix, match, syntax }: SiteRequest): SearchRequest {
    const request: Partial<SearchRequest> = {
      prefix,
      match,
      syntax,
      mode: 'lexical',
      corrections: true,
      tolerate: { ...TOLERANT, inside: false },
      fields: this.index.fields.list,
      fieldNumbers: null,
      fieldTolerances: new Map(),
    };
    return request as SearchRequest;
  }
}
