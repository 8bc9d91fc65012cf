// Counts groups exactly, which the cluster's `cardinality` does not.
import { NumenError } from '../../../errors.js';
import type { ValueCount } from '../../../query/collect/facets/most-frequent.js';
import type { Json } from '../cluster.js';

/** Each shard sends the groups that it saw with each value, so this bounds the memory of a search. */
const MAX_PAIRS = 100_000;

const SCRIPTS = {
  init_script: 'state.groups = new HashMap(); state.ungrouped = new HashMap(); state.pairs = 0;',
  map_script: `
    if (state.pairs > ${MAX_PAIRS}) return;
    List own = doc[params.group];
    for (def value : params.field == null ? [0] : doc[params.field]) {
      if (state.groups.putIfAbsent(value, new HashSet()) == null && own.size() == 0) state.pairs++;
      if (own.size() == 0) state.ungrouped.put(value, state.ungrouped.getOrDefault(value, 0) + 1);
      else if (state.groups.get(value).add(own.get(0))) state.pairs++;
    }`,
  combine_script: `
    List rows = [];
    for (def value : state.groups.keySet())
      rows.add([value, new ArrayList(state.groups.get(value)), state.ungrouped.getOrDefault(value, 0)]);
    return ['isWhole': state.pairs <= ${MAX_PAIRS}, 'rows': rows];`,
  reduce_script: `
    Map groups = new HashMap();
    Map ungrouped = new HashMap();
    for (def shard : states) {
      if (shard == null) continue;
      if (!shard.isWhole) return null;
      for (def row : shard.rows) {
        groups.putIfAbsent(row[0], new HashSet());
        groups.get(row[0]).addAll(row[1]);
        ungrouped.put(row[0], ungrouped.getOrDefault(row[0], 0) + row[2]);
      }
    }
    List counts = [];
    for (def value : groups.keySet()) counts.add([value, groups.get(value).size() + ungrouped.get(value)]);
    return counts;`,
};

/** The aggregation that counts the groups of the field `group`: for each value of `field`, or else all together. */
export function countingGroups(group: string, field?: string): Json {
  return { scripted_metric: { ...SCRIPTS, params: { group, field } } };
}

/** In no order, and with values as the cluster has them. */
export function groupCountsIn(aggregated: unknown): ValueCount[] {
  const { value } = aggregated as { value: ValueCount[] | null };
  if (value) return value;
  const message = `With distinct, OpenSearch counts at most ${MAX_PAIRS} groups on a shard, or as many pairs of a group and a facet's value. Narrow the search`;
  throw new NumenError('LIMIT_EXCEEDED', message);
}

export const groupTotalIn = (aggregated: unknown): number => groupCountsIn(aggregated)[0]?.[1] ?? 0;
