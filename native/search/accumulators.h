#pragma once

#include <memory>

#include "search/query.h"
#include "search/top_hits.h"

namespace numen {

// Under `paper`, a total for each document of one segment, summed a field at a time. Each thread has one, and reuses
// it.
class Accumulators {
 public:
  static Accumulators& ofThisThread() {
    thread_local const auto accumulators = std::make_unique<Accumulators>();
    return *accumulators;
  }

  // `sumField(field)` fills `cells`. Each total gains cell × scale × field weight / units. Returns false if the segment
  // has none of the fields.
  template <typename SumField>
  bool sum(const SegmentScope& scope, double units, SumField sumField) {
    kernels_ = &scope.kernels;
    blocks_ = scope.segment.blocks();
    bool first = true;
    for (const auto [field, weight] : scope.fields) {
      const float* scales = scope.segment.scalesOf(field);
      if (!scales) continue;
      sumField(field);
      kernels_->addScaled({cells, scales, scope.mask.empty() ? nullptr : scope.mask.data(), totals_, peaks_, blocks_,
                           static_cast<float>(weight / units), std::exchange(first, false)});
    }
    std::fill_n(peaks_ + blocks_, kBlock, 0.0f);
    return !first;
  }

  void multiply(const SegmentScope& scope) {
    for (size_t block = 0; block < blocks_; block++) {
      if (peaks_[block] == 0) continue;
      float peak = 0;
      for (size_t at = block * kBlock; at < (block + 1) * kBlock; at++) {
        totals_[at] *= scope.factorOf(static_cast<uint32_t>(at));
        peak = std::max(peak, totals_[at]);
      }
      peaks_[block] = peak;
    }
  }

  // A total that at least `limit` documents reach, or `least` if that is higher.
  float cutFor(size_t limit, float least) const {
    TopHits highest(limit);
    for (size_t first = 0; first < blocks_; first += kBlock) {
      forEachMarked(peaks_, first, least, [&](uint32_t block) { highest.offer(block, peaks_[block]); });
      least = std::max(least, highest.threshold());
    }
    return least;
  }

  template <typename Visit>
  void forEachAtLeast(float threshold, Visit visit) const {
    for (size_t first = 0; first < blocks_; first += kBlock) {
      forEachMarked(peaks_, first, threshold, [&](uint32_t block) {
        forEachMarked(totals_, block * kBlock, threshold,
                      [&](uint32_t document) { visit(document, totals_[document]); });
      });
    }
  }

  // As long as the largest segment, so that no document number from a file can fall outside it.
  alignas(64) int32_t cells[kSegmentCapacity] = {};

 private:
  template <typename Visit>
  void forEachMarked(const float* values, size_t first, float threshold, Visit visit) const {
    for (uint32_t marks = kernels_->markAtLeast(values + first, threshold); marks != 0; marks &= marks - 1) {
      visit(static_cast<uint32_t>(first + std::countr_zero(marks)));
    }
  }

  alignas(64) float totals_[kSegmentCapacity];
  float peaks_[kSegmentCapacity / kBlock + kBlock];
  const Kernels* kernels_;
  size_t blocks_;
};

}  // namespace numen
