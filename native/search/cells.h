// A cell holds a bound for one document, and the tag of the last pass that added to it. A pass reads one term in one
// field. Tags only rise, so a cell from an earlier segment or query is known by its tag, and none has to be cleared.
// The tag also tells a document that has this term already from one that has the term before, and so may hold the pair.
#pragma once

#include <memory>

#include "kernels/steps.h"

namespace numen {

// Each thread has one, and reuses it.
class Cells {
 public:
  static constexpr uint32_t kMostTags = kLastTag / 2;

  static Cells& ofThisThread() {
    thread_local const auto cells = std::make_unique<Cells>();
    return *cells;
  }

  // Forgets all bounds, and gives the first of so many new tags.
  uint32_t start(uint32_t tags) {
    if (nextTag_ + tags > kLastTag) {
      std::fill_n(cells, kSegmentCapacity, 0);
      nextTag_ = 1;
    }
    oldest_ = std::exchange(nextTag_, nextTag_ + tags);
    return oldest_;
  }

  uint32_t boundOf(uint32_t document) const {
    return cells[document] >> kBoundBits >= oldest_ ? cells[document] & kMostBound : 0;
  }

  // As long as the largest segment, so that no document number from a file can fall outside it.
  alignas(64) uint32_t cells[kSegmentCapacity] = {};
  // The documents whose bounds have reached some level, and room for one more write.
  uint16_t noted[kSegmentCapacity + 1];
  // A bit for each document, for whoever needs that within one call.
  uint32_t marks[kSegmentCapacity / kBlock] = {};

 private:
  uint32_t oldest_ = 1, nextTag_ = 1;
};

}  // namespace numen
