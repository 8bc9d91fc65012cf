// An engine knows nothing of filters. Where a query mixes them with words, as `label:bug OR crash` does, this joins the two.
import type { Bitmap, Masks } from '../../engine/engine.js';
import type { Condition, FieldWeight, Term } from '../../engine/query.js';
import { liveBits } from '../../storage/segment.js';
import { EVERY_DOCUMENT } from '../plan/conditions.js';
import type { Requirement } from '../plan/plan.js';
import type { Work } from '../work.js';
import type { EngineCalls } from './engine-calls.js';
import { masksOf } from './filter.js';
import { butNot, either } from './masks.js';

export const isWordsAlone = (part: Requirement): part is Condition =>
  part.kind !== 'filter' && (!('parts' in part) || part.parts.every(isWordsAlone));

/** A condition for an engine, and the documents that it is to be tried on. */
export interface Masked {
  readonly condition: Condition;
  readonly masks: Masks | null;
}

export class RequirementFinder {
  constructor(
    private readonly engine: EngineCalls,
    private readonly terms: readonly Term[],
    private readonly fields: readonly FieldWeight[],
    private readonly cost: number,
  ) {}

  /** Turns each required part that has a filter into masks. */
  *masked(requirement: Requirement, given: Masks | null): Work<Masked> {
    if (isWordsAlone(requirement)) return { condition: requirement, masks: given };
    if (requirement.kind !== 'all') return { condition: EVERY_DOCUMENT, masks: yield* this.all(requirement, given) };
    const parts: Condition[] = [];
    let masks = given;
    for (const part of requirement.parts) {
      const settled = yield* this.masked(part, masks);
      if (settled.condition !== EVERY_DOCUMENT) parts.push(settled.condition);
      masks = settled.masks;
    }
    return { condition: { kind: 'all', parts }, masks };
  }

  /** The documents under the masks that meet it. */
  *all(requirement: Requirement, given: Masks | null): Work<Bitmap[]> {
    const { engine, terms, fields, cost } = this;
    const { snapshot } = engine;
    if (requirement.kind === 'filter') return (yield* masksOf(requirement.filter, snapshot, given)) as Bitmap[];
    if (isWordsAlone(requirement) || requirement.kind === 'all') {
      const { condition, masks } = yield* this.masked(requirement, given);
      return yield* engine.match({ query: { terms, conditions: [condition] }, fields }, masks, cost);
    }
    let met = snapshot.masksOf([]);
    for (const part of requirement.parts) met = either(met, yield* this.all(part, given));
    return requirement.kind === 'any'
      ? met
      : butNot(
          snapshot.views.map((view, at) => given?.[at] ?? liveBits(view)),
          met,
        );
  }
}
