#pragma once

#include <bit>

#include "analysis/unicode.h"
#include "segment/corpus.h"

namespace numen {

// Rules out most words that are more than one edit from a query, without reading them. A word starts with all that the
// samples before and after it share, which is two or three letters as a rule.
class OneEditSieve {
 public:
  // The query has at least one code point.
  OneEditSieve(std::string_view query, std::span<const uint64_t> samples) : samples_(samples) {
    const size_t second = nextPoint(query, 0), third = second < query.size() ? nextPoint(query, second) : second;
    whole_ = headOf(query);
    afterFirst_ = headOf(query.substr(second));
    firstMask_ = maskOf(second);
    secondMask_ = maskOf(third - second);
  }

  bool passes(uint32_t ordinal) const {
    const size_t at = ordinal / kWordsPerSample;
    if (at + 1 >= samples_.size()) return true;
    const uint64_t head = samples_[at], known = maskOf(std::countl_zero(head ^ samples_[at + 1]) / 8);
    // A word that starts with neither of the query's first two letters has the edit in its own first letter.
    const int firstBits = 8 * std::clamp(std::countl_one(head), 1, 4);
    const uint64_t rest = head << firstBits, restKnown = known << firstBits;
    return (((head ^ whole_) & known & firstMask_) == 0) | (((head ^ afterFirst_) & known & secondMask_) == 0) |
           (((rest ^ afterFirst_) & restKnown) == 0) | (((rest ^ whole_) & restKnown) == 0);
  }

 private:
  static uint64_t maskOf(size_t bytes) { return bytes >= 8 ? ~0ull : ~(~0ull >> bytes * 8); }

  std::span<const uint64_t> samples_;
  uint64_t whole_, afterFirst_, firstMask_, secondMask_;
};

}  // namespace numen
