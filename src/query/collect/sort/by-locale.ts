import type { Scored } from '../../../engine/query.js';
import type { Steps } from '../../../scheduling/pacing.js';
import { HEAVY_STEP, inSteps, LIGHT_STEP, SharedSteps, sortedInSteps } from '../../../scheduling/steps.js';
import type { Value } from '../../../schema/values.js';
import type { Snapshot } from '../../../storage/snapshot.js';
import type { DocValues } from '../../../storage/values/doc-values.js';
import { LongList } from '../../../storage/values/long-list.js';
import { lookUp, type SortOrder } from './sort-order.js';
import { type Column, type Route, type Stop, Walk } from './walk.js';

/** Where the candidates have this share of a column's keywords, all of them are sorted, and the order is kept. */
const KEPT_SHARE = 1 / 8;
const KEPT_LOCALES = 4;

const keptOrders = new WeakMap<DocValues, Map<string, SharedSteps<Uint32Array>>>();

function* ordinalsWhere(size: number, passes: (ordinal: number) => boolean): Steps<number[]> {
  const ordinals: number[] = [];
  yield* inSteps(0, size, LIGHT_STEP, (from, to) => {
    for (let ordinal = from; ordinal < to; ordinal++) if (passes(ordinal)) ordinals.push(ordinal);
  });
  return ordinals;
}

function* collated({ dictionary }: DocValues, ordinals: number[], collator: Intl.Collator): Steps<Uint32Array> {
  const keywords = new LongList<string>();
  yield* inSteps(0, ordinals.length, HEAVY_STEP, (from, to) => {
    for (let at = from; at < to; at++) keywords.add(dictionary.at(ordinals[at]) as string);
  });
  const { compare } = collator;
  return new Uint32Array(yield* sortedInSteps(ordinals, (a, b) => compare(keywords.at(a), keywords.at(b)) < 0));
}

function* wholeOrder(values: DocValues, collator: Intl.Collator): Steps<Uint32Array> {
  return yield* collated(values, yield* ordinalsWhere(values.missing, () => true), collator);
}

/** Sorts keywords as the speakers of a language do. */
export class ByLocale extends Walk implements SortOrder {
  private readonly collator: Intl.Collator;

  constructor(
    snapshot: Snapshot,
    field: number,
    private readonly descending: boolean,
    private readonly locale: string,
  ) {
    super(snapshot, field);
    this.collator = new Intl.Collator(locale);
  }

  compare(a: Value, b: Value): number {
    return (this.descending ? -1 : 1) * this.collator.compare(a as string, b as string);
  }

  valuesOf(hits: readonly Scored[]): Steps<(Value | undefined)[]> {
    return lookUp(this.snapshot, this.field, hits, (values, document) =>
      Array.from(values.ordinalsOf(document))
        .map((ordinal) => values.valueAt(ordinal))
        .reduce((first, value) => (this.compare(value as Value, first as Value) < 0 ? value : first)),
    );
  }

  /** Merges the orders of the columns. */
  protected *route(columns: readonly Column[]): Route {
    const cursors: { rest: Iterator<Stop, undefined>; next: Stop }[] = [];
    for (const column of columns) {
      const rest = this.stopsOf(column, yield* this.orderOf(column));
      const next = rest.next().value;
      if (next) cursors.push({ rest, next });
    }
    while (cursors.length > 0) {
      const first = cursors.reduce((a, b) => (this.compare(b.next.value, a.next.value) < 0 ? b : a));
      yield first.next;
      const next = first.rest.next().value;
      if (next) first.next = next;
      else cursors.splice(cursors.indexOf(first), 1);
    }
  }

  private *stopsOf(column: Column, order: Uint32Array): Generator<Stop, undefined> {
    for (let at = 0; at < order.length; at++) {
      const ordinal = order[this.descending ? order.length - 1 - at : at];
      if (column.counts[ordinal] > 0) yield { column, ordinal, value: column.values.dictionary.at(ordinal) };
    }
  }

  /** Ascending. It has at least the ordinals of the candidates. */
  private *orderOf({ values, counts }: Column): Steps<Uint32Array> {
    const { locale, collator } = this;
    const kept = keptOrders.get(values) ?? new Map<string, SharedSteps<Uint32Array>>();
    let order = kept.get(locale);
    if (!order) {
      const held = yield* ordinalsWhere(counts.length, (ordinal) => counts[ordinal] > 0);
      if (held.length < KEPT_SHARE * counts.length) return yield* collated(values, held, collator);
      if (kept.size === KEPT_LOCALES) kept.delete(kept.keys().next().value as string);
      order = new SharedSteps(() => wholeOrder(values, collator));
      keptOrders.set(values, kept.set(locale, order));
    }
    return yield* order.result();
  }
}
