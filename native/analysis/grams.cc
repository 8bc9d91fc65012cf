#include "analysis/grams.h"

#include <algorithm>
#include <numbers>

#include "analysis/paper_words.h"

namespace numen {

FeatureCounts countFeatures(const Profile& profile, std::string_view text) {
  std::vector<uint64_t> grams;
  PaperWords([&](std::string_view word, bool) {
    forEachGram(profile, word, [&](uint64_t feature, uint32_t weight) { grams.push_back(feature << 32 | weight); });
  }).split(text);
  std::sort(grams.begin(), grams.end());
  FeatureCounts result;
  for (const uint64_t gram : grams) {
    const auto feature = static_cast<uint32_t>(gram >> 32);
    if (result.features.empty() || result.features.back() != feature) {
      result.features.push_back(feature);
      result.counts.push_back(0);
    }
    result.counts.back() += static_cast<uint32_t>(gram);
  }
  return result;
}

namespace {

constexpr double computeLogCount(uint32_t count) {
  double mantissa = count + 1.0;
  int exponent = 0;
  for (; mantissa > 1.5; exponent++) mantissa /= 2;
  const double ratio = (mantissa - 1) / (mantissa + 1);
  double series = 0;
  for (int odd = 23; odd >= 1; odd -= 2) series = series * (ratio * ratio) + 1.0 / odd;
  return exponent * std::numbers::ln2 + 2 * ratio * series;
}

struct SmallLogCounts {
  double values[256] = {};
  constexpr SmallLogCounts() {
    for (uint32_t count = 0; count < 256; count++) values[count] = computeLogCount(count);
  }
};

}  // namespace

double logCount(uint32_t count) {
  static constexpr SmallLogCounts small;
  return count < std::size(small.values) ? small.values[count] : computeLogCount(count);
}

}  // namespace numen
