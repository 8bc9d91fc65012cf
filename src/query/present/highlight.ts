import type { Steps } from '../../scheduling/pacing.js';
import { htmlFieldsOf, type Schema } from '../../schema/settings.js';
import { VisibleDocument } from '../../schema/visible-document.js';
import type { Plan } from '../plan/plan.js';
import type { Hit } from '../results.js';
import { highlighterOf } from './highlighter.js';

export function* addHighlights(
  hits: Hit<unknown>[],
  fields: readonly string[],
  plan: Plan,
  schema: Schema,
): Steps<void> {
  if (hits.length === 0) return;
  const highlightsOf = yield* highlighterOf(fields, plan, schema);
  const htmlFields = htmlFieldsOf(schema.settings).filter((path) => fields.includes(path));
  for (const hit of hits) {
    const visible = new VisibleDocument(hit.document as object, htmlFields);
    if (htmlFields.length > 0) yield;
    hit.highlights = visible.moved(yield* highlightsOf(visible.document), 'inSource');
  }
}
