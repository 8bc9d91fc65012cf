#pragma once

#include "analysis/profile.h"
#include "analysis/unicode.h"

namespace numen {

// Gives the feature and the weight of each gram of ^word$.
template <typename Visit>
void forEachGram(const Profile& profile, std::string_view word, Visit visit) {
  std::string buffer(1, '^');
  const std::string_view wrapped = buffer.append(word).append(1, '$');
  for (const auto [length, weight] : profile.ngrams) {
    size_t end = 0;
    for (uint32_t i = 0; i < length; i++) end = nextPoint(wrapped, end);
    for (size_t start = 0; end <= wrapped.size(); start = nextPoint(wrapped, start), end = nextPoint(wrapped, end)) {
      visit(static_cast<uint32_t>(profile.hash(wrapped.substr(start, end - start)) % profile.dimension), weight);
    }
  }
}

struct FeatureCounts {
  std::vector<uint32_t> features, counts;
};

FeatureCounts countFeatures(const Profile& profile, std::string_view text);

// ln(1 + count) from the basic operations alone, which round alike everywhere. Library logarithms do not.
double logCount(uint32_t count);

}  // namespace numen
