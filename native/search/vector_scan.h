#pragma once

#include <memory>

#include "search/top_hits.h"
#include "segment/reader.h"

namespace numen {

// Vectors in the form of src/engine/vectors.ts, one row after another.
struct VectorQueries {
  std::vector<uint8_t> rows;
  uint32_t precision;
  size_t rowBytes, limit;
};

// For each query, the documents with the highest dot products, exactly. `masks` has one for each segment.
std::vector<std::vector<Hit>> scanVectors(const Kernels& kernels,
                                          std::span<const std::shared_ptr<SegmentReader>> segments,
                                          std::span<const Bitmap> masks, const VectorQueries& queries, size_t threads);

}  // namespace numen
