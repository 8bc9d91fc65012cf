#pragma once

#include "vectors/nearest.h"

namespace numen {

// Finds the dot products of a sparse row with every document, from the lists of its indices.
class SparseScan {
 public:
  explicit SparseScan(std::span<const VectorScope> scopes) : scopes_(scopes) {}

  void run(const uint8_t* query, TopHits& top);

 private:
  void addProducts(const SegmentReader& segment, SparseRow query);

  std::span<const VectorScope> scopes_;
  std::vector<double> sums_;
};

}  // namespace numen
