import { analyserOf } from '../../analysis/analyser.js';
import type { Steps } from '../../scheduling/pacing.js';
import { markPartial, unstoredPaths } from '../../schema/partial-documents.js';
import type { Schema } from '../../schema/settings.js';
import type { Scored } from '../execute/engine-calls.js';
import type { Matches } from '../execute/matches.js';
import type { Plan } from '../expand/plan.js';
import { explain } from '../present/explain.js';
import { addHighlights } from '../present/highlight.js';
import type { SearchRequest } from '../request.js';
import type { Hit, SearchResult } from '../results.js';
import type { Work } from '../work.js';
import type { Collector } from './collector.js';

/** A page of the best matches, with their documents. Other orders extend this, and choose the page in their own way. */
export class TopHitsCollector implements Collector<Hit<unknown>[]> {
  constructor(
    readonly request: SearchRequest,
    protected readonly schema: Schema,
  ) {}

  *collect(matches: Matches): Work<Hit<unknown>[]> {
    const { engine, snapshot, plan } = matches;
    const page = this.request.limit === 0 ? [] : yield* this.page(matches);
    const hits: Hit<unknown>[] = [];
    for (const { address, score } of page) {
      const document = snapshot.settings.store ? yield* engine.storedAt(address) : undefined;
      if (hits.push({ id: snapshot.idAt(address), score, document }) % 64 === 0) yield;
    }
    if (this.request.explain) {
      const explanations = yield* explain(engine, plan, this.request, page);
      for (const [at, hit] of hits.entries()) hit.explanation = explanations[at];
    }
    return hits;
  }

  present(hits: Hit<unknown>[], result: SearchResult<unknown>, plan: Plan): Steps<void> | undefined {
    const { highlight } = this.request;
    result.hits = hits;
    const { store } = this.schema.settings;
    if (Array.isArray(store)) {
      const unstored = unstoredPaths(this.schema);
      for (const { document } of hits) if (document) markPartial(document, unstored);
    }
    return highlight && addHighlights(hits, highlight, plan, analyserOf(this.schema.settings.profile));
  }

  protected *page(matches: Matches): Work<Scored[]> {
    const { offset, limit } = this.request;
    const best = yield* matches.best(offset + limit);
    return offset > 0 ? best.slice(offset) : best;
  }
}
