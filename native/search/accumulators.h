#pragma once

#include <memory>

#include "search/query.h"
#include "search/top_hits.h"

namespace numen {

// A total for each document of one segment, summed a field at a time. Each thread has one, and reuses it.
class Accumulators {
 public:
  static Accumulators& ofThisThread() {
    thread_local const auto accumulators = std::make_unique<Accumulators>();
    return *accumulators;
  }

  // `sumField(field, weight)` adds to `cells`, which start at zero. Each total gains (cell + base) × scale × field
  // weight / units. Totals that stay below `leastSum` before their scale need not be kept. Returns false if the segment
  // has none of the fields.
  template <typename SumField>
  bool sum(const SegmentScope& scope, double base, double units, double leastSum, SumField sumField) {
    kernels_ = &scope.kernels;
    blocks_ = scope.segment.blocks();
    if (std::exchange(interrupted_, true)) std::ranges::fill(cells, 0);
    bool first = true;
    for (const auto [field, weight] : scope.fields) {
      const float* scales = scope.segment.scalesOf(field);
      if (!scales) continue;
      sumField(field, weight);
      const double leastCell = scope.fields.size() == 1 ? leastSum * units / weight - base : 0;
      kernels_->addScaled({cells, scales, scope.mask.empty() ? nullptr : scope.mask.data(), totals_, peaks_, blocks_,
                           static_cast<float>(base), static_cast<float>(weight / units),
                           static_cast<int32_t>(std::clamp(leastCell, 0.0, 2e9)), std::exchange(first, false)});
    }
    std::fill_n(peaks_ + blocks_, kBlock, 0.0f);
    interrupted_ = false;
    return !first;
  }

  // As `sum` with no base, for few postings. `sumField(field, weight, touched)` also lists the documents that it adds
  // to.
  template <typename SumField>
  void sumFew(const SegmentScope& scope, double units, SumField sumField) {
    kernels_ = &scope.kernels;
    blocks_ = scope.segment.blocks();
    if (std::exchange(interrupted_, true)) std::ranges::fill(cells, 0);
    std::fill_n(peaks_, blocks_ + kBlock, 0.0f);
    for (const auto [field, weight] : scope.fields) {
      const float* scales = scope.segment.scalesOf(field);
      if (!scales) continue;
      touched_.clear();
      sumField(field, weight, &touched_);
      for (const uint32_t document : touched_) {
        const int32_t cell = std::exchange(cells[document], 0) & ~kTagMask;
        if (cell == 0 || document >= scope.segment.documentCount()) continue;
        if (!scope.mask.empty() && !hasBit(scope.mask, document)) continue;
        raise(document, totalOf(document) + static_cast<float>(cell * weight / units) * scales[document]);
      }
    }
    interrupted_ = false;
  }

  // Each of these two needs totals that were summed with a `leastSum` of 0. A block whose peak is 0 has stale totals.
  void raise(uint32_t document, float total) {
    if (peaks_[document / kBlock] == 0) std::fill_n(totals_ + document / kBlock * kBlock, kBlock, 0.0f);
    totals_[document] = total;
    peaks_[document / kBlock] = std::max(peaks_[document / kBlock], total);
  }

  void multiply(const float* factors) {
    for (size_t block = 0; block < blocks_; block++) {
      if (peaks_[block] == 0) continue;
      // Floats that are not negative order as their bits do, which lets this loop use SIMD.
      int32_t peak = 0;
      for (size_t at = block * kBlock; at < (block + 1) * kBlock; at++) {
        totals_[at] *= factors[at];
        peak = std::max(peak, std::bit_cast<int32_t>(totals_[at]));
      }
      peaks_[block] = std::bit_cast<float>(peak);
    }
  }

  float totalOf(uint32_t document) const { return peaks_[document / kBlock] == 0 ? 0 : totals_[document]; }

  // A total that at least `limit` documents reach, or `least` if that is higher.
  float cutFor(size_t limit, float least) const {
    TopHits highest(limit);
    for (size_t first = 0; first < blocks_; first += kBlock) {
      forEachMarked(peaks_, first, least, [&](uint32_t block) { highest.offer(block, peaks_[block]); });
      least = std::max(least, highest.threshold());
    }
    return least;
  }

  // Stops, and returns false, once `visit` has.
  template <typename Visit>
  bool forEachAtLeast(float threshold, Visit visit) const {
    bool goesOn = true;
    for (size_t first = 0; first < blocks_ && goesOn; first += kBlock) {
      forEachMarked(peaks_, first, threshold, [&](uint32_t block) {
        forEachMarked(totals_, block * kBlock, threshold,
                      [&](uint32_t document) { goesOn = goesOn && visit(document, totals_[document]); });
      });
    }
    return goesOn;
  }

  void exclude(uint32_t document) { totals_[document] = 0; }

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
  std::vector<uint32_t> touched_;
  const Kernels* kernels_;
  size_t blocks_;
  // Whether a damaged posting list threw, and left cells that are not zero.
  bool interrupted_ = false;
};

}  // namespace numen
