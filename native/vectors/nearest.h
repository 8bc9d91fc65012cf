#pragma once

#include <cmath>
#include <memory>

#include "search/top_hits.h"
#include "segment/reader.h"
#include "vectors/space.h"

namespace numen {

// As in src/engine/engine.ts, with one row after another.
struct VectorQueries {
  std::vector<uint8_t> rows;
  size_t limit;
  float least;
  double effort;
};

// One segment, as a search by vector sees it.
struct VectorScope {
  const SegmentReader* segment;
  const Bitmap* mask;
  uint64_t firstAddress;

  bool allows(uint32_t document) const { return mask->empty() || hasBit(*mask, document); }
};

// For each query, the documents with the highest dot products. `masks` has one for each segment.
std::vector<std::vector<Hit>> findNearest(const Profile& profile,
                                          std::span<const std::shared_ptr<SegmentReader>> segments,
                                          std::span<const Bitmap> masks, const VectorQueries& queries, size_t threads);

}  // namespace numen
