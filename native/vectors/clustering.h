// Mirrors src/engine/fallback/vectors/clustering.ts, which explains it.
#pragma once

#include "vectors/space.h"

namespace numen {

struct Clustering {
  // An int8 row for each cluster, whose scale gives it unit length.
  std::vector<uint8_t> centres;
  // By point.
  std::vector<uint32_t> clusterOf;
};

// `points` has `width` signed bytes for each.
Clustering clusterPoints(const Kernels& kernels, std::span<const int8_t> points, size_t width, size_t threads);

}  // namespace numen
