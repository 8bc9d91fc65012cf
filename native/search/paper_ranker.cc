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

void sumField(const Scope& scope, const PaperQuery& query, uint32_t field, double units, int32_t* sums) {
  std::vector<WeightedBitmap> bitmaps;
  std::vector<std::pair<Column, uint32_t>> lists;
  lists.reserve(query.size() * 8);
  for (const auto [feature, weight] : query) {
    for (Column column = scope.segment.featureColumn(feature); column.next();) {
      if (column.field != field) continue;
      const auto value = std::max(1, static_cast<int32_t>(weight * logCount(column.count) * units + 0.5));
      if (column.dense) {
        bitmaps.push_back({column.data, value});
      } else {
        lists.emplace_back(column, value);
      }
    }
  }
  scope.kernels.sumBitmaps(sums, bitmaps, scope.segment.blocks());
  // Unsigned, so that a damaged column that repeats a document wraps around harmlessly.
  auto* wrapping = reinterpret_cast<uint32_t*>(sums);
  for (const auto& list : lists) {
    list.first.forEachDocument([wrapping, value = list.second](uint32_t document) { wrapping[document] += value; });
  }
}

}  // namespace

void rankSegment(const Scope& scope, const PaperQuery& query, TopHits& top) {
  if (query.empty()) return;
  Scoreboard& board = Scoreboard::ofThisThread();
  const double units = unitsFor(query);
  if (!board.sum(scope, 0, units, 0, [&](uint32_t field) { sumField(scope, query, field, units, board.cells); }))
    return;
  board.forEachAtLeast(board.cutFor(top.limit(), top.threshold()), [&](uint32_t document, float score) {
    top.offer(scope.addressOf(document), score);
    return true;
  });
}

}  // namespace numen
