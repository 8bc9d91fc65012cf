import type { Bound, Filter } from './where.js';

function excludeEachOther(low: Bound, high: Bound): boolean {
  if (!low.operator.startsWith('gt') || !high.operator.startsWith('lt')) return false;
  return low.operator === 'gte' && high.operator === 'lte' ? low.value > high.value : low.value >= high.value;
}

/** The items of an `and` or an `or`, with those of the lists of its own kind inside it. */
function itemsOf(filter: Filter, kind: 'and' | 'or'): Filter[] {
  return filter.kind === kind ? filter.filters.flatMap((item) => itemsOf(item, kind)) : [filter];
}

function holdsOpposites(items: readonly Filter[], kind: 'and' | 'or'): boolean {
  const present = new Set(items.map((item) => JSON.stringify(item)));
  return items.some(
    (item) => item.kind === 'not' && itemsOf(item.filter, kind).every((part) => present.has(JSON.stringify(part))),
  );
}

/** The answer that a filter gives for every document, if its form settles that. */
function fixedAnswer(filter: Filter): boolean | undefined {
  switch (filter.kind) {
    case 'and':
    case 'or': {
      // One item that passes settles an `or`, and one that fails settles an `and`.
      const settling = filter.kind === 'or';
      const items = itemsOf(filter, filter.kind);
      const answers = items.map(fixedAnswer);
      if (answers.includes(settling) || holdsOpposites(items, filter.kind)) return settling;
      return answers.includes(undefined) ? undefined : !settling;
    }
    case 'not': {
      const answer = fixedAnswer(filter.filter);
      return answer === undefined ? undefined : !answer;
    }
    case 'in':
      return filter.values.length === 0 ? false : undefined;
    case 'id':
      return filter.ids.length === 0 ? false : undefined;
    case 'some':
      return fixedAnswer(filter.filter);
    case 'range':
      // Every keyword starts with the empty string.
      if (filter.bounds.every(({ operator, value }) => operator === 'gte' && value === '')) return true;
      return filter.bounds.some((low) => filter.bounds.some((high) => excludeEachOther(low, high))) ? false : undefined;
    case 'anyCase':
    case 'missing':
      return undefined;
  }
}

/** Whether an empty object, list or range, or a condition beside its own negation, lets any document pass. */
export function passesEverything(filter: Filter): boolean {
  return fixedAnswer(filter) === true;
}
