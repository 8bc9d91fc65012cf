import { LEAST_FACTOR, LIFT_DIVISOR, MOST_FACTOR } from '../../query/execute/boost.js';
import type { Boost } from '../../query/request.js';
import type { Settings } from '../../schema/settings.js';
import type { Json } from './cluster.js';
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
