#pragma once

#include "search/query.h"

namespace numen {

// The score of a document by its names.
class NameScorer {
 public:
  // The best of its names, or 0 if none matches.
  float score(const SegmentScope& scope, std::span<const SoughtName> names, uint32_t document);

 private:
  double worthOf(const SegmentReader& segment, std::span<const SoughtName> names, uint32_t field,
                 std::span<const uint32_t> tokens);

  Letters name_;
};

inline double combineScores(double byWords, double byName) {
  return byName > 0 ? std::max(byWords, byName) + std::min(byWords, byName) / kTieBreakDivisor : byWords;
}

}  // namespace numen
