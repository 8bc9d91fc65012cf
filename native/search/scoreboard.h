#pragma once

#include <memory>

#include "search/query.h"
#include "search/top_hits.h"

namespace numen {

// A total for each document of one segment, summed a field at a time. Each thread has one, and reuses it.
class Scoreboard {
 public:
  static Scoreboard& ofThisThread() {
    thread_local const auto board = std::make_unique<Scoreboard>();
    return *board;
  }

  // `sumField(field)` must fill `cells`. Each total gains (cell + base) × scale × field weight / units.
  // Returns false if the segment has none of the fields.
  template <typename SumField>
  bool sum(const Scope& scope, double base, double units, SumField sumField) {
    kernels_ = &scope.kernels;
    blocks_ = scope.segment.blocks();
    bool first = true;
    for (const auto [field, weight] : scope.fields) {
      const float* scales = scope.segment.scalesOf(field);
      if (!scales) continue;
      sumField(field);
      kernels_->addScaled(totals_, first, cells, static_cast<float>(base), scales, static_cast<float>(weight / units),
                          blocks_);
      first = false;
    }
    if (!first) kernels_->findPeaks(totals_, scope.mask.empty() ? nullptr : scope.mask.data(), blocks_, peaks_);
    return !first;
  }

  // A total that at least `limit` documents reach, or `least` if that is higher.
  float cutFor(size_t limit, float least) const {
    TopHits highest(limit);
    for (size_t block = 0; block < blocks_; block++) {
      if (peaks_[block] >= least) highest.offer(block, peaks_[block]);
    }
    return std::max(least, highest.threshold());
  }

  template <typename Visit>
  void forEachAtLeast(float threshold, Visit visit) const {
    for (size_t block = 0; block < blocks_; block++) {
      if (!(peaks_[block] >= threshold)) continue;
      for (uint32_t marks = kernels_->markAtLeast(totals_ + block * kBlock, threshold); marks != 0;
           marks &= marks - 1) {
        const auto document = static_cast<uint32_t>(block * kBlock + std::countr_zero(marks));
        visit(document, totals_[document]);
      }
    }
  }

  void exclude(uint32_t document) { totals_[document] = 0; }

  // As long as the largest segment, so that no document number from a file can fall outside it.
  alignas(64) int32_t cells[kSegmentCapacity];

 private:
  alignas(64) float totals_[kSegmentCapacity];
  float peaks_[kSegmentCapacity / kBlock];
  const Kernels* kernels_;
  size_t blocks_;
};

}  // namespace numen
