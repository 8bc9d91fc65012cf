#include <cmath>

#include "analysis/grams.h"
#include "search/accumulators.h"
#include "search/rankers.h"

namespace numen {
namespace {

// Above the logarithm of any 32-bit count.
constexpr double kLargestValue = 22.2;

// Products are summed as integers, which no order of addition can change. This many make 1, with no overflow.
double unitsFor(const PaperQuery& query) {
  double largest = 0;
  for (const WeightedFeature& entry : query) largest += entry.weight * kLargestValue;
  return (INT32_MAX - static_cast<double>(query.size())) / largest;
}

void sumField(const SegmentScope& scope, const PaperQuery& query, uint32_t field, double units, int32_t* sums) {
  std::vector<WeightedBitmap> bitmaps;
  std::vector<std::pair<Postings, uint32_t>> lists;
  lists.reserve(query.size() * 8);
  for (const auto [feature, weight] : query) {
    for (Postings postings = scope.segment.featurePostings(feature); postings.next();) {
      if (postings.field != field) continue;
      const auto value = std::max(1, static_cast<int32_t>(weight * logCount(postings.count) * units + 0.5));
      if (postings.dense) {
        bitmaps.push_back({postings.data, value});
      } else {
        lists.emplace_back(postings, value);
      }
    }
  }
  scope.kernels.sumBitmaps(sums, bitmaps, scope.segment.blocks());
  // Unsigned, so that a damaged posting list that repeats a document wraps around harmlessly.
  auto* wrapping = reinterpret_cast<uint32_t*>(sums);
  for (const auto& list : lists) {
    list.first.forEachDocument([wrapping, value = list.second](uint32_t document) { wrapping[document] += value; });
  }
}

}  // namespace

void rankAll(std::span<const SegmentScope> scopes, const Vocabulary&, const PaperQuery& query, TopHits& top) {
  if (query.empty()) return;
  Accumulators& accumulators = Accumulators::ofThisThread();
  const double units = unitsFor(query);
  for (const SegmentScope& scope : scopes) {
    if (!accumulators.sum(scope, units,
                          [&](uint32_t field) { sumField(scope, query, field, units, accumulators.cells); }))
      continue;
    if (scope.factors || !scope.preferences.empty()) accumulators.multiply(scope);
    accumulators.forEachAtLeast(
        top.passesOverAny() ? top.threshold() : accumulators.cutFor(top.limit(), top.threshold()),
        [&](uint32_t document, float score) { top.offer(scope.addressOf(document), score); });
  }
}

}  // namespace numen
