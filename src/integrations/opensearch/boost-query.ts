import { LEAST_FACTOR, MOST_FACTOR } from '../../engine/factors.js';
import { LIFT_DIVISOR } from '../../query/execute/boost.js';
import type { Boost, Preferred } from '../../query/request.js';
import type { Settings } from '../../schema/settings.js';
import type { Json } from './cluster.js';
import { filterQuery } from './filter-query.js';
import { filterField } from './layout.js';

/** The twin of query/execute/boost.ts. A field's values come in ascending order. */
const BOOST_SCRIPT = `
double clamp(double factor) {
  return Math.min(Math.max(factor, ${LEAST_FACTOR.toExponential()}), ${MOST_FACTOR.toExponential()});
}
double product = 1;
for (Map boost : params.boosts) {
  List values = doc[boost.field];
  if (values.size() == 0) continue;
  double value = values.get(values.size() - 1);
  double lift = boost.decay == null
    ? Math.log1p(Math.max(0, value)) / ${LIFT_DIVISOR}
    : Math.pow(0.5, Math.max(0, boost.decay.now - value) / boost.decay.halfLife);
  double factor = clamp(1 + Math.abs(boost.weight) * lift);
  product *= boost.weight < 0 ? 1 / factor : factor;
}
return (params.isListing ? 1 : _score) * clamp(product);`;

/** Multiplies each score by its document's factor. A listing has no scores, so there the factor is the score. */
export function boosted(query: Json, boosts: readonly Boost[], settings: Settings, isListing: boolean): Json {
  if (boosts.length === 0) return query;
  const params = {
    isListing,
    boosts: boosts.map((boost) => ({ ...boost, field: filterField(settings, boost.field) })),
  };
  return { script_score: { query, script: { source: BOOST_SCRIPT, params } } };
}

/** `isBare` is for a query whose scores are to be replaced, as those of a listing are. */
export function preferring(query: Json, preferred: readonly Preferred[], settings: Settings, isBare: boolean): Json {
  if (preferred.length === 0) return query;
  const functions = preferred.map(({ filter, factor }) => ({ filter: filterQuery(filter, settings), weight: factor }));
  const boost_mode = isBare ? 'replace' : 'multiply';
  return { function_score: { query, functions, score_mode: 'multiply', boost_mode, max_boost: MOST_FACTOR } };
}
